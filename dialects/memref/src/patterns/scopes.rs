//! `memref.alloca_scope`.

use terrace_api::prelude::*;

use crate::AllocaScopeOp;

fn is_scope(ir: &Ir, op: Op) -> bool {
    op.has(ir, Traits::AutomaticAllocationScope)
}

/// Whether `op` itself allocates on the stack, or `None` if its effects are unknown.
fn allocates_on_stack(ir: &Ir, op: Op) -> Option<bool> {
    Some(own_effects(ir, op)?.iter().any(|effect| effect.kind == EffectKind::AllocateOnStack))
}

/// Whether only the terminator comes between `op` and the end of its region.
fn ends_region(ir: &Ir, op: Op) -> bool {
    let is_terminator = |next: Op| next.next(ir).is_none() && next.might_have(ir, Traits::Terminator);
    op.next(ir).is_some_and(is_terminator)
        && op.parent_region(ir).is_some_and(|region| region.only_block(ir).is_some())
}

/// Dissolves a scope that has nothing to release, or that ends where the scope around it does.
pub fn inline_needless_scope(op: AllocaScopeOp, b: &mut Builder<'_>) -> Option<()> {
    let ends_with_parent = op.parent_op(b).is_some_and(|parent| is_scope(b, parent)) && ends_region(b, *op);
    let never_allocates = || {
        let mut own_ops = op.pre_order_where(b, |nested| nested == *op || !is_scope(b, nested));
        own_ops.all(|nested| allocates_on_stack(b, nested) == Some(false))
    };
    (ends_with_parent || never_allocates()).then_some(())?;
    let body = op.body(b).entry(b)?;
    let terminator = body.last_op(b)?;
    let results = terminator.operands(b);
    b.inline_block(body, InsertPoint::before(op), &[]);
    b.replace_op(op, &results);
    b.erase_op(terminator);
    Some(())
}

/// Moves allocations out to the enclosing scope, if nothing runs between the ends of the two.
pub fn hoist_allocations(op: AllocaScopeOp, b: &mut Builder<'_>) -> Option<()> {
    let mut outermost = *op;
    loop {
        let parent = outermost.parent_op(b).filter(|_| ends_region(b, outermost))?;
        if is_scope(b, parent) {
            break;
        }
        outermost = Some(parent).filter(|parent| !parent.has(b, Traits::IsolatedFromAbove))?;
    }
    (outermost != *op).then_some(())?;
    // Any other scope may be a parallel loop, whose iterations must not share a buffer.
    let nested = op.pre_order_where(b, |nested| nested.is::<AllocaScopeOp>(b) || !is_scope(b, nested));
    let can_move = |&nested: &Op| {
        allocates_on_stack(b, nested) == Some(true)
            && nested.region_count(b) == 0
            && !nested.iter_operands(b).any(|operand| operand.is_defined_inside(b, outermost))
    };
    let allocations: Vec<Op> = nested.filter(can_move).collect();
    for &allocation in &allocations {
        b.move_op(allocation, InsertPoint::before(outermost));
    }
    (!allocations.is_empty()).then_some(())
}
