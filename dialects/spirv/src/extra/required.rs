//! The blocks that a selection or a loop has even if nothing leads to them.

use terrace_api::prelude::*;

use crate::{BranchOp, LoopOp, MergeOp, SelectionOp, UndefOp};

/// Leaves in `block` only a merge, or a branch to `target`. What that passes is undefined, before the `construct`.
fn reduce(b: &mut Builder<'_>, construct: Op, block: Block, target: Option<Block>) -> bool {
    let Some(terminator) = block.last_op(b) else { return false };
    let is_least = block.only_op(b).is_some()
        && terminator.successor_count(b) <= 1
        && !terminator.iter_operands(b).any(|value| value.is_defined_inside(b, construct));
    if is_least {
        return false;
    }
    let undefined =
        |b: &mut Builder<'_>, ty| b.at(InsertPoint::Before(construct), |b| UndefOp::build(b, ty).result(b));
    let old: Vec<_> = block.ops(b).collect();
    // Other unreachable blocks, which go next, may still use what this one defines.
    for value in old.iter().flat_map(|op| op.results(b)).collect::<Vec<_>>() {
        if value.users(b).any(|user| block.ancestor_of(b, user).is_none()) {
            let replacement = undefined(b, value.ty(b));
            b.replace_uses(value, replacement);
        }
    }
    let types = target.map_or_else(|| terminator.operand_types(b), |target| target.argument_types(b));
    let values: Values = types.into_iter().map(|ty| undefined(b, ty)).collect();
    b.at(InsertPoint::End(block), |b| match target {
        Some(target) => _ = BranchOp::build(b, &values, target),
        None => _ = MergeOp::build(b, &values),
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
        reduce(b, **self, block, None)
    }
}

impl RequiredBlocks for LoopOp {
    fn is_required(&self, ir: &Ir, block: Block) -> bool {
        block.next(ir).is_none_or(|next| next.next(ir).is_none())
    }

    fn reduce(&self, b: &mut Builder<'_>, block: Block) -> bool {
        let header = self.body(b).blocks(b).nth(1);
        reduce(b, **self, block, header.filter(|_| block.next(b).is_some()))
    }
}
