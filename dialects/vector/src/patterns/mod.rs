//! Canonicalizations.

pub mod compute;
pub mod elements;
pub mod masks;
pub mod memory;
pub mod reshape;
pub mod slices;

use terrace_api::prelude::*;

use crate::{BroadcastOp, ShapeCastOp};

/// Replaces `op` by the op that `build` makes, given the type of its result.
fn replace<T: Into<Op>>(
    b: &mut Builder<'_>,
    op: impl Into<Op>,
    build: impl FnOnce(&mut Builder<'_>, Type) -> T,
) -> Option<()> {
    let op = op.into();
    let new = build(b, op.result(b, 0).ty(b));
    b.replace_op_with(op, new);
    Some(())
}

fn replace_by_value(b: &mut Builder<'_>, op: impl Into<Op>, value: Value) -> Option<()> {
    let op = op.into();
    // In a graph region, an op can be its own operand.
    (value.defining_op(b) != Some(op)).then(|| b.replace_op(op, &[value]))
}

fn replace_by_broadcast(b: &mut Builder<'_>, op: impl Into<Op>, source: Value) -> Option<()> {
    replace(b, op, |b, ty| BroadcastOp::build(b, ty, source))
}

fn replace_by_shape_cast(b: &mut Builder<'_>, op: impl Into<Op>, source: Value) -> Option<()> {
    replace(b, op, |b, ty| ShapeCastOp::build(b, ty, source))
}

fn replace_by_constant(b: &mut Builder<'_>, op: impl Into<Op>, value: Attr) -> Option<()> {
    replace(b, op, |b, _| terrace_arith::ConstantOp::build(b, value))
}
