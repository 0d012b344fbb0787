//! Replacing an op by the one region that it is known to run.

use terrace_api::prelude::*;
use terrace_cf::BranchOp;

use super::{LONG_RUN, replace_with_block};
use crate::{ExecuteRegionOp, IfOp, IndexSwitchOp, YieldOp};

/// Inlines an `execute_region` of one block.
pub fn inline_one_block(op: ExecuteRegionOp, b: &mut Builder<'_>) -> Option<()> {
    let block = op.body(b).only_block(b).filter(|_| !op.no_inline(b))?;
    block.last_op(b)?.is::<YieldOp>(b).then(|| replace_with_block(b, *op, block, &[]))
}

/// Inlines an `execute_region` into a region that may have several blocks.
pub fn inline_blocks(op: ExecuteRegionOp, b: &mut Builder<'_>) -> Option<()> {
    let (parent, region) = (op.parent_op(b).filter(|_| !op.no_inline(b))?, op.parent_region(b)?);
    (parent.is::<ExecuteRegionOp>(b) || parent.implements::<dyn FunctionLike>(b)).then_some(())?;
    let later =
        std::iter::successors(op.next(b), |op| op.next(b)).filter_map(|op| op.cast::<ExecuteRegionOp>(b));
    let later: Vec<_> = later.filter(|op| !op.no_inline(b) && op.body(b).only_block(b).is_none()).collect();
    if later.len() >= LONG_RUN {
        later.into_iter().rev().for_each(|op| splice_blocks(b, op, region));
    }
    splice_blocks(b, op, region);
    Some(())
}

/// Splits the block of `op`, which lies in `region`, and puts the blocks of `op` between the halves.
fn splice_blocks(b: &mut Builder<'_>, op: ExecuteRegionOp, region: Region) {
    let (head, body) = (op.parent_block(b), op.body(b));
    let Some(entry) = body.entry(b) else { return };
    b.location = op.location(b);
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
