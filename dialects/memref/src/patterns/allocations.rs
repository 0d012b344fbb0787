//! Allocations and copies.

use terrace_api::prelude::*;
use terrace_shaped::{shape_of, with_constant_sizes};

use crate::{AllocLikeOp, Container, CopyOp, DeallocOp, MemRefs, StoreOp};

/// Moves constant sizes into the type. The attributes stay, since they may say who frees the buffer.
pub fn allocate_static_sizes(op: AllocLikeOp, b: &mut Builder<'_>) -> Option<()> {
    let mut spec = with_constant_sizes(b, *op, AllocLikeOp::DYNAMIC_SIZES)?;
    spec.discardable = op.discardable_dictionary(b);
    let allocation = b.create(&spec);
    MemRefs::replace_with_cast(b, op, allocation)
}

/// Erases a buffer that is only written and freed, with the ops that do so.
pub fn erase_unread_buffer(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let buffer = op.result(b, 0);
    let is_blind = |user: Op| {
        user.is::<DeallocOp>(b) || user.cast::<StoreOp>(b).is_some_and(|store| store.value(b) != buffer)
    };
    buffer.users(b).all(is_blind).then_some(())?;
    for user in buffer.users(b).collect::<Vec<_>>() {
        b.erase_op(user);
    }
    b.erase_op(op);
    Some(())
}

/// Erases a copy of no elements, or of a memref onto itself.
pub fn erase_idle_copy(op: CopyOp, b: &mut Builder<'_>) -> Option<()> {
    let is_idle =
        op.source(b) == op.target(b) || op.iter_operands(b).any(|memref| shape_of(b, memref).contains(&0));
    is_idle.then(|| b.erase_op(op))
}
