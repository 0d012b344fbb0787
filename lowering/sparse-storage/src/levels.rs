//! Finding the entries of one level.

use terrace_api::prelude::*;
use terrace_sparse_tensor::{LevelFormat, SparseFormat, StorageArray};

use crate::{Emit, Index};

/// The buffers of a sparse tensor, by level.
///
/// Each entry of a level has a *position*. The level above the first has the one position 0, and a position in
/// the last level is the place of a value.
#[derive(Clone, Debug)]
pub struct Levels {
    /// The size of each level.
    pub sizes: Values,
    /// The buffer of values.
    pub values: Value,
    formats: SmallVec<[LevelFormat; 8]>,
    positions: SmallVec<[Option<Value>; 8]>,
    columns: SmallVec<[Option<Column>; 8]>,
}

/// The coordinates of a level, in a buffer that holds those of `width` levels in turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Column {
    pub buffer: Value,
    pub offset: i64,
    pub width: i64,
}

/// The number of levels whose coordinates share the array that starts at `level`.
pub(crate) fn interleaved_width(format: &SparseFormat, level: usize) -> i64 {
    format.interleaved_levels().find(|run| run.start == level).map_or(1, |run| run.len() as i64)
}

impl Levels {
    /// The levels of these sizes in `buffers`, which are those of [`SparseFormat::arrays`] and then the values.
    pub fn new(format: &SparseFormat, sizes: Values, buffers: &[Value]) -> Self {
        let mut levels = Self {
            values: buffers[buffers.len() - 1],
            formats: format.levels.iter().map(|level| level.format).collect(),
            positions: smallvec![None; sizes.len()],
            columns: smallvec![None; sizes.len()],
            sizes,
        };
        for (array, &buffer) in format.arrays().zip(buffers) {
            match array {
                StorageArray::Positions(level) => levels.positions[level] = Some(buffer),
                StorageArray::Coordinates(level) => {
                    let width = interleaved_width(format, level);
                    for offset in 0..width {
                        levels.columns[level + offset as usize] = Some(Column { buffer, offset, width });
                    }
                }
            }
        }
        levels
    }

    /// The buffer of positions of `level`, if it has one.
    pub fn positions(&self, level: usize) -> Option<Value> {
        self.positions[level]
    }

    pub(crate) fn column(&self, level: usize) -> Option<Column> {
        self.columns[level]
    }

    /// The first position in `level` under the position `parent` of the level above, and the one past the last.
    pub fn range(&self, b: &mut Builder<'_>, level: usize, parent: impl Index) -> [Value; 2] {
        let parent = parent.value(b);
        let count = match (self.formats[level], self.positions[level]) {
            (format, Some(positions)) => {
                let first = if format == LevelFormat::LooseCompressed { b.mul(parent, 2) } else { parent };
                let second = b.add(first, 1);
                return [first, second].map(|at| b.load_index(positions, at));
            }
            (LevelFormat::Singleton, _) => b.index(1),
            (LevelFormat::Structured { n, .. }, _) => b.index(n.into()),
            _ => self.sizes[level],
        };
        let start = b.mul(parent, count);
        [start, b.add(start, count)]
    }

    /// The coordinate at `position` in `level`. For a dense level, [`Levels::coordinate_from`] is quicker.
    pub fn coordinate(&self, b: &mut Builder<'_>, level: usize, position: Value) -> Value {
        let Some(column) = self.columns[level] else { return b.rem(position, self.sizes[level]) };
        let at = b.mul_add(position, column.width, column.offset);
        b.load_index(column.buffer, at)
    }

    /// The coordinate at `position`, in a range of `level` that begins at `start`.
    pub fn coordinate_from(&self, b: &mut Builder<'_>, level: usize, position: Value, start: Value) -> Value {
        match self.column(level) {
            Some(_) => self.coordinate(b, level, position),
            None => b.sub(position, start),
        }
    }

    /// Writes the coordinate at `position`, if `level` stores any.
    pub fn set_coordinate(&self, b: &mut Builder<'_>, level: usize, position: Value, coordinate: Value) {
        if let Some(column) = self.columns[level] {
            let at = b.mul_add(position, column.width, column.offset);
            b.store_index(coordinate, column.buffer, at);
        }
    }
}
