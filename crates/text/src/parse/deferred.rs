//! Skips the bodies of functions, and reads them later in parallel.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use memchr::{memmem, memrchr};
use terrace_ir::{Block, Ir, ParseEnv, Scratch, Traits};
use terrace_source::{Cursor, Result, Source, ensure};

use super::{Argument, OpParser};

/// Pages of a mapped file are given back in pieces of this size, once they have been read.
const RELEASE_STEP: usize = 2 << 20;

/// A region whose entry block exists, and whose ops are still to be read.
pub(super) struct Deferred<'a> {
    entry: Block,
    /// The name and offset of each of the entry block's arguments.
    arguments: Vec<(&'a [u8], u32)>,
    /// From the first token after `{` to just past the `}` that is guessed to close it.
    text: Range<usize>,
    depth: u32,
    default_dialect: &'static str,
}

impl<'a> OpParser<'a> {
    /// Skips the region whose `{` was just read, if it can be read by itself later.
    pub(super) fn try_defer(&mut self, entry: Block, arguments: &[Argument<'a>]) -> bool {
        let def = self.def();
        let stands_alone = def.has(Traits::IsolatedFromAbove)
            && !def.traits.has_any(Traits::SymbolTable.and(Traits::SingleBlock))
            && def.implicit_terminator.is_none()
            && matches!(def.signature.regions, [only] if !only.is_variadic)
            && self.draft.spec.regions.len() == 1
            // A name from outside would be visible, and clash, inside.
            && self.values.is_empty();
        let Some(end) = (self.may_defer && stands_alone).then(|| self.guess_region_end()).flatten() else {
            return false;
        };
        self.deferred.push(Deferred {
            entry,
            arguments: arguments
                .iter()
                .map(|argument| (self.values.spelling(argument.name), argument.name.offset()))
                .collect(),
            text: self.offset() as usize..end,
            depth: self.depth(),
            default_dialect: self.default_dialect,
        });
        self.seek(end as u32);
        true
    }

    /// Just past the first `}` that is indented as the current op is, if the region is indented further.
    fn guess_region_end(&mut self) -> Option<usize> {
        let (bytes, start) = (self.bytes(), self.offset() as usize);
        let indentation_before = |offset: usize| {
            const DEEPEST: usize = 64;
            let recent = &bytes[offset.saturating_sub(DEEPEST)..offset];
            let line = memrchr(b'\n', recent).map_or(recent, |newline| &recent[newline + 1..]);
            (line.len() < DEEPEST && line.iter().all(u8::is_ascii_whitespace)).then_some(line)
        };
        let outer = indentation_before(self.draft.name_offset as usize)?;
        if indentation_before(start)?.len() <= outer.len() && self.peek() != b'^' {
            return None;
        }
        let closing = [b"\n", outer, b"}"].concat();
        let found = memmem::find(self.rest(), &closing);
        // Each further guess would search to the end of the file again.
        self.may_defer = found.is_some();
        Some(start + found? + closing.len())
    }

    fn deferred_region(&mut self, job: &Deferred<'a>) -> Result {
        *self.parser = Cursor::new(self.bytes(), job.text.clone()).with_depth(job.depth);
        self.default_dialect = job.default_dialect;
        let names: Vec<_> =
            job.arguments.iter().map(|&(name, offset)| self.values.reference(name, 0, offset)).collect();
        self.region_contents(job.entry, &names)?;
        ensure!(self.at_end(), "the region ends before its guessed end");
        self.finish()
    }
}

/// Reads the skipped regions. An error means only that the file must be read again in order.
pub(super) fn read_all<'a>(
    ir: &mut Ir,
    env: &'a ParseEnv<'a>,
    source: &'a Source,
    jobs: Vec<Deferred<'a>>,
) -> Result {
    let owner = |job: &Deferred<'_>| job.entry.parent_op(ir).expect("the op was created after its region");
    let jobs = jobs.into_iter().map(|job| (owner(&job), job)).collect();
    let (context, failed) = (ir.context().clone(), AtomicBool::new(false));
    let state = || (OpParser::new(Cursor::over(source.bytes()), env, Ir::new(&context)), Scratch::default());
    ir.for_each_isolated_with(true, jobs, state, |(parser, scratch), ir, job| {
        if failed.load(Ordering::Relaxed) {
            return;
        }
        let outcome = ir.fill_in_scratch(job.entry.arena(), scratch, |ir| {
            std::mem::swap(ir, &mut parser.ir);
            let outcome = parser.deferred_region(&job);
            std::mem::swap(ir, &mut parser.ir);
            outcome
        });
        if outcome.is_err() {
            failed.store(true, Ordering::Relaxed);
        }
        let [first, last] = [job.text.start, job.text.end].map(|offset| offset - offset % RELEASE_STEP);
        if first < last {
            source.release(first..last);
        }
    });
    ensure!(!failed.into_inner(), "a region could not be read by itself");
    Ok(())
}
