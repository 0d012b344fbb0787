//! Replacing an op by the one region that it is known to run.

use terrace_api::prelude::*;
use terrace_cf::BranchOp;

use super::replace_with_block;
use crate::{ExecuteRegionOp, IfOp, IndexSwitchOp, YieldOp};

/// Inlines an `execute_region` of one block.
pub fn inline_one_block(op: ExecuteRegionOp, b: &mut Builder<'_>) -> Option<()> {
    let block = op.body(b).only_block(b).filter(|_| !op.no_inline(b))?;
    block.last_op(b)?.is::<YieldOp>(b).then(|| replace_with_block(b, *op, block, &[]))
}

/// Inlines an `execute_region` into a region that may have several blocks.
pub fn inline_blocks(op: ExecuteRegionOp, b: &mut Builder<'_>) -> Option<()> {
    let (parent, region, body) = (op.parent_op(b)?, op.parent_region(b)?, op.body(b));
    let takes_blocks = parent.is::<ExecuteRegionOp>(b) || parent.implements::<dyn FunctionLike>(b);
    let (head, entry) = (op.parent_block(b), body.entry(b).filter(|_| takes_blocks && !op.no_inline(b))?);
    let tail = b.split_block(InsertPoint::before(op));
    b.at(InsertPoint::End(head), |b| BranchOp::build(b, &[], entry));
    let exits: Vec<YieldOp> = body.blocks(b).filter_map(|block| block.last_op(b)?.cast(b)).collect();
    for exit in exits {
        b.at(InsertPoint::before(exit), |b| {
            b.location = exit.location(b);
            BranchOp::build(b, &exit.values(b), tail)
        });
        b.erase_op(exit);
    }
    b.move_blocks(body, region, Some(tail));
    let results: Values = op.result_types(b).into_iter().map(|ty| b.add_argument(tail, ty)).collect();
    b.replace_op(op, &results);
    Some(())
}

/// Inlines the branch that a constant condition chooses.
pub fn inline_constant_if(op: IfOp, b: &mut Builder<'_>) -> Option<()> {
    match if b.constant_bool(op.condition(b))? { Some(op.then_block(b)) } else { op.else_block(b) } {
        Some(block) => replace_with_block(b, *op, block, &[]),
        None => b.erase_op(op),
    }
    Some(())
}

/// Inlines the case that a constant selector chooses.
pub fn inline_constant_case(op: IndexSwitchOp, b: &mut Builder<'_>) -> Option<()> {
    let block = op.region(b, op.region_for(b, b.constant_i64(op.selector(b))?)).entry(b)?;
    replace_with_block(b, *op, block, &[]);
    Some(())
}
