//! Where a loop is cut, so that its tasks get about the same work.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::{Ule, Ult};
use terrace_sparse_storage::{Emit, Levels};
use terrace_sparse_tensor::{Level, LevelFormat};

use super::Emitter;
use super::flag::Flag;
use super::tasks::{ROW_COST, fraction};

/// The room after a cut is its task's to write in, and shares no cache line with another's.
pub const CUT_SPACING: i64 = 16;

/// So many coordinates place a cut to within a few percent of the entries.
const SAMPLES: i64 = 128;

/// A sparse operand whose entries stand for the work along a loop.
struct Guide<'g> {
    levels: &'g Levels,
    formats: &'g [Level],
}

impl Emitter<'_> {
    /// A buffer of where each of `count` tasks starts in a loop, and the last one ends, [`CUT_SPACING`] apart.
    pub fn cuts(&self, b: &mut Builder<'_>, position: usize, count: Value) -> Value {
        let (size, last, zero) = (self.kernel.sizes[position], b.mul(count, CUT_SPACING), b.index(0));
        let length = b.add(last, 1);
        let cuts = b.allocate(Type::INDEX, length);
        b.store(zero, cuts, 0);
        b.store(size, cuts, last);
        b.for_each(1, count, |b, task| {
            let cut = if let Some(guide) = self.guide(position, <[_]>::first) {
                guide.top_cut(b, [task, count], size)
            } else if let Some(guide) = self.guide(position, <[_]>::last) {
                guide.bottom_cut(b, [task, count], size)
            } else {
                fraction(b, size, task, count)
            };
            let at = b.mul(task, CUT_SPACING);
            b.store(cut, cuts, at);
        });
        cuts
    }

    /// An operand with no gaps between its entries, in which the loop runs along the level that `pick` picks.
    fn guide(&self, position: usize, pick: fn(&[AffineExpr]) -> Option<&AffineExpr>) -> Option<Guide<'_>> {
        self.plan.walked.iter().find_map(|&index| {
            let (operand, levels) = (&self.kernel.operands[index], self.sparse_levels(index)?);
            let is_along = pick(&operand.subscripts)?.as_dim() == Some(position as u32);
            let is_packed = operand.levels().iter().all(|level| level.format != LevelFormat::LooseCompressed);
            (is_along && is_packed).then_some(Guide { levels, formats: operand.levels() })
        })
    }
}

impl Guide<'_> {
    /// How many values lie before the position `top` of the top level.
    fn entries_before(&self, b: &mut Builder<'_>, top: Value) -> Value {
        (1..self.formats.len()).fold(top, |position, level| match self.levels.positions(level) {
            Some(positions) => b.load_index(positions, position),
            None => self.levels.range(b, level, position)[0],
        })
    }

    /// The coordinate in the top level, of this `size`, before which the part `task / count` of the work lies.
    fn top_cut(&self, b: &mut Builder<'_>, [task, count]: [Value; 2], size: Value) -> Value {
        let row_cost = if self.formats[0].is_unique { ROW_COST } else { 0 };
        let work_before = |b: &mut Builder<'_>, top: Value| {
            let entries = self.entries_before(b, top);
            b.mul_add(top, row_cost, entries)
        };
        let range = self.levels.range(b, 0, 0);
        let whole = work_before(b, range[1]);
        let wanted = fraction(b, whole, task, count);
        let top = b.bisect(range, wanted, work_before);
        if !self.formats[0].format.has_coordinates() {
            return top;
        }
        Flag::When(b.compare(Ult, top, range[1])).then_or(b, size, |b| self.levels.coordinate(b, 0, top))
    }

    /// The same in the last level, as judged by evenly spaced entries.
    fn bottom_cut(&self, b: &mut Builder<'_>, [task, count]: [Value; 2], size: Value) -> Value {
        let (top_end, zero) = (self.levels.range(b, 0, 0)[1], b.index(0));
        let entries = self.entries_before(b, top_end);
        let samples = b.min(entries, SAMPLES);
        let (wanted, divisor) = (fraction(b, samples, task, count), b.max(samples, 1));
        let spacing = b.div(entries, divisor);
        b.bisect([zero, size], wanted, |b, cut| {
            b.for_range(0, samples, &[zero], |b, sample, found| {
                let position = b.mul(sample, spacing);
                let coordinate = self.levels.coordinate(b, self.formats.len() - 1, position);
                let is_before = b.compare(Ule, coordinate, cut);
                let step = b.cast_index(is_before, Type::INDEX);
                smallvec![b.add(found[0], step)]
            })[0]
        })
    }
}
