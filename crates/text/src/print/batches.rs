//! Sends text out in order while several threads produce it.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use terrace_ir::{AttrKind, AttrPrinter, Block, Ir, Mentions, Op, Run};
use terrace_support::threads;

use super::OpPrinter;

/// Text is written out once there is this much, while it is still in the cache.
const FLUSH_BYTES: usize = 64 << 10;
/// A block lighter than this is not worth waking other threads for.
const LEAST_WEIGHT_TO_SHARE: usize = 20_000;
const BATCH_WEIGHTS: std::ops::RangeInclusive<usize> = 100..=2000;

/// Where the outermost printer's work goes.
pub(super) enum Sink<'a> {
    /// After an error, nothing more is written.
    Text(&'a mut (dyn Write + Send), io::Result<()>),
    Mentions(Vec<Mentions>),
}

impl Sink<'_> {
    fn accept(&mut self, text: &[u8], mentions: Mentions) {
        match self {
            Self::Text(writer, outcome @ Ok(())) => *outcome = writer.write_all(text),
            Self::Mentions(all) if !mentions.is_empty() => all.push(mentions),
            _ => {}
        }
    }
}

/// Roughly how many lines' worth of work it is to print an op.
#[inline]
fn weight(ir: &Ir, op: Op) -> usize {
    const CONSTANT_BYTES_A_LINE: usize = 64;
    match op.constant_value(ir).map(|value| value.kind()) {
        Some(AttrKind::Dense { data, .. }) => 1 + data.len() / CONSTANT_BYTES_A_LINE,
        _ => op.size_estimate(ir),
    }
}

impl<'a> OpPrinter<'a> {
    /// Writes the ops of `block` that come before `end`.
    pub(super) fn lines(&mut self, block: Block, end: Option<Op>) {
        let ir = self.ir();
        let run = block.run_until(ir, end);
        let room = |before: usize| (before / 8).clamp(*BATCH_WEIGHTS.start(), *BATCH_WEIGHTS.end());
        let split = || run.split(ir, LEAST_WEIGHT_TO_SHARE, |op| weight(ir, op), room);
        match (self.sink.is_some() && ir.context().uses_threads()).then(split).flatten() {
            Some(batches) => self.lines_in_parallel(&batches),
            None => self.lines_of(run),
        }
    }

    fn lines_of(&mut self, run: Run) {
        for op in run.ops(self.ir()) {
            self.line(op);
            self.flush_if_full();
        }
    }

    fn lines_in_parallel(&mut self, batches: &[Run]) {
        self.flush();
        let (job, is_collecting) = (self.job, self.is_collecting());
        let (indentation, default_dialect) = (self.indentation, self.default_dialect);
        let worker = || {
            let options = job.options.attributes;
            let attrs = if is_collecting {
                AttrPrinter::collecting(options)
            } else {
                AttrPrinter::new(options, job.aliases)
            };
            let mut printer = OpPrinter::new(job, attrs);
            (printer.indentation, printer.default_dialect) = (indentation, default_dialect);
            printer
        };
        // Buffers go round, since fresh ones cost a page fault for every page of the output.
        let spare = Mutex::new(Vec::new());
        let spare_buffers = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        let produce = |printer: &mut OpPrinter<'_>, batch: usize| {
            printer.out = spare_buffers().pop().unwrap_or_else(|| Vec::with_capacity(2 * FLUSH_BYTES));
            printer.lines_of(batches[batch]);
            (std::mem::take(&mut printer.out), printer.take_mentions())
        };
        let sink = self.sink.as_mut().expect("only the outermost printer shares its work");
        threads::stream(batches.len(), worker, produce, |(mut text, mentions)| {
            sink.accept(&text, mentions);
            text.clear();
            spare_buffers().push(text);
        });
    }

    #[inline]
    pub(super) fn flush_if_full(&mut self) {
        if self.out.len() >= FLUSH_BYTES {
            self.flush();
        }
    }

    fn flush(&mut self) {
        if let Some(sink) = &mut self.sink {
            let mentions = self.attrs.take_mentions();
            sink.accept(&self.attrs.out, mentions);
        }
        if self.sink.is_some() || self.is_collecting() {
            self.out.clear();
        }
    }

    /// Sends out the text so far and then `text`, without copying it.
    pub(super) fn flush_with(&mut self, text: &[u8]) {
        self.flush();
        self.sink.iter_mut().for_each(|sink| sink.accept(text, Mentions::default()));
    }

    pub(super) fn into_sink(mut self) -> Sink<'a> {
        self.flush();
        self.sink.expect("only the outermost printer is finished")
    }
}
