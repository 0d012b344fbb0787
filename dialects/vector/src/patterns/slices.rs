//! Canonicalizations of ops that take or replace a part of a vector.

use terrace_api::prelude::*;

use super::{replace_by_broadcast, replace_by_constant, replace_by_shape_cast, replace_by_value};
use crate::fold::slices::updated_constant;
use crate::positions::Indices;
use crate::producers::{broadcast_source, common_splat_source, repeated_source, shape_cast_source};
use crate::*;

/// Whether a position of `depth` indices in `vector` can only be that of all its elements.
fn selects_everything(vector: Type, depth: usize) -> bool {
    dims_of(vector)[..depth].iter().all(|&dim| dim == Dim::UNIT)
}

pub fn extract_of_broadcast(op: ExtractOp, b: &mut Builder<'_>) -> Option<()> {
    let input = repeated_source(b, op.source(b)).filter(|_| op.has_plain_type(b))?;
    can_broadcast(input.ty(b), op.result(b).ty(b)).then(|| replace_by_broadcast(b, op, input))?
}

pub fn extract_of_shape_cast(op: ExtractOp, b: &mut Builder<'_>) -> Option<()> {
    let input = shape_cast_source(b, op.source(b)).filter(|_| op.result(b).ty(b).is_vector())?;
    selects_everything(op.source(b).ty(b), op.static_position(b).len())
        .then(|| replace_by_shape_cast(b, op, input))?
}

pub fn insert_everything(op: InsertOp, b: &mut Builder<'_>) -> Option<()> {
    let value = Some(op.value_to_store(b)).filter(|value| value.ty(b).is_vector())?;
    selects_everything(op.dest(b).ty(b), op.static_position(b).len())
        .then(|| replace_by_broadcast(b, op, value))?
}

pub fn insert_of_splats(op: InsertOp, b: &mut Builder<'_>) -> Option<()> {
    replace_by_broadcast(b, op, common_splat_source(b, op.value_to_store(b), op.dest(b))?)
}

/// Inserting what is there already changes nothing.
pub fn redundant_slice_insert(op: InsertStridedSliceOp, b: &mut Builder<'_>) -> Option<()> {
    let (value, dest) = (op.value_to_store(b), op.dest(b));
    let is_put_back =
        |slice: ExtractStridedSliceOp| slice.source(b) == dest && slice.offsets(b).eq(op.offsets(b));
    let is_redundant =
        common_splat_source(b, value, dest).is_some() || value.defined_by(b).is_some_and(is_put_back);
    is_redundant.then(|| replace_by_value(b, op, dest))?
}

pub fn constant_slice_insert(op: InsertStridedSliceOp, b: &mut Builder<'_>) -> Option<()> {
    let (dest, offsets) = (op.dest(b), op.offsets(b).collect::<Indices>());
    replace_by_constant(
        b,
        op,
        updated_constant(b, op.value_to_store(b), dest, &offsets, !dest.has_one_use(b))?,
    )
}

/// Slices before broadcasting, and only the dimensions that do not repeat.
pub fn slice_of_broadcast(op: ExtractStridedSliceOp, b: &mut Builder<'_>) -> Option<()> {
    let (mut input, ty) = (broadcast_source(b, op.source(b))?, op.result(b).ty(b));
    if !can_broadcast(input.ty(b), ty) {
        let own = sizes_of(input.ty(b));
        let slices = op.offsets(b).zip(op.sizes(b)).skip(sizes_of(ty).len() - own.len());
        let (offsets, sizes): (Indices, Indices) =
            slices.zip(own).map(|(slice, &size)| if size == 1 { (0, 1) } else { slice }).unzip();
        input = ExtractStridedSliceOp::at(b, input, &offsets, &sizes).result(b);
    }
    replace_by_broadcast(b, op, input)
}

/// A slice that has one index in some leading dimensions, and all of the others, is an extract.
pub fn contiguous_slice(op: ExtractStridedSliceOp, b: &mut Builder<'_>) -> Option<()> {
    let (source, sizes) = (op.source(b), op.sizes(b).collect::<Indices>());
    let whole = sizes_of(source.ty(b));
    let cut = sizes.iter().zip(whole).rposition(|(size, whole)| size != whole)? + 1;
    let ones = sizes.iter().take_while(|&&size| size == 1).count();
    if source.ty(b).is_scalable() || cut == whole.len() || ones < cut {
        return None;
    }
    let position: Indices = op.offsets(b).take(cut.max(ones.min(sizes.len() - 1))).collect();
    let part = ExtractOp::at(b, source, &position).result(b);
    replace_by_shape_cast(b, op, part)
}
