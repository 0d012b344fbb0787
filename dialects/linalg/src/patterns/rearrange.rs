//! Chains of `linalg.transpose` and `linalg.broadcast`.

use terrace_api::prelude::*;
use terrace_tensor::{Container, EmptyOp, Tensors};

use super::producer;
use crate::{BroadcastOp, Sizes, TransposeOp};

pub fn transpose_of_transpose(op: TransposeOp, b: &mut Builder<'_>) -> Option<()> {
    let inner = producer::<TransposeOp>(b, op.input(b))?;
    let source_of = |&dimension: &i64| inner.permutation(b).get(dimension as usize).copied();
    let permutation: Sizes = op.permutation(b).iter().map(source_of).collect::<Option<_>>()?;
    let new = TransposeOp::of(b, inner.input(b), op.init(b), &permutation);
    b.replace_op_with(op, new);
    Some(())
}

/// Transposes first, while there are fewer elements.
pub fn transpose_of_broadcast(op: TransposeOp, b: &mut Builder<'_>) -> Option<()> {
    let inner = producer::<BroadcastOp>(b, op.input(b)).filter(|_| op.input(b).has_one_use(b))?;
    let (input, kept, outer) = (inner.input(b), inner.input_map(b), op.permutation(b));
    let input_dimension =
        |&dimension: &i64| Some(kept.result_position(AffineExpr::dim(dimension as u32))? as i64);
    let permutation: Sizes = outer.iter().filter_map(input_dimension).collect();
    let moved_to = |added: &i64| Some(outer.iter().position(|dimension| dimension == added)? as i64);
    let added: Sizes = inner.dimensions(b).iter().map(moved_to).collect::<Option<_>>()?;

    let sizes = Tensors::mixed_sizes(b, input);
    let sizes: MixedValues = permutation.iter().map(|&dimension| sizes[dimension as usize]).collect();
    let init = EmptyOp::of_sizes(b, &sizes, input.ty(b).element_or_self(), None).result(b);
    let transposed = TransposeOp::of(b, input, init, &permutation).result(b, 0);
    let new = BroadcastOp::of(b, transposed, op.init(b), &added);
    b.replace_op_with(op, new);
    Some(())
}

pub fn broadcast_of_broadcast(op: BroadcastOp, b: &mut Builder<'_>) -> Option<()> {
    let inner = producer::<BroadcastOp>(b, op.input(b))?;
    let kept = op.input_map(b).dim_positions()?;
    let moved_to = |&added: &i64| kept.get(added as usize).copied().map(i64::from);
    let mut added: Sizes = inner.dimensions(b).iter().map(moved_to).collect::<Option<_>>()?;
    added.extend_from_slice(op.dimensions(b));
    added.sort_unstable();
    let new = BroadcastOp::of(b, inner.input(b), op.init(b), &added);
    b.replace_op_with(op, new);
    Some(())
}
