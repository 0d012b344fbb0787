//! Selecting, dropping and joining the results of maps.

use std::ops::Range;

use crate::expr::gcd;
use crate::{AffineExpr, AffineExprs, AffineMap};

impl AffineMap {
    /// The map with these results, over the fewest dimensions and symbols that they need.
    pub fn infer(results: &[AffineExpr]) -> Self {
        let most = |needed: fn(AffineExpr) -> u32| results.iter().copied().map(needed).max().unwrap_or(0);
        Self::new(most(AffineExpr::dims_needed), most(AffineExpr::symbols_needed), results)
    }

    /// The map with the same dimensions and symbols, and these results.
    pub fn with_results(self, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        Self::from_results(self.dims(), self.symbols(), results)
    }

    /// The map with only the results at `positions`, in that order. Panics if one is out of range.
    pub fn sub_map(self, positions: impl IntoIterator<Item = usize>) -> Self {
        self.with_results(positions.into_iter().map(|position| self.results()[position]))
    }

    /// The map with only the results in `range`, which is cut to those that exist.
    pub fn slice(self, range: Range<usize>) -> Self {
        self.sub_map(range.start..range.end.min(self.results().len()))
    }

    /// The map without the results that `is_dropped` chooses by position and expression.
    pub fn drop_results(self, mut is_dropped: impl FnMut(usize, AffineExpr) -> bool) -> Self {
        let results = self.results();
        self.sub_map((0..results.len()).filter(|&position| !is_dropped(position, results[position])))
    }

    /// The map with `result` before the one at `position`. Panics if that is past the end.
    pub fn insert_result(self, position: usize, result: AffineExpr) -> Self {
        let (before, after) = self.results().split_at(position);
        self.with_results(before.iter().chain([&result]).chain(after).copied())
    }

    /// The map with each run of equal neighbouring results cut to one.
    pub fn dedup_results(self) -> Self {
        self.drop_results(|position, result| position > 0 && self.results()[position - 1] == result)
    }

    /// The position of the first result that is `expr`.
    pub fn result_position(self, expr: AffineExpr) -> Option<usize> {
        self.results().iter().position(|&result| result == expr)
    }

    /// The largest number known to divide every result; 0 if all are 0.
    pub fn largest_known_divisor(self) -> u64 {
        self.results().iter().map(|result| result.largest_known_divisor()).fold(0, gcd)
    }

    /// The results of all `maps` in one. They share their dimensions, while each keeps symbols of its own.
    pub fn concat(maps: &[Self]) -> Self {
        let (mut dims, mut symbols, mut results) = (0, 0, AffineExprs::new());
        for map in maps {
            results.extend(map.results().iter().map(|result| result.shift_symbols(0, symbols)));
            dims = dims.max(map.dims());
            symbols += map.symbols();
        }
        Self::new(dims, symbols, &results)
    }
}
