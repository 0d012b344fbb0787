//! Where the elements of a slice, a transposition or a broadcast come from, in row-major order.

use terrace_api::prelude::*;

use crate::sizes_of;

/// The most elements that a rewrite lists one by one.
pub const MAX_LISTED_ELEMENTS: i64 = 1 << 16;

/// Indices or sizes, one for each of some dimensions.
pub type Indices = SmallVec<[i64; 6]>;

/// The number of elements of `vector`, if it is fixed and they are few enough to list.
pub fn listable_count(vector: Type) -> Option<usize> {
    let count = element_count(sizes_of(vector)).filter(|&count| count <= MAX_LISTED_ELEMENTS)?;
    (!vector.is_scalable()).then_some(count as usize)
}

/// The row-major positions that are reached from `start` by `size` steps of `stride` in each dimension.
pub fn stepped_positions(start: i64, steps: impl IntoIterator<Item = (i64, i64)>) -> Vec<usize> {
    steps.into_iter().fold(vec![start as usize], |outer, (size, stride)| {
        outer
            .into_iter()
            .flat_map(|from| (0..size).map(move |step| from + (step * stride) as usize))
            .collect()
    })
}

/// The positions in `whole` of a slice of type `part`, which lies along the last dimensions.
///
/// Offsets that are left out are 0. `None` if one is not a constant, or the slice is too large to list.
pub fn slice_positions(whole: Type, offsets: &[i64], part: Type) -> Option<Vec<usize>> {
    listable_count(part)?;
    element_count(sizes_of(whole))?;
    if whole.is_scalable() || offsets.iter().any(|&offset| offset < 0) {
        return None;
    }
    let (strides, sizes) = (row_major_strides(sizes_of(whole)), sizes_of(part));
    let start = offsets.iter().zip(&strides).map(|(offset, stride)| offset * stride).sum();
    let inner = &strides[strides.len().checked_sub(sizes.len())?..];
    Some(stepped_positions(start, sizes.iter().copied().zip(inner.iter().copied())))
}

/// The position in `source` of each element of its broadcast to `result`.
pub fn broadcast_positions(source: Type, result: Type) -> Option<Vec<usize>> {
    listable_count(result)?;
    let (from, to) = (sizes_of(source), sizes_of(result));
    let own =
        from.iter().zip(row_major_strides(from)).map(|(&size, stride)| if size == 1 { 0 } else { stride });
    let strides = std::iter::repeat_n(0, to.len() - from.len()).chain(own);
    Some(stepped_positions(0, to.iter().copied().zip(strides)))
}

/// The indices of the element at a row-major `position`.
pub fn indices_at(sizes: &[i64], position: i64) -> Indices {
    sizes.iter().zip(row_major_strides(sizes)).map(|(size, stride)| position / stride % size).collect()
}

/// A slice: where it starts, and its size, in every dimension of a vector.
pub struct Window(SmallVec<[(i64, i64); 6]>);

impl Window {
    /// The slice of type `part` along the last dimensions of `whole`. Offsets that are left out are 0.
    pub fn new(whole: Type, offsets: impl IntoIterator<Item = i64>, part: Type) -> Self {
        let leading = sizes_of(whole).len().saturating_sub(sizes_of(part).len());
        let sizes = std::iter::repeat_n(1, leading).chain(sizes_of(part).iter().copied());
        Self(offsets.into_iter().chain(std::iter::repeat(0)).zip(sizes).collect())
    }

    /// Whether the two have no element in common.
    pub fn is_apart_from(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(mine, its)| mine.0 + mine.1 <= its.0 || its.0 + its.1 <= mine.0)
    }

    /// Where this starts within `outer`, if all of it lies there.
    pub fn offsets_within(&self, outer: &Self) -> Option<Indices> {
        let within = |(mine, its): (&(i64, i64), &(i64, i64))| {
            (its.0 <= mine.0 && mine.0 + mine.1 <= its.0 + its.1).then_some(mine.0 - its.0)
        };
        self.0.iter().zip(&outer.0).map(within).collect()
    }
}
