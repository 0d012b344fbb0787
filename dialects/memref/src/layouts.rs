//! The types of views, with the strides and offsets that follow from their sources.

use std::ops::Range;

use terrace_api::prelude::*;
use terrace_shaped::{KeptDims, Shape, Slice, collapsed_shape, has_custom_layout, slice_numbers};

use crate::SubViewOp;

/// A memref of the elements of `like`, in its memory space, with a strided layout.
pub fn strided_like(like: Type, shape: &[i64], strides: &[i64], offset: i64) -> Type {
    Type::memref_with(
        shape,
        like.element_or_self(),
        Some(Attr::strided(offset, strides)),
        like.memory_space(),
    )
}

/// The strides and offset of the slice of `source` at these offsets and strides.
pub fn slice_layout(source: Type, offsets: &[i64], steps: &[i64]) -> Option<(Strides, i64)> {
    let (mut strides, mut offset) = source.strides_and_offset()?;
    for ((stride, &start), &step) in strides.iter_mut().zip(offsets).zip(steps) {
        offset = dynamic_add(offset, dynamic_mul(start, *stride));
        *stride = dynamic_mul(*stride, step);
    }
    Some((strides, offset))
}

/// The type of `slice` of a strided `source`, with only the dimensions `kept` if those are given.
pub fn subview_type(source: Type, slice: &Slice, kept: Option<&KeptDims>) -> Option<Type> {
    let [offsets, sizes, steps] = slice.numbers();
    let (strides, offset) = slice_layout(source, &offsets, &steps)?;
    let reduce = |entries: &[i64]| kept.map_or_else(|| Shape::from(entries), |kept| kept.select(entries));
    Some(strided_like(source, &reduce(&sizes), &reduce(&strides), offset))
}

impl SubViewOp {
    /// Creates a view of `slice` of `source`, whose type [`subview_type`] gives.
    pub fn of_slice(
        b: &mut Builder<'_>,
        source: Value,
        slice: &Slice,
        kept: Option<&KeptDims>,
    ) -> Option<Self> {
        let ty = subview_type(source.ty(b), slice, kept)?;
        Some(Self::assume(b.create(&slice.spec(Self::def(), &[source], Some(ty)))))
    }

    /// The dimensions of the slice that the result has. Strides tell apart those of size 1.
    ///
    /// This is `None` only if the op is invalid.
    pub fn kept_dims(self, ir: &Ir) -> Option<KeptDims> {
        let [offsets, sizes, steps] = slice_numbers(ir, &self);
        let (strides, _) = slice_layout(self.source(ir).ty(ir), offsets, steps)?;
        let result = self.result(ir).ty(ir);
        let (shape, (kept_strides, _)) = (result.shape()?, result.strides_and_offset()?);
        KeptDims::matching(sizes, shape.len(), |dim, kept| {
            sizes[dim] == shape[kept] && strides[dim] == kept_strides[kept]
        })
    }
}

/// The type of the expansion of a strided `source` to `shape`.
pub fn expanded_type(source: Type, shape: &[i64], groups: &[Range<usize>]) -> Option<Type> {
    if !has_custom_layout(source) {
        return Some(source.with_layout(None).with_shape(shape));
    }
    let (source_strides, offset) = source.strides_and_offset()?;
    let mut strides: Strides = smallvec![1; shape.len()];
    for (group, mut stride) in groups.iter().zip(source_strides) {
        for dim in group.clone().rev() {
            strides[dim] = stride;
            stride = dynamic_mul(stride, shape[dim]);
        }
    }
    Some(strided_like(source, shape, &strides, offset))
}

/// The type of the collapse of a strided `source`, unless a group is known not to be contiguous.
pub fn collapsed_type(source: Type, groups: &[Range<usize>]) -> Option<Type> {
    let sizes = source.shape()?;
    let shape = collapsed_shape(sizes, groups);
    if !has_custom_layout(source) {
        return Some(source.with_layout(None).with_shape(&shape));
    }
    let (source_strides, offset) = source.strides_and_offset()?;
    let strides =
        groups.iter().map(|group| merged_stride(&sizes[group.clone()], &source_strides[group.clone()]));
    Some(strided_like(source, &shape, &strides.collect::<Option<Strides>>()?, offset))
}

/// The stride of the one dimension that these become. That of a dimension of size 1 means nothing.
fn merged_stride(sizes: &[i64], strides: &[i64]) -> Option<i64> {
    let innermost = sizes.iter().rposition(|&size| size != 1).unwrap_or(0);
    // A dynamic size may be 1, and then another stride is the one that counts.
    let stride =
        if innermost > 0 && sizes[innermost] == DYNAMIC { DYNAMIC } else { *strides.get(innermost)? };
    let mut span = stride;
    for outer in (0..innermost).rev() {
        span = dynamic_mul(span, sizes[outer + 1]);
        if sizes[outer] != 1 && !are_compatible_shapes(&[span], &[strides[outer]]) {
            return None;
        }
    }
    Some(stride)
}

/// The type of a strided `source` with its dimensions in the order of `permutation`.
pub fn transposed_type(source: Type, permutation: AffineMap) -> Option<Type> {
    let (strides, offset) = source.strides_and_offset()?;
    (permutation.is_permutation() && permutation.dims() as usize == strides.len()).then_some(())?;
    Some(strided_like(
        source,
        &permutation.permute(source.shape()?, 0)?,
        &permutation.permute(&strides, 0)?,
        offset,
    ))
}
