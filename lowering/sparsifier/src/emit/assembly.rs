//! Building the arrays of a sparse result from entries that come in order.
//!
//! The loops run twice. The first run only counts what each level gets, and the second fills arrays of that size.
//! Both carry the *counts*: one for each list of coordinates, then one for the values if the last level is dense.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::Ne;
use terrace_sparse_storage::{Emit, Levels};
use terrace_sparse_tensor::{LevelFormat, SparseFormat};

use super::flag::Flag;

/// Which of the two runs it is.
#[derive(Clone, Copy)]
pub enum Run<'r> {
    /// It carries one more value after the counts: the bits that any coordinate has.
    Count,
    Fill(&'r Levels),
}

pub struct Assembler<'r> {
    pub format: &'r SparseFormat,
    /// The size of each level.
    pub sizes: &'r [Value],
    pub run: Run<'r>,
}

impl Assembler<'_> {
    pub fn only_counts(&self) -> bool {
        matches!(self.run, Run::Count)
    }

    pub fn last_level(&self) -> usize {
        self.sizes.len() - 1
    }

    fn kind(&self, level: usize) -> Option<LevelFormat> {
        self.format.levels.get(level).map(|level| level.format)
    }

    fn is_dense(&self, level: usize) -> bool {
        !self.format.levels[level].format.has_coordinates()
    }

    /// Whether `level` completes an entry of a list: a compressed level, and the singletons after it.
    fn ends_list(&self, level: usize) -> bool {
        !self.is_dense(level) && self.kind(level + 1) != Some(LevelFormat::Singleton)
    }

    /// Which count is that of the list that `level` is in, or would begin.
    pub fn slot(&self, level: usize) -> usize {
        (0..level).filter(|&above| self.ends_list(above)).count()
    }

    /// The count that every value adds to, which is the last.
    pub fn value_slot(&self) -> usize {
        self.slot(self.last_level())
    }

    /// Whether there is a place in `level` for every entry of the levels above, stored or not.
    pub fn has_only_dense_above(&self, level: usize) -> bool {
        (0..level).all(|above| self.is_dense(above))
    }

    fn position(&self, b: &mut Builder<'_>, parent: Value, coordinates: &[Value], counts: &[Value]) -> Value {
        let level = coordinates.len() - 1;
        match self.is_dense(level) {
            true => b.mul_add(parent, self.sizes[level], coordinates[level]),
            false => counts[self.slot(level)],
        }
    }

    /// Runs `below` under the entry at `coordinates`, which is kept only if that appends a value.
    ///
    /// `parent` is the entry's position in the level above, and `below` gets its own.
    pub fn entry<'a>(
        &self,
        b: &mut Builder<'a>,
        parent: Value,
        coordinates: &[Value],
        counts: &[Value],
        below: impl FnOnce(&mut Builder<'a>, Value) -> Values,
    ) -> Values {
        let Some(level) = coordinates.len().checked_sub(1) else { return below(b, parent) };
        let position = self.position(b, parent, coordinates, counts);
        let after = below(b, position);
        let is_kept = match self.has_only_dense_above(level + 1) {
            true => Flag::Yes,
            false => Flag::When(b.compare(Ne, counts[self.value_slot()], after[self.value_slot()])),
        };
        is_kept.update(b, &after, |b| {
            if let Run::Fill(levels) = self.run
                && let Some(positions) = levels.positions(level + 1)
            {
                let end = b.add(position, 1);
                b.store_index(after[self.slot(level + 1)], positions, end);
            }
            if self.ends_list(level) { self.push(b, coordinates, &after) } else { after.clone() }
        })
    }

    /// Appends the value at `coordinates`, under the position `parent` of the level above the last.
    pub fn append(
        &self,
        b: &mut Builder<'_>,
        parent: Value,
        coordinates: &[Value],
        value: Value,
        counts: &[Value],
    ) -> Values {
        if let Run::Fill(levels) = self.run {
            let position = self.position(b, parent, coordinates, counts);
            b.store(value, levels.values, position);
        }
        self.push(b, coordinates, counts)
    }

    /// Adds an entry to the list that ends at the last of `coordinates`. In a dense level, it only counts.
    fn push(&self, b: &mut Builder<'_>, coordinates: &[Value], counts: &[Value]) -> Values {
        let (last, mut counts) = (coordinates.len() - 1, Values::from_slice(counts));
        let slot = self.slot(last);
        for level in (0..=last).filter(|&level| !self.is_dense(level) && self.slot(level) == slot) {
            match self.run {
                Run::Count => self.note_coordinate(b, level, coordinates[level], &mut counts),
                Run::Fill(levels) => levels.set_coordinate(b, level, counts[slot], coordinates[level]),
            }
        }
        counts[slot] = b.add(counts[slot], 1);
        counts
    }

    /// While counting, records a coordinate of `level` if it could be too wide for the format.
    pub fn note_coordinate(
        &self,
        b: &mut Builder<'_>,
        level: usize,
        coordinate: Value,
        counts: &mut [Value],
    ) {
        let width = self.format.coordinate_width;
        let fits = !(1..64).contains(&width)
            || b.constant_i64(self.sizes[level]).is_some_and(|size| size <= 1 << width);
        if !fits && !self.is_dense(level) {
            let bits = self.value_slot() + 1;
            counts[bits] = b.or(counts[bits], coordinate);
        }
    }
}
