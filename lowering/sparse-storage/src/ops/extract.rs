//! `tensor.extract`, which searches each level for its coordinate.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::Eq;
use terrace_sparse_tensor::SparseFormat;
use terrace_tensor::ExtractOp;

use crate::{Emit, Levels, Scalars, Storage};

/// The sum of the entries at the op's coordinates.
pub fn extract(b: &mut Builder<'_>, op: ExtractOp) -> Value {
    let storage = Storage::of(b, op.tensor(b));
    let (levels, wanted) = (storage.levels(b), storage.locate(b, &op.indices(b)));
    let (root, zero) = (b.index(0), b.zero(storage.ty.element_or_self()));
    Search { format: storage.format, levels, wanted }.add_matches(b, 0, root, zero)
}

struct Search {
    format: SparseFormat,
    levels: Levels,
    /// A coordinate for each level.
    wanted: Values,
}

impl Search {
    /// Adds to `sum` the wanted entries under the position `parent` of the level above `level`.
    fn add_matches(&self, b: &mut Builder<'_>, level: usize, parent: Value, sum: Value) -> Value {
        let Some(&coordinate) = self.wanted.get(level) else {
            let value = b.load(self.levels.values, parent);
            return b.sum(sum, value);
        };
        let (mut range, kind) = (self.levels.range(b, level, parent), self.format.levels[level]);
        if !kind.format.has_coordinates() {
            let position = b.add(range[0], coordinate);
            return self.add_matches(b, level + 1, position, sum);
        }
        if kind.is_ordered && kind.format.has_positions() {
            let key = |b: &mut Builder<'_>, position| self.levels.coordinate(b, level, position);
            range = [coordinate, b.add(coordinate, 1)].map(|least| b.bisect(range, least, key));
        }
        b.for_range(range[0], range[1], &[sum], |b, position, sum| {
            let stored = self.levels.coordinate(b, level, position);
            let is_match = b.compare(Eq, stored, coordinate);
            b.update_if(is_match, sum, |b| smallvec![self.add_matches(b, level + 1, position, sum[0])])
        })[0]
    }
}
