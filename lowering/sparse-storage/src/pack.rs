//! Filling the levels of a sparse tensor from a list of entries.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::{Eq, Ne, Ule, Ult};
use terrace_arith::ConstantOp;
use terrace_memref::ExtractAlignedPointerAsIndexOp;
use terrace_sparse_tensor::{Level, LevelFormat, SparseFormat, StorageArray};

use crate::entries::Entries;
use crate::helpers::Helpers;
use crate::levels::interleaved_width;
use crate::lists::list_format;
use crate::{Emit, Levels, Scalars, Storage};

/// More elements than any memory holds, but so few that their size in bytes cannot overflow.
const MOST_ELEMENTS: i64 = 1 << 48;
const TOO_LARGE: &str = "the tensor is too large for the memory of this machine";
pub const OUTSIDE: &str = "an entry lies outside the sparse tensor";

/// What is known of entries with the same coordinates, and what becomes of them.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Repeats {
    /// There are none.
    Absent,
    /// They add up.
    Sum,
    /// The last counts, unless the format can keep them all.
    Overwrite,
}

/// Asserts that a level of `format` can have `count` entries.
pub fn check_positions(b: &mut Builder<'_>, format: &SparseFormat, count: Value) {
    check_width(b, count, format.position_width, "the tensor has too many entries for posWidth");
}

/// Asserts that `format` can store the coordinate `largest`.
pub fn check_coordinate(b: &mut Builder<'_>, format: &SparseFormat, largest: Value) {
    check_width(
        b,
        largest,
        format.coordinate_width,
        "the tensor has a coordinate that is too large for crdWidth",
    );
}

fn check_width(b: &mut Builder<'_>, number: Value, width: u32, complaint: &str) {
    if (1..64).contains(&width) {
        let fits = b.compare(Ult, number, 1 << width);
        b.assert(fits, &format!("{complaint} = {width}"));
    }
}

/// The product of two sizes, after an assertion that it can be the length of a buffer.
pub fn checked_product(b: &mut Builder<'_>, lhs: Value, rhs: Value) -> Value {
    let divisor = b.max(rhs, 1);
    let most = b.div(MOST_ELEMENTS, divisor);
    let fits = b.compare(Ule, lhs, most);
    b.assert(fits, TOO_LARGE);
    b.mul(lhs, rhs)
}

/// Asserts that there was memory for the `length` elements of `buffer`, a number that may come from a file.
pub fn check_allocation(b: &mut Builder<'_>, buffer: Value, length: Value) {
    let address = b.scalar(ExtractAlignedPointerAsIndexOp::def(), &[buffer], Type::INDEX);
    let (exists, is_empty) = (b.compare(Ne, address, 0), b.compare(Eq, length, 0));
    let holds = b.or(exists, is_empty);
    b.assert(holds, TOO_LARGE);
}

impl Storage {
    /// The tensor of this unfilled storage that has no entries.
    pub(crate) fn empty(&self, b: &mut Builder<'_>) -> Value {
        let (sizes, zero) = (self.level_sizes(b), b.index(0));
        let counts = vec![zero; sizes.len()];
        let buffers = allocate(b, &self.format, self.ty.element_or_self(), &sizes, &counts);
        Self { arrays: buffers.iter().map(|&buffer| b.freeze(buffer)).collect(), ..self.clone() }.tensor(b)
    }

    /// The tensor of this unfilled storage that has `entries`, which have level coordinates and any order.
    pub(crate) fn pack(
        &self,
        b: &mut Builder<'_>,
        helpers: &mut Helpers,
        entries: Entries,
        repeats: Repeats,
    ) -> Value {
        let SparseFormat { levels, position_width, coordinate_width, .. } = &self.format;
        let takes_any_order = self.format.is_coo() && levels.iter().all(|level| !level.is_ordered);
        let sorts = !(takes_any_order && repeats == Repeats::Absent || b.is_true(entries.is_sorted));
        let element = entries.element(b);
        let permutation = entries.permutation.map(|map| map.dim_positions());
        let variant = format!(
            "{levels:?} {position_width} {coordinate_width} {element} {repeats:?} {sorts} {permutation:?}"
        );
        let list = [entries.count, entries.coordinates, entries.values, entries.is_sorted];
        let arguments = [&list, &self.level_sizes(b)[..]].concat();
        let arrays = helpers.call(b, "sparse_pack", variant, &arguments, |b, helpers, arguments| {
            let [count, coordinates, values, is_sorted] = std::array::from_fn(|index| arguments[index]);
            let entries = Entries { count, coordinates, values, is_sorted, ..entries };
            let entries = if sorts { entries.sorted(b, helpers) } else { entries };
            let packer = Packer { format: &self.format, sizes: &arguments[list.len()..], entries, repeats };
            let buffers = match levels[levels.len() - 1].format {
                LevelFormat::Structured { n, .. } => packer.pack_structured(b, n.into()),
                _ => packer.pack(b),
            };
            buffers.iter().map(|&buffer| b.freeze(buffer)).collect()
        });
        Self { arrays, ..self.clone() }.tensor(b)
    }
}

/// The buffers for a tensor whose levels with positions have `counts` entries.
///
/// What no listed entry will be written to is set as in an empty tensor.
fn allocate(
    b: &mut Builder<'_>,
    format: &SparseFormat,
    element: Type,
    sizes: &[Value],
    counts: &[Value],
) -> Values {
    let buffer = |b: &mut Builder<'_>, element, length: Value, is_overwritten: bool| {
        let buffer = b.allocate(element, length);
        if !is_overwritten {
            check_allocation(b, buffer, length);
            b.clear(buffer);
        }
        buffer
    };
    let (mut buffers, mut count, mut is_overwritten) = (Values::new(), b.index(1), false);
    for (level, &Level { format: kind, .. }) in format.levels.iter().enumerate() {
        match kind {
            LevelFormat::Dense | LevelFormat::Batch => {
                (count, is_overwritten) = (checked_product(b, count, sizes[level]), false);
            }
            LevelFormat::Compressed | LevelFormat::LooseCompressed => {
                let length = b.mul_add(count, bounds_per_parent(kind), 1);
                buffers.push(buffer(b, format.position_type(), length, false));
                (count, is_overwritten) = (counts[level], true);
            }
            LevelFormat::Singleton => {}
            LevelFormat::Structured { n, .. } => count = b.mul(count, i64::from(n)),
        }
        if format.arrays().any(|array| array == StorageArray::Coordinates(level)) {
            let length = b.mul(count, interleaved_width(format, level));
            let coordinates = buffer(b, format.coordinate_type(), length, is_overwritten);
            if let LevelFormat::Structured { n, .. } = kind {
                b.for_each(0, length, |b, position| {
                    let slot = b.rem(position, i64::from(n));
                    b.store_index(slot, coordinates, position);
                });
            }
            buffers.push(coordinates);
        }
    }
    buffers.push(buffer(b, element, count, is_overwritten));
    buffers
}

/// How many positions a level of `format` stores for each entry of the level above.
pub fn bounds_per_parent(format: LevelFormat) -> i64 {
    if format == LevelFormat::LooseCompressed { 2 } else { 1 }
}

/// Packs entries among which those with a common prefix of coordinates are adjacent.
struct Packer<'a> {
    format: &'a SparseFormat,
    sizes: &'a [Value],
    entries: Entries,
    repeats: Repeats,
}

impl Packer<'_> {
    fn pack(&self, b: &mut Builder<'_>) -> Values {
        let counts = self.count(b);
        let buffers = allocate(b, self.format, self.entries.element(b), self.sizes, &counts);
        let levels = Levels::new(self.format, self.sizes.into(), &buffers);
        let zeros = vec![b.index(0); counts.len()];
        b.for_range(0, self.entries.count, &zeros, |b, entry, counts| self.place(b, &levels, entry, counts));
        // So far only the end of each range with entries is written.
        for positions in (0..counts.len()).filter_map(|level| levels.positions(level)) {
            b.close_gaps(positions);
        }
        buffers
    }

    /// The coordinates of `entry`, and for each level whether they differ from those before it down to there.
    fn compare_with_previous(&self, b: &mut Builder<'_>, entry: Value) -> (Values, Values) {
        let previous = b.saturating_sub(entry, 1);
        let (before, own) = (self.entries.coordinates_of(b, previous), self.entries.coordinates_of(b, entry));
        let mut is_new = b.compare(Eq, entry, 0);
        let mut differences = Values::new();
        for (&before, &own) in before.iter().zip(&own) {
            let differs = b.compare(Ne, before, own);
            is_new = b.or(is_new, differs);
            differences.push(is_new);
        }
        let last = own.len() - 1;
        let list = &self.format.levels[self.start_of_run(last)];
        if self.repeats == Repeats::Overwrite
            && !self.format.levels[last].is_unique
            && list.format.has_positions()
        {
            differences[last] = ConstantOp::bool(b, true);
        }
        (own, differences)
    }

    /// The nearest level from `level` upwards that is no singleton, or else the first.
    fn start_of_run(&self, level: usize) -> usize {
        (0..=level).rfind(|&above| self.format.levels[above].format != LevelFormat::Singleton).unwrap_or(0)
    }

    /// The last level whose coordinate tells one entry of `level` from another.
    fn deciding_level(&self, mut level: usize) -> usize {
        let levels = &self.format.levels;
        while levels[self.start_of_run(level)].format.has_positions()
            && !levels[level].is_unique
            && levels.get(level + 1).is_some_and(|below| below.format == LevelFormat::Singleton)
        {
            level += 1;
        }
        level
    }

    fn next_counts(&self, b: &mut Builder<'_>, counts: &[Value], differences: &[Value]) -> Values {
        let next = |(level, &count): (usize, &Value)| {
            if !self.format.levels[level].format.has_positions() {
                return count;
            }
            let step = b.cast_index(differences[self.deciding_level(level)], Type::INDEX);
            b.add(count, step)
        };
        counts.iter().enumerate().map(next).collect()
    }

    /// The number of entries in each level that has positions, after assertions that they all fit.
    fn count(&self, b: &mut Builder<'_>) -> Values {
        let rank = self.entries.rank;
        let zeros = vec![b.index(0); 2 * rank];
        let totals = b.for_range(0, self.entries.count, &zeros, |b, entry, totals| {
            let (coordinates, differences) = self.compare_with_previous(b, entry);
            let mut next = self.next_counts(b, &totals[..rank], &differences);
            next.extend(totals[rank..].iter().zip(coordinates).map(|(&largest, own)| b.max(largest, own)));
            next
        });
        let is_empty = b.compare(Eq, self.entries.count, 0);
        for (level, Level { format: kind, .. }) in self.format.levels.iter().enumerate() {
            let is_inside = b.compare(Ult, totals[rank + level], self.sizes[level]);
            let holds = b.or(is_empty, is_inside);
            b.assert(holds, OUTSIDE);
            if kind.has_positions() {
                check_positions(b, self.format, totals[level]);
            }
            if kind.has_coordinates() {
                check_coordinate(b, self.format, totals[rank + level]);
            }
        }
        totals[..rank].into()
    }

    /// Writes one entry, given the counts of those before it, and gives the new counts.
    fn place(&self, b: &mut Builder<'_>, levels: &Levels, entry: Value, counts: &[Value]) -> Values {
        let (coordinates, differences) = self.compare_with_previous(b, entry);
        let counts = self.next_counts(b, counts, &differences);
        let (mut position, mut has_new_position) = (b.index(0), b.compare(Eq, entry, 0));
        for (level, &Level { format: kind, .. }) in self.format.levels.iter().enumerate() {
            let is_new = differences[self.deciding_level(level)];
            if let Some(positions) = levels.positions(level) {
                let end = b.mul_add(position, bounds_per_parent(kind), 1);
                b.store_index(counts[level], positions, end);
                position = b.sub(counts[level], 1);
            } else if kind == LevelFormat::Singleton {
                let is_alone = b.compare(Ule, is_new, has_new_position);
                b.assert(is_alone, "a singleton level has room for one entry under each of the level above");
            } else {
                position = b.mul_add(position, self.sizes[level], coordinates[level]);
            }
            levels.set_coordinate(b, level, position, coordinates[level]);
            has_new_position = is_new;
        }
        let mut value = b.load(self.entries.values, entry);
        if self.repeats == Repeats::Sum {
            let no = ConstantOp::bool(b, false);
            let is_repeat = b.compare(Eq, has_new_position, no);
            value = b.update_if(is_repeat, &[value], |b| {
                let old = b.load(levels.values, position);
                smallvec![b.sum(old, value)]
            })[0];
        }
        b.store(value, levels.values, position);
        counts
    }

    /// Packs sorted entries into dense levels above one that has `slots` entries in each block.
    ///
    /// A block with fewer nonzeros is padded with zeros, whose coordinates rise with the others.
    fn pack_structured(&self, b: &mut Builder<'_>, slots: i64) -> Values {
        let Self { format, sizes, entries, .. } = *self;
        let last = entries.rank - 1;
        let list = list_format(entries.rank, true);
        let merged = Packer { format: &list, ..*self }.pack(b);
        let count = b.length(merged[2]);
        let entries = Entries::in_buffers(b, entries.rank, count, [merged[1], merged[2]]);

        let buffers = allocate(b, format, entries.element(b), sizes, &[]);
        let levels = Levels::new(format, sizes.into(), &buffers);
        let (largest, spare) = (b.saturating_sub(sizes[last], 1), b.saturating_sub(sizes[last], slots));
        check_coordinate(b, format, largest);
        let zero = b.index(0);
        entries.visit(b, &[zero], &mut |b, coordinates, value, free| {
            let is_nonzero = b.is_nonzero(value);
            b.update_if(is_nonzero, free, |b| {
                let block =
                    (0..last).fold(zero, |above, level| b.mul_add(above, sizes[level], coordinates[level]));
                // A late coordinate takes a late slot, so that the padding after it stays within the block.
                let least_slot = b.saturating_sub(coordinates[last], spare);
                let (least, end) = (b.mul_add(block, slots, least_slot), b.mul_add(block, slots, slots));
                let position = b.max(least, free[0]);
                let has_room = b.compare(Ult, position, end);
                b.assert(
                    has_room,
                    &format!("a block of the structured level has more than {slots} nonzeros"),
                );
                b.store(value, levels.values, position);
                b.for_each(position, end, |b, later| {
                    let distance = b.sub(later, position);
                    let coordinate = b.add(coordinates[last], distance);
                    levels.set_coordinate(b, last, later, coordinate);
                });
                smallvec![b.add(position, 1)]
            })
        });
        buffers
    }
}
