//! The dimensions of vector types, and the types that ops derive from them.

use terrace_api::prelude::*;

/// The position or shuffle index that selects poison.
pub const POISON_INDEX: i64 = -1;

/// One dimension of a vector.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Dim {
    /// The number of elements, before scaling.
    pub size: i64,
    /// Whether the size is multiplied by `vector.vscale`.
    pub is_scalable: bool,
}

impl Dim {
    /// The dimension that has one element on every machine.
    pub const UNIT: Self = Self::fixed(1);

    /// A dimension that does not scale.
    pub const fn fixed(size: i64) -> Self {
        Self { size, is_scalable: false }
    }
}

/// The dimensions of a vector, outermost first.
pub type Dims = SmallVec<[Dim; 6]>;

/// The dimensions of `ty`. Anything but a vector has none.
#[inline]
pub fn dims_of(ty: Type) -> Dims {
    let scalable = ty.scalable_dims();
    let dim =
        |(position, &size): (usize, &i64)| Dim { size, is_scalable: scalable.get(position) == Some(&true) };
    sizes_of(ty).iter().enumerate().map(dim).collect()
}

/// The sizes of the dimensions of `ty`, before scaling. Anything but a vector has none.
#[inline]
pub fn sizes_of(ty: Type) -> &'static [i64] {
    if ty.is_vector() { ty.shape().unwrap_or_default() } else { &[] }
}

/// The element of a vector, or else `ty` itself.
#[inline]
pub fn lane_of(ty: Type) -> Type {
    if ty.is_vector() { ty.element_or_self() } else { ty }
}

/// The vector type with these dimensions.
pub fn vector_of(dims: &[Dim], element: Type) -> Type {
    let (sizes, scalable): (SmallVec<[i64; 6]>, SmallVec<[bool; 6]>) =
        dims.iter().map(|dim| (dim.size, dim.is_scalable)).unzip();
    Type::scalable_vector(&sizes, &scalable, element)
}

/// [`vector_of`], or `element` itself if there are no dimensions.
pub fn vector_or_scalar(dims: &[Dim], element: Type) -> Type {
    if dims.is_empty() { element } else { vector_of(dims, element) }
}

/// What is at a position of `depth` indices in `vector`.
pub fn part_type(vector: Type, depth: usize) -> Type {
    if depth >= sizes_of(vector).len() {
        lane_of(vector)
    } else {
        vector_of(&dims_of(vector)[depth..], lane_of(vector))
    }
}

/// `vector` with dimension `permutation[i]` at position `i`, if that is a permutation of its dimensions.
pub fn transposed_type(vector: Type, permutation: &[i64]) -> Option<Type> {
    let mut unused: SmallVec<[Option<Dim>; 6]> = dims_of(vector).into_iter().map(Some).collect();
    let dims: Dims = permutation
        .iter()
        .map(|&from| unused.get_mut(usize::try_from(from).ok()?)?.take())
        .collect::<Option<_>>()?;
    (dims.len() == unused.len()).then(|| vector_of(&dims, lane_of(vector)))
}

/// Whether `vector.broadcast` can turn a `source` into the vector `result`.
pub fn can_broadcast(source: Type, result: Type) -> bool {
    let (from, to) = (dims_of(source), dims_of(result));
    result.is_vector()
        && lane_of(source) == lane_of(result)
        && from.len() <= to.len()
        && from.iter().rev().zip(to.iter().rev()).all(|(from, to)| from == to || *from == Dim::UNIT)
}

/// The type that holds two of `vector` side by side.
pub(crate) fn interleaved_type(vector: Type) -> Option<Type> {
    let mut dims = dims_of(vector);
    let last = dims.pop().unwrap_or(Dim::UNIT);
    dims.push(Dim { size: last.size.checked_mul(2)?, ..last });
    vector.is_vector().then(|| vector_of(&dims, lane_of(vector)))
}

/// The type that holds every other element of `vector`.
pub(crate) fn deinterleaved_type(vector: Type) -> Option<Type> {
    let mut dims = dims_of(vector);
    dims.last_mut().filter(|last| last.size % 2 == 0)?.size /= 2;
    Some(vector_of(&dims, lane_of(vector)))
}
