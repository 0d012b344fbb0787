//! Reading ahead the rows that a loop's coordinates pick out of a large sparse operand.
//!
//! The loop over each such row ends at an unpredictable place, so a processor would wait for one row after another.
//! A short loop with no branches has it fetch them all at once. That uses plain loads, since Cranelift has no prefetch.

use terrace_api::prelude::*;
use terrace_arith::BitcastOp;
use terrace_arith::CmpIPredicate::Ugt;
use terrace_sparse_storage::{Emit, Levels};
use terrace_sparse_tensor::LevelFormat;

use super::flag::Flag;
use super::nest::{Nest, Point, Source};

/// More rows than this would push the first ones out of the cache again.
const MOST_ROWS: i64 = 256;

/// What a task needs to read ahead.
#[derive(Clone, Copy)]
pub struct Lookahead {
    /// The most entries of an operand that is left alone.
    pub cached: i64,
    /// A buffer, and the task's place in it, that takes a digest of what was read so that the loads are kept.
    pub digest: [Value; 2],
}

impl Nest<'_> {
    /// Reads ahead for the loop that comes next inside `point`, which goes through all of its entries.
    pub fn look_ahead(&self, b: &mut Builder<'_>, point: &Point, lookahead: Lookahead) {
        let counter = AffineExpr::dim(self.plan.order[point.depth] as u32);
        // Each operand that the loop runs along, with the levels that are still open.
        let open = self.plan.walked.iter().filter_map(|&index| {
            let (operand, cursor) = (&self.kernel.operands[index], point.cursors[index]);
            let Source::Sparse(levels) = &self.sources[index] else { return None };
            (cursor.stored == Flag::Yes && operand.subscripts.get(cursor.level) == Some(&counter))
                .then(|| (levels, cursor, &operand.levels()[cursor.level..]))
        });
        let Some((picks, picker, formats)) = open.clone().find(|(.., open)| open[0].format.has_coordinates())
        else {
            return;
        };
        for (levels, cursor, open) in open {
            if !open.iter().map(|level| level.format).eq([LevelFormat::Dense, LevelFormat::Compressed]) {
                continue;
            }
            let entries = b.length(levels.values);
            let is_large = b.compare(Ugt, entries, lookahead.cached);
            b.when(is_large, |b| {
                let [start, end] = picker.children(b, picks, formats[0]);
                let (limit, zero) = (b.add(start, MOST_ROWS), b.index(0));
                let end = b.min(end, limit);
                let digest = b.for_range(start, end, &[zero], |b, at, digest| {
                    let coordinate = picks.coordinate(b, picker.level, at);
                    let row = b.mul_add(cursor.run[0], levels.sizes[cursor.level], coordinate);
                    smallvec![self.read_row(b, levels, row, digest[0])]
                });
                b.store(digest[0], lookahead.digest[0], lookahead.digest[1]);
            });
        }
    }

    /// Adds to `digest` both ends of a row in the last level, where some row must have an entry.
    fn read_row(&self, b: &mut Builder<'_>, levels: &Levels, row: Value, mut digest: Value) -> Value {
        let level = levels.sizes.len() - 1;
        let [start, end] = levels.range(b, level, row);
        let last = b.saturating_sub(end, 1);
        let bits = match levels.values.ty(b).element_or_self() {
            _ if self.sink.only_counts() => None,
            Type::F64 | Type::I64 => Some(Type::I64),
            Type::F32 | Type::I32 => Some(Type::I32),
            _ => None,
        };
        for at in [b.min(start, last), last] {
            let coordinate = levels.coordinate(b, level, at);
            digest = b.add(digest, coordinate);
            if let Some(bits) = bits {
                let value = b.load(levels.values, at);
                let integer = b.scalar(BitcastOp::def(), &[value], bits);
                let number = b.cast_index(integer, Type::INDEX);
                digest = b.add(digest, number);
            }
        }
        digest
    }
}
