//! Skips the bodies of functions, and reads them later in parallel.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use memchr::{memchr2_iter, memmem, memrchr};
use terrace_ir::{Block, Ir, ParseEnv, Parser, Scratch, Traits};
use terrace_source::{Cursor, Result, Source, ensure};
use terrace_support::threads::join;

use super::inspection::Inspector;
use super::operation::LateLocation;
use super::{Argument, OpParser};

/// Pages of a mapped file are given back in pieces of this size, once they have been read.
const RELEASE_STEP: usize = 2 << 20;

const BYTES_OF_A_SHORT_OP: usize = 32;
/// A shorter region is read in less time than it takes to hand it to another thread.
const LEAST_DEFERRED_BYTES: usize = 256;
const BYTES_WORTH_A_ROUND: usize = 256 << 10;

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
        let is_short = || {
            let rest = self.rest();
            length_by_counting_braces(&rest[..rest.len().min(LEAST_DEFERRED_BYTES)]).is_some()
        };
        let may_skip_all = self.inspector.is_some() || self.suspect.is_some();
        let is_wanted = self.may_defer && stands_alone && (may_skip_all || !is_short());
        let Some(end) = is_wanted.then(|| self.guess_region_end()).flatten() else { return false };
        if let Some(suspect) = self.suspect {
            let is_skipped = !(self.offset()..=end as u32).contains(&suspect);
            if is_skipped {
                self.seek(end as u32);
            }
            return is_skipped;
        }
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

    /// Just past the `}` that seems to close the region. Strings and comments may mislead this.
    fn guess_region_end(&mut self) -> Option<usize> {
        let (start, rest) = (self.offset() as usize, self.rest());
        let outer = indentation_before(self.bytes(), self.draft.name_offset as usize);
        let inner = indentation_before(self.bytes(), start);
        let length = match outer
            .zip(inner)
            .filter(|(outer, inner)| inner.len() > outer.len() || self.peek() == b'^')
        {
            Some((outer, _)) => {
                let closing = [b"\n", outer, b"}"].concat();
                memmem::find(rest, &closing).map(|found| found + closing.len())
            }
            None => length_by_counting_braces(rest),
        };
        // Each further guess would search to the end of the file again.
        self.may_defer = length.is_some();
        Some(start + length?)
    }

    /// Gives back the pages of a mapped file that lie well behind.
    #[inline]
    pub(super) fn release_what_was_read(&mut self) {
        // Other threads may still be reading the last step, and skipped regions are yet to be read.
        if self.offset() as usize >= self.released + 2 * RELEASE_STEP && self.deferred.is_empty() {
            let end = (self.offset() as usize / RELEASE_STEP - 1) * RELEASE_STEP;
            let start = std::mem::replace(&mut self.released, end);
            self.ir.source().into_iter().for_each(|source| source.release(start..end));
        }
    }

    /// Whether the skipped regions would keep threads busy for a while.
    pub(super) fn has_deferred_much(&self) -> bool {
        let span = self.deferred.first().zip(self.deferred.last());
        span.is_some_and(|(first, last)| last.text.end - first.text.start >= BYTES_WORTH_A_ROUND)
    }

    /// Reads the skipped regions, and `meanwhile` on from here, which must leave the IR alone.
    pub(super) fn read_deferred(
        &mut self,
        source: &'a Source,
        meanwhile: fn(&mut Parser<'a>) -> Result,
    ) -> Result {
        if self.deferred.is_empty() {
            return meanwhile(self);
        }
        let (env, jobs) = (self.env(), std::mem::take(&mut self.deferred));
        let parallel = self.ir.context().uses_threads() && !self.at_end();
        let read = || read_all(&mut self.ir, env, source, jobs, self.inspector.as_deref_mut());
        let (outcome, late) = join(parallel, || meanwhile(&mut self.parser), read);
        self.late_locations.extend(late?);
        outcome
    }

    fn deferred_region(&mut self, source: &'a Source, job: &Deferred<'a>) -> Result {
        *self.parser = Cursor::new(source.bytes(), job.text.clone()).with_depth(job.depth);
        self.default_dialect = job.default_dialect;
        self.values.trim();
        let names: Vec<_> =
            job.arguments.iter().map(|&(name, offset)| self.values.reference(name, 0, offset)).collect();
        self.region_contents(job.entry, &names)?;
        ensure!(self.at_end(), "the region ends before its guessed end");
        self.finish(job.entry)
    }
}

/// What precedes `offset` on its line, if that is only indentation.
pub(super) fn indentation_before(bytes: &[u8], offset: usize) -> Option<&[u8]> {
    const DEEPEST: usize = 64;
    let recent = &bytes[offset.saturating_sub(DEEPEST)..offset];
    let line = memrchr(b'\n', recent).map_or(recent, |newline| &recent[newline + 1..]);
    (line.len() < DEEPEST && line.iter().all(u8::is_ascii_whitespace)).then_some(line)
}

fn length_by_counting_braces(text: &[u8]) -> Option<usize> {
    let mut depth = 1;
    let closes = |&brace: &usize| {
        depth += if text[brace] == b'{' { 1 } else { -1 };
        depth == 0
    };
    memchr2_iter(b'{', b'}', text).find(closes).map(|brace| brace + 1)
}

/// Returns the uses of location aliases that were not defined yet.
///
/// The error is that of the first region that fails, and may come from a wrong guess. An `inspector` is told of errors instead.
fn read_all<'a>(
    ir: &mut Ir,
    env: &'a ParseEnv<'a>,
    source: &'a Source,
    jobs: Vec<Deferred<'a>>,
    mut inspector: Option<&mut Inspector<'a>>,
) -> Result<Vec<LateLocation<'a>>> {
    // A region has no owner if an inspector went on after an error in the rest of its op.
    let jobs = jobs.into_iter().filter_map(|job| job.entry.parent_op(ir).map(|op| (op, (op, job)))).collect();
    let (context, first_failure) = (ir.context().clone(), AtomicUsize::new(usize::MAX));
    let question = inspector.as_ref().map(|inspector| inspector.question);
    let new_parser = || OpParser::new(Cursor::over(source.bytes()), env, Ir::new(&context));
    let state = || (new_parser(), Scratch::default());
    let finished = ir.for_each_isolated_with(true, jobs, state, |(parser, scratch), ir, (op, job)| {
        parser.inspector = question.map(Inspector::new);
        let is_after_failure = first_failure.load(Ordering::Relaxed) < job.text.start;
        if is_after_failure || parser.inspector.as_ref().is_some_and(|it| it.is_cancelled()) {
            return Ok((Vec::new(), None));
        }
        let outcome =
            ir.fill_in_scratch(job.entry.arena(), job.text.len() / BYTES_OF_A_SHORT_OP, scratch, |ir| {
                std::mem::swap(ir, &mut parser.ir);
                let outcome = parser.deferred_region(source, &job);
                std::mem::swap(ir, &mut parser.ir);
                outcome
            });
        let (late, mut inspector) = (std::mem::take(&mut parser.late_locations), parser.inspector.take());
        if let Err(error) = outcome {
            *parser = new_parser();
            match &mut inspector {
                Some(inspector) => inspector.fail(op, &job.text, error),
                None => {
                    first_failure.fetch_min(job.text.start, Ordering::Relaxed);
                    return Err(error);
                }
            }
        }
        Ok((late, inspector))
    });
    let mut all_late = Vec::new();
    for outcome in finished {
        let (late, part) = outcome?;
        all_late.extend(late);
        inspector.as_mut().zip(part).into_iter().for_each(|(whole, part)| whole.absorb(*part));
    }
    Ok(all_late)
}
