//! Maps that reorder, drop or broadcast dimensions.

use smallvec::{SmallVec, smallvec};

use crate::{AffineExpr, AffineExprs, AffineMap};

/// A list of dimension or result positions.
pub type Positions = SmallVec<[u32; 8]>;

impl AffineMap {
    /// The map over `dims` dimensions whose results are the dimensions at `positions`.
    pub fn projection(dims: u32, positions: impl IntoIterator<Item = u32>) -> Self {
        Self::from_results(dims, 0, positions.into_iter().map(AffineExpr::dim))
    }

    /// The map whose result `i` is dimension `positions[i]`, if that is a permutation.
    pub fn permutation(positions: &[i64]) -> Option<Self> {
        let positions: Positions = positions.iter().map(|&at| at.try_into().ok()).collect::<Option<_>>()?;
        Some(Self::projection(positions.len() as u32, positions)).filter(|map| map.is_permutation())
    }

    /// The map over `dims` dimensions that keeps the last `results` of them, or all if there are fewer.
    pub fn minor_identity(dims: u32, results: u32) -> Self {
        Self::projection(dims, dims.saturating_sub(results)..dims)
    }

    /// The position of each result's dimension, if every result is a lone dimension.
    pub fn dim_positions(self) -> Option<Positions> {
        self.results().iter().map(|result| result.as_dim()).collect()
    }

    /// Whether each result is a different dimension.
    fn has_distinct_dims(self) -> bool {
        let mut seen: SmallVec<[bool; 16]> = smallvec![false; self.dims() as usize];
        self.results().iter().all(|result| {
            let seen = result.as_dim().and_then(|dim| seen.get_mut(dim as usize));
            seen.is_some_and(|seen| !std::mem::replace(seen, true))
        })
    }

    /// Whether the results are all the dimensions, in any order.
    pub fn is_permutation(self) -> bool {
        self.is_identity() || self.results().len() == self.dims() as usize && self.has_distinct_dims()
    }

    /// Whether there are no symbols, and the results are some of the dimensions, each at most once.
    pub fn is_projected_permutation(self) -> bool {
        self.symbols() == 0 && self.has_distinct_dims()
    }

    /// Whether there are no symbols, and the results are the last dimensions, in order.
    pub fn is_minor_identity(self) -> bool {
        self.symbols() == 0 && self.minor_identity_broadcasts().is_some_and(|zeros| zeros.is_empty())
    }

    /// The positions of the results that are 0, which a vector transfer reads as broadcasts.
    pub fn broadcast_results(self) -> Positions {
        (0..)
            .zip(self.results())
            .filter(|(_, result)| **result == AffineExpr::ZERO)
            .map(|(at, _)| at)
            .collect()
    }

    /// The positions of the zeros, if this is a minor identity with some results replaced by 0.
    pub fn minor_identity_broadcasts(self) -> Option<Positions> {
        let first = self.dims().checked_sub(self.results().len() as u32)?;
        let fits = |(dim, &result)| result == AffineExpr::dim(dim) || result == AffineExpr::ZERO;
        (first..).zip(self.results()).all(fits).then(|| self.broadcast_results())
    }

    /// For each dimension, the first result that is that dimension alone, as a dimension itself.
    fn first_results(self) -> SmallVec<[Option<AffineExpr>; 8]> {
        let mut sources: SmallVec<[_; 8]> = smallvec![None; self.dims() as usize];
        for (position, result) in (0..).zip(self.results()) {
            if let Some(source) = result.as_dim().and_then(|dim| sources.get_mut(dim as usize)) {
                source.get_or_insert(AffineExpr::dim(position));
            }
        }
        sources
    }

    /// The map from the results back to the dimensions, if there are no symbols and each dimension is
    /// some result by itself. The first such result is used, and other results are ignored.
    pub fn inverse_permutation(self) -> Option<Self> {
        let results: AffineExprs = self.first_results().into_iter().collect::<Option<_>>()?;
        (self.symbols() == 0).then(|| Self::new(self.results().len() as u32, 0, &results))
    }

    /// Picks, for each result, the item of its dimension, or `zero` for a 0. `None` for any other result.
    pub fn permute<T: Clone>(self, items: &[T], zero: T) -> Option<Vec<T>> {
        let pick = |&result: &AffineExpr| match result.as_dim() {
            Some(dim) => items.get(dim as usize).cloned(),
            None => (result == AffineExpr::ZERO).then(|| zero.clone()),
        };
        self.results().iter().map(pick).collect()
    }
}
