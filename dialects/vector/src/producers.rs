//! What can be told about a vector from the ops that produce it.

use terrace_api::prelude::*;
use terrace_arith::MulIOp;

use crate::positions::Window;
use crate::*;

/// How far back a rewrite looks along a chain of updates, which in a graph region may have no start.
pub(crate) const MAX_CHAIN: usize = 1 << 12;

/// The op that produces `value` if it is a `T`, then the one that produces what that updates, and so on.
pub(crate) fn updates<'a, T: OpKind + 'a>(
    ir: &'a Ir,
    value: Value,
    updated: fn(T, &Ir) -> Value,
) -> impl Iterator<Item = T> + 'a {
    std::iter::successors(value.defined_by(ir), move |&op| updated(op, ir).defined_by(ir)).take(MAX_CHAIN)
}

/// The scalar or vector that `value` is a broadcast of.
pub(crate) fn broadcast_source(ir: &Ir, value: Value) -> Option<Value> {
    Some(value.defined_by::<BroadcastOp>(ir)?.source(ir))
}

/// The vector that `value` is a shape cast of.
pub(crate) fn shape_cast_source(ir: &Ir, value: Value) -> Option<Value> {
    Some(value.defined_by::<ShapeCastOp>(ir)?.source(ir))
}

/// [`broadcast_source`], or the source of a shape cast that only adds leading dimensions.
pub(crate) fn repeated_source(ir: &Ir, value: Value) -> Option<Value> {
    let only_adds = |source: &Value| dims_of(value.ty(ir)).ends_with(&dims_of(source.ty(ir)));
    broadcast_source(ir, value).or_else(|| shape_cast_source(ir, value).filter(only_adds))
}

/// The scalar that `value` is a broadcast of.
pub(crate) fn splat_source(ir: &Ir, value: Value) -> Option<Value> {
    broadcast_source(ir, value).filter(|source| !source.ty(ir).is_vector())
}

/// The scalar that both vectors are broadcasts of.
pub(crate) fn common_splat_source(ir: &Ir, first: Value, second: Value) -> Option<Value> {
    splat_source(ir, first).filter(|&scalar| splat_source(ir, second) == Some(scalar))
}

/// The latest slice inserted into `vector` that touches `window`, and where the window lies within it.
///
/// `None` if the window does not lie wholly in that slice.
pub(crate) fn inserted_around(
    ir: &Ir,
    vector: Value,
    window: &Window,
) -> Option<(Value, positions::Indices)> {
    let (value, inserted) = updates(ir, vector, InsertStridedSliceOp::dest)
        .map(|insert| (insert.value_to_store(ir), insert.offsets(ir)))
        .map(|(value, offsets)| (value, Window::new(vector.ty(ir), offsets, value.ty(ir))))
        .find(|(_, inserted)| !inserted.is_apart_from(window))?;
    Some((value, window.offsets_within(&inserted)?))
}

/// The value of every element of `mask`, if they are known to be all the same.
pub fn uniform_mask_value(ir: &Ir, mask: Value) -> Option<bool> {
    if let Some(op) = mask.defined_by::<ConstantMaskOp>(ir) {
        op.uniform_value(ir)
    } else if let Some(op) = mask.defined_by::<CreateMaskOp>(ir) {
        op.iter_operands(ir)
            .any(|bound| ir.constant_i64(bound).is_some_and(|bound| bound <= 0))
            .then_some(false)
    } else {
        ir.constant_bool(mask)
    }
}

/// The constant `n` if `value` is `n * vscale`.
pub fn vscale_multiple(ir: &Ir, value: Value) -> Option<i64> {
    let is_vscale = |value: Value| value.defined_by::<VectorScaleOp>(ir).is_some();
    if is_vscale(value) {
        return Some(1);
    }
    let product = value.defined_by::<MulIOp>(ir)?;
    let (lhs, rhs) = (product.lhs(ir), product.rhs(ir));
    [(lhs, rhs), (rhs, lhs)]
        .into_iter()
        .find_map(|(scale, factor)| ir.constant_i64(factor).filter(|_| is_vscale(scale)))
}
