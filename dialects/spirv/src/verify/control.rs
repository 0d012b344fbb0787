//! Branches, calls, returns and the blocks of structured control flow.

use terrace_api::prelude::*;

use super::{enclosing_function, expect_type, expect_types, symbol_of_kind};
use crate::enums::StorageClass;
use crate::*;

pub fn weights(op: BranchConditionalOp, ir: &Ir) -> Result {
    let Some(mut weights) = op.branch_weights(ir) else { return Ok(()) };
    ensure!(weights.len() == 2, "needs 2 branch weights, not {}", weights.len());
    ensure!(weights.any(|weight| weight != 0), "at least one branch weight must not be 0");
    Ok(())
}

pub fn switch(op: SwitchOp, ir: &Ir) -> Result {
    let literals = op.literals(ir).and_then(Attr::as_elements);
    let (cases, targets) = (literals.map_or(0, Elements::len), op.successor_count(ir) - 1);
    ensure!(cases == targets, "has {cases} literals but {targets} targets");
    let lists = op.target_operands(ir).len();
    ensure!(lists == targets, "has {lists} lists of operands but {targets} targets");
    literals
        .map_or(Ok(()), |literals| expect_type("a literal", literals.element_type(), op.selector(ir).ty(ir)))
}

/// Checks the merge block of a selection or loop, and gives the blocks before it, unless the region is empty.
fn blocks_before_merge(op: Op, ir: &Ir) -> Result<Option<SmallVec<[Block; 8]>>> {
    let mut blocks: SmallVec<[Block; 8]> = op.region(ir, 0).blocks(ir).collect();
    let Some(last) = blocks.pop() else {
        ensure!(op.result_count(ir) == 0, "has no blocks, so it cannot have results");
        return Ok(None);
    };
    let Some(merge) = last.only_op(ir).filter(|only| only.is::<MergeOp>(ir)) else {
        bail!("its last block must hold spirv.mlir.merge and nothing else");
    };
    let merges = |block: &Block| block.last_op(ir).is_some_and(|last| last.is::<MergeOp>(ir));
    ensure!(!blocks.iter().any(merges), "only its last block can end with spirv.mlir.merge");
    ensure!(!blocks.is_empty(), "needs a block before its merge block");
    expect_types("merged value", &merge.operand_types(ir), &op.result_types(ir))?;
    Ok(Some(blocks))
}

pub fn selection(op: Op, ir: &Ir) -> Result {
    blocks_before_merge(op, ir).map(drop)
}

pub fn repetition(op: Op, ir: &Ir) -> Result {
    let Some(blocks) = blocks_before_merge(op, ir)? else { return Ok(()) };
    let [entry, header, ref rest @ ..] = blocks[..] else {
        bail!("needs a header block after its entry block")
    };
    let enters = entry
        .only_op(ir)
        .and_then(|only| only.cast::<BranchOp>(ir))
        .is_some_and(|it| it.target(ir) == header);
    ensure!(enters, "its entry block must hold a spirv.Branch to the second block, and nothing else");
    let [body @ .., continuation] = rest else { bail!("needs a continue block before its merge block") };
    let repeats = |block: &Block| block.successors(ir).any(|successor| successor == header);
    ensure!(
        repeats(continuation),
        "its last block but one is the continue block, and must branch to the header"
    );
    ensure!(
        !body.iter().any(repeats),
        "only its entry block and its continue block can branch to the header"
    );
    Ok(())
}

pub fn call(op: FunctionCallOp, ir: &Ir) -> Result {
    let callee: FuncOp = symbol_of_kind(*op, ir, op.callee(ir), FuncOp::def())?;
    let (inputs, results) = callee.callable_types(ir);
    expect_types("argument", &op.operand_types(ir), inputs)?;
    expect_types("result", &op.result_types(ir), results)
}

pub fn returned(op: Op, ir: &Ir) -> Result {
    let function = enclosing_function(op, ir).and_then(|function| function.cast::<FuncOp>(ir));
    function
        .map_or(Ok(()), |it| expect_types("returned value", &op.operand_types(ir), it.callable_types(ir).1))
}

pub fn unreachable(op: Op, ir: &Ir) -> Result {
    let follows_construct = op.previous(ir).is_some_and(|it| is_construct(it, ir));
    ensure!(
        follows_construct || !op.parent_block(ir).is_entry(ir),
        "cannot end an entry block, which always runs"
    );
    Ok(())
}

pub fn mesh_tasks(op: EXTEmitMeshTasksOp, ir: &Ir) -> Result {
    let class =
        op.payload(ir).and_then(|payload| PointerType::cast(payload.ty(ir))).map(PointerType::storage_class);
    let wanted = StorageClass::TaskPayloadWorkgroupEXT;
    ensure!(class.is_none_or(|class| class == wanted), "the payload must be in the storage class {wanted}");
    Ok(())
}
