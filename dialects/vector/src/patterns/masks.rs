//! Canonicalizations of masks, and of ops that rearrange one.

use terrace_api::prelude::*;
use terrace_arith::{ConstantOp, SelectOp, SubIOp};

use super::{replace, replace_by_constant};
use crate::positions::Indices;
use crate::*;

pub fn constant_bounds(op: CreateMaskOp, b: &mut Builder<'_>) -> Option<()> {
    let dims = dims_of(op.result(b).ty(b)).into_iter().chain([Dim::UNIT]);
    let constant = |(bound, dim): (Value, Dim)| match b.constant_i64(bound) {
        Some(bound) => (!dim.is_scalable || bound < 0).then_some(bound),
        None => vscale_multiple(b, bound).filter(|&multiple| multiple >= dim.size),
    };
    let bounds: Indices = op.iter_operands(b).zip(dims).map(constant).collect::<Option<_>>()?;
    replace(b, op, |b, ty| ConstantMaskOp::clamped(b, ty, &bounds))
}

/// Replaces `op`, whose operand is a mask, by a mask with those of its bounds that `kept` lists.
fn select_bounds(b: &mut Builder<'_>, op: Op, kept: impl Iterator<Item = usize>) -> Option<()> {
    let mask = op.operand(b, 0);
    if let Some(create) = mask.defined_by::<CreateMaskOp>(b) {
        let bounds: Values = kept.map(|dim| create.operand(b, dim)).collect();
        return replace(b, op, |b, ty| CreateMaskOp::build(b, ty, &bounds));
    }
    let old = mask.defined_by::<ConstantMaskOp>(b)?.mask_dim_sizes(b);
    replace(b, op, |b, ty| ConstantMaskOp::build(b, ty, &kept.map(|dim| old[dim]).collect::<Indices>()))
}

pub fn transpose_of_mask(op: TransposeOp, b: &mut Builder<'_>) -> Option<()> {
    let permutation = Some(op.permutation(b)).filter(|permutation| !permutation.is_empty())?;
    select_bounds(b, *op, permutation.iter().map(|&from| from as usize))
}

/// A cast that drops all the trailing dimensions of size 1, where the mask is true, drops their bounds.
pub fn shape_cast_of_mask(op: ShapeCastOp, b: &mut Builder<'_>) -> Option<()> {
    let mask = op.source(b);
    let is_one = |dim: usize| match mask.defined_by::<CreateMaskOp>(b) {
        Some(create) => b.is_one(create.operand(b, dim)),
        None => mask.defined_by::<ConstantMaskOp>(b).is_some_and(|mask| mask.mask_dim_sizes(b)[dim] == 1),
    };
    let dims = dims_of(mask.ty(b));
    let kept = dims.iter().rposition(|&dim| dim != Dim::UNIT).unwrap_or(0) + 1;
    let applies = *dims.get(..kept)? == dims_of(op.result(b).ty(b))[..] && (kept..dims.len()).all(is_one);
    applies.then(|| select_bounds(b, *op, 0..kept))?
}

pub fn extract_of_mask(op: ExtractOp, b: &mut Builder<'_>) -> Option<()> {
    let (mask, ty, position) = (op.source(b), op.result(b).ty(b), op.static_position(b));
    let create = mask.defined_by::<CreateMaskOp>(b).filter(|_| ty.is_vector() && op.has_plain_type(b))?;
    let (mut is_outside, mut is_inside) = (uniform_mask_value(b, mask) == Some(false), true);
    for ((&index, bound), dim) in position.iter().zip(create.iter_operands(b)).zip(dims_of(mask.ty(b))) {
        match b.constant_i64(bound) {
            Some(bound) if index == DYNAMIC => is_inside &= bound >= dim.size && !dim.is_scalable,
            Some(bound) => is_outside |= index >= bound,
            None => is_inside = false,
        }
    }
    if is_outside {
        return replace_by_constant(b, op, Attr::splat(ty, Attr::bool(false)));
    }
    is_inside.then(|| select_bounds(b, *op, position.len()..create.operand_count(b)))?
}

pub fn slice_of_mask(op: ExtractStridedSliceOp, b: &mut Builder<'_>) -> Option<()> {
    let (mask, offsets) = (op.source(b), op.offsets(b));
    if let Some(create) = mask.defined_by::<CreateMaskOp>(b) {
        let mut bounds = create.operands(b);
        for (bound, offset) in bounds.iter_mut().zip(offsets) {
            let offset = ConstantOp::index(b, offset);
            *bound = SubIOp::build(b, *bound, offset).result(b);
        }
        return replace(b, op, |b, ty| CreateMaskOp::build(b, ty, &bounds));
    }
    let mut bounds = Indices::from_slice(mask.defined_by::<ConstantMaskOp>(b)?.mask_dim_sizes(b));
    bounds.iter_mut().zip(offsets).for_each(|(bound, offset)| *bound -= offset);
    replace(b, op, |b, ty| ConstantMaskOp::clamped(b, ty, &bounds))
}

/// Removes a `vector.mask` that holds no op, or whose mask is all true.
pub fn unmask(op: MaskOp, b: &mut Builder<'_>) -> Option<()> {
    let (mask, mut results) = (op.mask(b), op.mask_region(b).entry(b)?.last_op(b)?.operands(b));
    if let Some(masked) = op.masked_op(b) {
        uniform_mask_value(b, mask)?.then(|| b.move_op(masked, InsertPoint::before(op)))?;
    } else if let Some(passthru) = op.passthru(b) {
        let is_selectable = dims_of(passthru.ty(b)) == dims_of(mask.ty(b));
        results[0] = is_selectable.then(|| SelectOp::build(b, mask, results[0], passthru).result(b))?;
    }
    b.replace_op(op, &results);
    Some(())
}
