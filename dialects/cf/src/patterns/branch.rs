//! Canonicalizations of `cf.br`.

use terrace_api::prelude::*;

use super::edge::{Edge, only_way_in};
use crate::BranchOp;

/// With fewer ops than this, and fewer uses of each argument, a block is cheap to move.
const SMALL_BLOCK: usize = 64;

/// Joins a block with a successor that has no other predecessor.
pub fn merge_only_successor(op: BranchOp, b: &mut Builder<'_>) -> Option<()> {
    let (block, successor) = (op.parent_block(b), op.destination(b));
    successor.single_predecessor(b).filter(|_| successor != block)?;
    let values = op.arguments(b);
    // Only an unreachable cycle passes a block its own arguments from its one predecessor.
    if values.iter().any(|value| value.argument_of(b) == Some(successor)) {
        return None;
    }
    // Up a chain, each merge would hand the same uses on again. They can wait for the merge before this one.
    let is_much_used = |argument: Value| argument.uses(b).nth(SMALL_BLOCK).is_some();
    if only_way_in::<BranchOp>(b, *op).is_some() && successor.iter_arguments(b).any(is_much_used) {
        return None;
    }
    b.erase_op(op);
    if is_cheaper_to_move(b, block, successor) {
        merge_into_successor(b, block, successor, &values);
    } else {
        b.inline_block(successor, InsertPoint::End(block), &values);
    }
    Some(())
}

/// Moving the smaller of two blocks keeps the merging of a long chain fast, from whichever end it starts.
fn is_cheaper_to_move(ir: &Ir, block: Block, successor: Block) -> bool {
    let mut moved = block.ops(ir).map(drop).chain(block.uses(ir).map(drop));
    !block.is_entry(ir) && successor.ops(ir).skip(SMALL_BLOCK).any(|_| moved.next().is_none())
}

/// Makes `successor` take the place, the arguments and the ops of `block`.
fn merge_into_successor(b: &mut Builder<'_>, block: Block, successor: Block, values: &[Value]) {
    for (argument, &value) in successor.arguments(b).into_iter().zip(values) {
        b.replace_uses(argument, value);
    }
    b.erase_arguments(successor, |_| true);
    for argument in block.arguments(b) {
        b.location = argument.location(b);
        b.add_argument(successor, argument.ty(b));
    }
    b.replace_block_uses(block, successor);
    if let Some(region) = block.parent_region(b) {
        b.move_block(successor, region, Some(block));
    }
    b.inline_block(block, InsertPoint::start(b, successor), &successor.arguments(b));
}

/// Jumps straight to where the successor jumps.
pub fn skip_forwarder(op: BranchOp, b: &mut Builder<'_>) -> Option<()> {
    let mut edge = Edge::of(b, op, 0);
    (edge.block != op.parent_block(b) && edge.skip_forwarder(b)).then(|| edge.take(b, op))
}
