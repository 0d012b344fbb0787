//! Sends text out in order while several threads produce it.

use std::io::{self, Write};

use terrace_ir::{AttrKind, AttrPrinter, Block, Ir, Mentions, Op};
use terrace_support::threads;

use super::OpPrinter;

/// Text is written out once there is this much, while it is still in the cache.
const FLUSH_BYTES: usize = 64 << 10;
/// A block lighter than this is not worth waking other threads for.
const LEAST_WEIGHT_TO_SHARE: usize = 1000;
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

/// The first op of each batch, unless the block is light or one op makes up most of it.
fn plan(ir: &Ir, block: Block, end: Option<Op>) -> Option<Vec<Op>> {
    let (mut starts, mut total, mut heaviest, mut room) = (Vec::new(), 0, 0, 0usize);
    for op in block.ops(ir).take_while(|&op| Some(op) != end) {
        if room == 0 {
            starts.push(op);
            room = (total / 8).clamp(*BATCH_WEIGHTS.start(), *BATCH_WEIGHTS.end());
        }
        let weight = weight(ir, op);
        (total, heaviest, room) = (total + weight, heaviest.max(weight), room.saturating_sub(weight));
    }
    (total >= LEAST_WEIGHT_TO_SHARE && heaviest <= total / 2).then_some(starts)
}

impl<'a> OpPrinter<'a> {
    /// Writes the ops of `block` that come before `end`.
    pub(super) fn lines(&mut self, block: Block, end: Option<Op>) {
        let ir = self.ir();
        match (self.sink.is_some() && ir.context().uses_threads()).then(|| plan(ir, block, end)).flatten() {
            Some(starts) => self.lines_in_parallel(&starts, end),
            None => self.lines_between(block.first_op(ir), end),
        }
    }

    fn lines_between(&mut self, mut next: Option<Op>, end: Option<Op>) {
        while let Some(op) = next.filter(|_| next != end) {
            self.line(op);
            self.flush_if_full();
            next = op.next(self.ir());
        }
    }

    fn lines_in_parallel(&mut self, starts: &[Op], end: Option<Op>) {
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
        let produce = |printer: &mut OpPrinter<'_>, batch: usize| {
            printer.out.reserve(2 * FLUSH_BYTES);
            printer.lines_between(Some(starts[batch]), starts.get(batch + 1).copied().or(end));
            (std::mem::take(&mut printer.out), printer.take_mentions())
        };
        let sink = self.sink.as_mut().expect("only the outermost printer shares its work");
        threads::stream(starts.len(), worker, produce, |(text, mentions)| sink.accept(&text, mentions));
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

    pub(super) fn into_sink(mut self) -> Sink<'a> {
        self.flush();
        self.sink.expect("only the outermost printer is finished")
    }
}
