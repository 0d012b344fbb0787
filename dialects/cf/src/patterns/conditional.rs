//! Canonicalizations of `cf.cond_br`.

use terrace_api::prelude::*;
use terrace_arith::{ConstantOp, SelectOp};
use terrace_ub::UnreachableOp;

use super::edge::{Edge, only_way_in};
use crate::CondBranchOp;

fn take(op: CondBranchOp, b: &mut Builder<'_>, outcome: bool) -> Option<()> {
    Edge::of(b, op, usize::from(!outcome)).take(b, op);
    Some(())
}

/// Jumps to the successor that a constant condition chooses.
pub fn take_constant_branch(op: CondBranchOp, b: &mut Builder<'_>) -> Option<()> {
    take(op, b, b.constant_bool(op.condition(b))?)
}

/// Branches straight to where the successors jump.
pub fn skip_forwarders(op: CondBranchOp, b: &mut Builder<'_>) -> Option<()> {
    let (mut yes, mut no) = (Edge::of(b, op, 0), Edge::of(b, op, 1));
    (yes.skip_forwarder(b) | no.skip_forwarder(b)).then_some(())?;
    let new = CondBranchOp::build(b, op.condition(b), &yes.values, &no.values, yes.block, no.block);
    b.set_attr_of(new, CondBranchOp::BRANCH_WEIGHTS, op.attr_of(b, CondBranchOp::BRANCH_WEIGHTS));
    b.erase_op(op);
    Some(())
}

/// Jumps if both successors are one block. Values that differ are selected, if that lets the blocks merge.
pub fn join_same_successors(op: CondBranchOp, b: &mut Builder<'_>) -> Option<()> {
    (op.true_destination(b) == op.false_destination(b)).then_some(())?;
    let (mut edge, others) = (Edge::of(b, op, 0), op.false_arguments(b));
    (edge.values == others || edge.block.uses(b).all(|way_in| way_in.op == *op)).then_some(())?;
    for (value, other) in edge.values.iter_mut().zip(others).filter(|(value, other)| *value != other) {
        *value = SelectOp::build(b, op.condition(b), *value, other).result(b);
    }
    edge.take(b, op);
    Some(())
}

/// Goes the way that the only predecessor went on the same condition.
pub fn repeat_predecessor_choice(op: CondBranchOp, b: &mut Builder<'_>) -> Option<()> {
    let (earlier, index) = only_way_in::<CondBranchOp>(b, *op)?;
    (earlier.condition(b) == op.condition(b)).then_some(())?;
    take(op, b, index == 0)
}

/// Makes the condition a constant in each successor that has no other predecessor.
pub fn propagate_condition(op: CondBranchOp, b: &mut Builder<'_>) -> Option<()> {
    let (condition, mut changed) = (op.condition(b), false);
    for (block, outcome) in [(op.true_destination(b), true), (op.false_destination(b), false)] {
        if block.single_predecessor(b).is_none() {
            continue;
        }
        let uses = condition.uses_among(b, block.ops(b), |user| user.parent_block(b) == block);
        if !uses.is_empty() && block != op.parent_block(b) {
            let constant = ConstantOp::bool(b, outcome);
            uses.into_iter().for_each(|one| b.set_operand(one.op, one.index, constant));
            changed = true;
        }
    }
    changed.then_some(())
}

/// Jumps to one successor if the other is never reached.
pub fn avoid_unreachable(op: CondBranchOp, b: &mut Builder<'_>) -> Option<()> {
    let is_unreachable = |block: Block| block.only_op(b).is_some_and(|only| only.is::<UnreachableOp>(b));
    let avoided = op.successors(b).position(is_unreachable)?;
    take(op, b, avoided == 1)
}
