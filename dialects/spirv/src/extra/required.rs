//! The blocks that a selection or a loop has even if nothing leads to them.

use terrace_api::prelude::*;

use crate::{BranchOp, LoopOp, MergeOp, SelectionOp, UndefOp};

/// Leaves in `block` only a merge of undefined values, or a branch with such values to `target`.
fn reduce(b: &mut Builder<'_>, block: Block, target: Option<Block>) -> bool {
    let Some(terminator) = block.last_op(b) else { return false };
    let is_local = |value: Value| value.defining_op(b).is_some() && value.parent_block(b) == block;
    if terminator.successor_count(b) <= 1
        && terminator.iter_operands(b).all(is_local)
        && block.ops_without_terminator(b).all(|op| op.is::<UndefOp>(b))
    {
        return false;
    }
    let old: Vec<_> = block.ops(b).collect();
    let types = target.map_or_else(|| terminator.operand_types(b), |target| target.argument_types(b));
    b.at(InsertPoint::End(block), |b| {
        // Other unreachable blocks, which go next, may still use what this one defines.
        for value in old.iter().flat_map(|op| op.results(b)).collect::<Vec<_>>() {
            if value.users(b).any(|user| block.ancestor_of(b, user).is_none()) {
                let undefined = UndefOp::build(b, value.ty(b)).result(b);
                b.replace_uses(value, undefined);
            }
        }
        let values: Values = types.iter().map(|&ty| UndefOp::build(b, ty).result(b)).collect();
        match target {
            Some(target) => _ = BranchOp::build(b, &values, target),
            None => _ = MergeOp::build(b, &values),
        }
    });
    b.erase_ops(&old);
    true
}

impl RequiredBlocks for SelectionOp {
    fn is_required(&self, ir: &Ir, block: Block) -> bool {
        block.next(ir).is_none()
    }

    fn may_merge_blocks(&self, ir: &Ir) -> bool {
        self.body(ir).blocks(ir).skip(1).all(|block| block.successors(ir).count() <= 1)
    }

    fn reduce(&self, b: &mut Builder<'_>, block: Block) -> bool {
        reduce(b, block, None)
    }
}

impl RequiredBlocks for LoopOp {
    fn is_required(&self, ir: &Ir, block: Block) -> bool {
        block.next(ir).is_none_or(|next| next.next(ir).is_none())
    }

    fn reduce(&self, b: &mut Builder<'_>, block: Block) -> bool {
        let header = self.body(b).blocks(b).nth(1);
        reduce(b, block, header.filter(|_| block.next(b).is_some()))
    }
}
