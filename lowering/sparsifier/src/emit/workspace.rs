//! A dense row that takes the entries of the last level in any order.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::{Eq, Ne};
use terrace_arith::{ShLIOp, ShRUIOp};
use terrace_math::CountTrailingZerosOp;
use terrace_sparse_storage::{Emit, Scalars, checked_product};
use terrace_target::Target;

use super::assembly::Assembler;
use super::strips::filled;

/// A word has 2 to this power bits.
const WORD_SHIFT: i64 = 6;
const WORD_BITS: i64 = 1 << WORD_SHIFT;

/// With this many layers, the top one has a word for every 16 million coordinates.
const MOST_LAYERS: usize = 4;

pub enum Workspace {
    /// For counting: the stamp of the last row that had each coordinate, so that nothing needs clearing.
    Stamps(Value),
    /// For filling. Reading a tree of bits gives the coordinates in order, without sorting them.
    Sums {
        values: Value,
        /// What an unused value holds.
        start: Value,
        /// The first has a bit for each coordinate, and each further one for each word of the one before.
        layers: Values,
    },
}

impl Workspace {
    /// An empty workspace for the last level of what `assembler` builds.
    pub fn new(b: &mut Builder<'_>, target: &Target, assembler: &Assembler<'_>, start: Value) -> Self {
        let size = assembler.sizes[assembler.last_level()];
        if assembler.only_counts() {
            // No size in bytes may wrap around.
            let one = b.index(1);
            let size = checked_product(b, size, one);
            let is_narrow = (1..=32).contains(&assembler.format.position_width);
            let unmarked = b.zero(if is_narrow { Type::I32 } else { Type::I64 });
            return Self::Stamps(filled(b, target, size, unmarked));
        }
        let (mut layers, mut length, empty) = (Values::new(), size, b.zero(Type::I64));
        while layers.is_empty()
            || layers.len() < MOST_LAYERS && b.constant_i64(length).is_none_or(|words| words > 4)
        {
            length = b.div_up(length, WORD_BITS);
            layers.push(match layers.is_empty() {
                true => filled(b, target, length, empty),
                false => b.allocate_zeros(Type::I64, length),
            });
        }
        Self::Sums { values: filled(b, target, size, start), start, layers }
    }

    /// The stamp of the row that begins at these counts. Only an empty row has that of the next.
    pub fn stamp(&self, b: &mut Builder<'_>, assembler: &Assembler<'_>, counts: &[Value]) -> Option<Value> {
        let Self::Stamps(stamps) = self else { return None };
        let (stamp, ty) = (b.add(counts[assembler.value_slot()], 1), stamps.ty(b).element_or_self());
        Some(b.cast_index(stamp, ty))
    }

    /// The sum so far at `coordinate`, if sums are kept.
    pub fn load(&self, b: &mut Builder<'_>, coordinate: Value) -> Option<Value> {
        let Self::Sums { values, .. } = self else { return None };
        Some(b.load(*values, coordinate))
    }

    /// Makes `value` the entry at `coordinate`, and gives the new counts.
    pub fn store(
        &self,
        b: &mut Builder<'_>,
        assembler: &Assembler<'_>,
        stamp: Option<Value>,
        coordinate: Value,
        value: Value,
        counts: &[Value],
    ) -> Values {
        let mut counts = Values::from_slice(counts);
        if let Self::Sums { values, layers, .. } = self {
            b.store(value, *values, coordinate);
            mark(b, layers, coordinate);
        } else if let (Self::Stamps(stamps), Some(stamp)) = (self, stamp) {
            let (old, slot) = (b.load(*stamps, coordinate), assembler.value_slot());
            b.store(stamp, *stamps, coordinate);
            let is_new = b.compare(Ne, old, stamp);
            let added = b.cast_index(is_new, Type::INDEX);
            counts[slot] = b.add(counts[slot], added);
            assembler.note_coordinate(b, assembler.last_level(), coordinate, &mut counts);
        }
        counts
    }

    /// Appends the entries under `parent`, whose coordinates are `above`, and leaves the workspace empty.
    pub fn drain(
        &self,
        b: &mut Builder<'_>,
        assembler: &Assembler<'_>,
        parent: Value,
        above: &[Value],
        counts: &[Value],
    ) -> Values {
        let Self::Sums { values, start, layers } = self else {
            let mut counts = Values::from_slice(counts);
            for (level, &coordinate) in above.iter().enumerate() {
                if assembler.slot(level) == assembler.value_slot() {
                    assembler.note_coordinate(b, level, coordinate, &mut counts);
                }
            }
            return counts;
        };
        let append = |b: &mut Builder<'_>, coordinate: Value, counts: &[Value]| {
            let value = b.load(*values, coordinate);
            b.store(*start, *values, coordinate);
            let coordinates: Values = above.iter().copied().chain([coordinate]).collect();
            assembler.append(b, parent, &coordinates, value, counts)
        };
        let words = b.length(layers[layers.len() - 1]);
        b.for_range(0, words, counts, |b, word, counts| take_bits(b, layers, word, counts, &append))
    }
}

/// Sets the bit of `coordinate`, and if its word was empty those in all further layers.
///
/// That first test mostly goes one way. Those of further layers would not, and cost more than they save.
fn mark(b: &mut Builder<'_>, layers: &[Value], coordinate: Value) {
    let (word, old) = set_bit(b, layers[0], coordinate);
    if layers.len() > 1 {
        let empty = b.zero(Type::I64);
        let was_empty = b.compare(Eq, old, empty);
        b.when(was_empty, |b| {
            _ = layers[1..].iter().fold(word, |number, &layer| set_bit(b, layer, number).0)
        });
    }
}

/// Gives the number of the word that has the bit, and what that held before.
fn set_bit(b: &mut Builder<'_>, layer: Value, number: Value) -> (Value, Value) {
    let (word, wide) = (b.binary(ShRUIOp::def(), number, WORD_SHIFT), b.rem(number, WORD_BITS));
    let (place, one) = (b.cast_index(wide, Type::I64), terrace_arith::ConstantOp::integer(b, Type::I64, 1));
    let (old, bit) = (b.load(layer, word), b.binary(ShLIOp::def(), one, place));
    let new = b.or(old, bit);
    b.store(new, layer, word);
    (word, old)
}

type Visitor<'v> = &'v dyn Fn(&mut Builder<'_>, Value, &[Value]) -> Values;

/// Clears a word of the last layer and all that it stands for, and visits those coordinates in rising order.
fn take_bits(
    b: &mut Builder<'_>,
    layers: &[Value],
    word: Value,
    carried: &[Value],
    visit: Visitor<'_>,
) -> Values {
    let (top, below) = (layers[layers.len() - 1], &layers[..layers.len() - 1]);
    let (bits, empty, first) = (b.load(top, word), b.zero(Type::I64), b.mul(word, WORD_BITS));
    b.store(empty, top, word);
    let state: Values = [bits].into_iter().chain(carried.iter().copied()).collect();
    let take_lowest = |b: &mut Builder<'_>, state: &[Value]| {
        let lowest = b.scalar(CountTrailingZerosOp::def(), &[state[0]], Type::I64);
        let (offset, one) =
            (b.cast_index(lowest, Type::INDEX), terrace_arith::ConstantOp::integer(b, Type::I64, 1));
        let (number, less) = (b.add(first, offset), b.sub(state[0], one));
        let mut next = match below.is_empty() {
            true => visit(b, number, &state[1..]),
            false => take_bits(b, below, number, &state[1..], visit),
        };
        next.insert(0, b.and(state[0], less));
        next
    };
    b.repeat_while(&state, |b, state| b.compare(Ne, state[0], empty), take_lowest)[1..].into()
}
