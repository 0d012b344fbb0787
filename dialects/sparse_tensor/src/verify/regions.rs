//! The ops that say in regions what to do with stored and absent entries.

use terrace_api::prelude::*;

use crate::{BinaryOp, ReduceOp, SelectOp, UnaryOp, YieldOp};

/// Checks the types that a region takes and yields, unless it is empty.
pub(super) fn signature(ir: &Ir, name: &str, region: Region, inputs: &[Type], outputs: &[Type]) -> Result {
    let Some(block) = region.entry(ir) else { return Ok(()) };
    same_types(name, "take", &block.argument_types(ir), inputs)?;
    let Some(exit) = block.last_op(ir).filter(|exit| exit.is::<YieldOp>(ir)) else {
        bail!("the {name} region must end with sparse_tensor.yield");
    };
    same_types(name, "yield", &exit.operand_types(ir), outputs)
}

fn same_types(name: &str, verb: &str, found: &[Type], wanted: &[Type]) -> Result {
    let list = |types: &[Type]| types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ");
    ensure!(
        found == wanted,
        "the {name} region must {verb} ({}), but {verb}s ({})",
        list(wanted),
        list(found)
    );
    Ok(())
}

pub fn binary(op: BinaryOp, ir: &Ir) -> Result {
    let [x, y, result] = [op.x(ir), op.y(ir), op.result(ir)].map(|value| value.ty(ir));
    signature(ir, "overlap", op.overlap(ir), &[x, y], &[result])?;
    let sides =
        [("left", op.left(ir), op.left_identity(ir), x), ("right", op.right(ir), op.right_identity(ir), y)];
    for (name, region, is_identity, input) in sides {
        signature(ir, name, region, &[input], &[result])?;
        if is_identity {
            ensure!(region.is_empty(ir), "the {name} side cannot be both 'identity' and a region");
            ensure!(
                input == result,
                "the {name} side is 'identity', so it gives {input}, but the result is {result}"
            );
        }
    }
    Ok(())
}

pub fn unary(op: UnaryOp, ir: &Ir) -> Result {
    let result = [op.result(ir).ty(ir)];
    signature(ir, "present", op.present(ir), &[op.x(ir).ty(ir)], &result)?;
    signature(ir, "absent", op.absent(ir), &[], &result)?;
    let Some(block) = op.absent(ir).entry(ir) else { return Ok(()) };
    for value in block.last_op(ir).into_iter().flat_map(|exit| exit.iter_operands(ir)) {
        let is_local = [block, op.parent_block(ir)].contains(&value.parent_block(ir));
        ensure!(
            !is_local || value.defined_by::<terrace_arith::ConstantOp>(ir).is_some(),
            "the absent region must yield one value for all entries: a constant, or one from outside the kernel"
        );
    }
    Ok(())
}

pub fn reduce(op: ReduceOp, ir: &Ir) -> Result {
    let ty = op.x(ir).ty(ir);
    signature(ir, "reducing", op.body(ir), &[ty, ty], &[ty])
}

pub fn select(op: SelectOp, ir: &Ir) -> Result {
    signature(ir, "selecting", op.body(ir), &[op.x(ir).ty(ir)], &[Type::I1])
}
