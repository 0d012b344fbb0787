use terrace_api::prelude::*;

use super::expect_type;
use crate::*;

/// Checks that there is a bound for each dimension of `mask`, or one if it has none.
fn bound_count(mask: Type, count: usize) -> Result {
    let wanted = sizes_of(mask).len().max(1);
    ensure!(count == wanted, "needs {wanted} bounds for {mask}, but has {count}");
    Ok(())
}

pub fn constant_mask(op: ConstantMaskOp, ir: &Ir) -> Result {
    let (mask, bounds) = (op.result(ir).ty(ir), op.mask_dim_sizes(ir));
    bound_count(mask, bounds.len())?;
    for (&bound, Dim { size, is_scalable }) in bounds.iter().zip(dims_of(mask).into_iter().chain([Dim::UNIT]))
    {
        ensure!((0..=size).contains(&bound), "bound {bound} must be from 0 to {size}");
        ensure!(
            !is_scalable || bound == 0 || bound == size,
            "bound {bound} is scalable, so it must be 0 or {size}"
        );
    }
    ensure!(!bounds.contains(&0) || bounds.iter().all(|&bound| bound == 0), "if one bound is 0, all must be");
    Ok(())
}

pub fn create_mask(op: CreateMaskOp, ir: &Ir) -> Result {
    bound_count(op.result(ir).ty(ir), op.operand_count(ir))
}

pub fn mask(op: MaskOp, ir: &Ir) -> Result {
    let region = op.mask_region(ir);
    ensure!(region.ops(ir).nth(2).is_none(), "can mask only one op");
    let Some(end) = region.ops(ir).last().filter(|end| end.is::<YieldOp>(ir)) else {
        bail!("its region must end with vector.yield")
    };
    ensure!(
        end.operand_types(ir) == op.result_types(ir),
        "its results must have the types that its region yields"
    );
    if let Some(passthru) = op.passthru(ir) {
        ensure!(op.result_count(ir) == 1, "has a passthru, so it needs exactly one result");
        expect_type(ir, "the passthru", passthru, op.as_op().result(ir, 0).ty(ir))?;
    }
    let Some(masked) = op.masked_op(ir) else { return Ok(()) };
    let Some(maskable) = masked.interface::<dyn Maskable>(ir) else {
        bail!("cannot mask {}", masked.name(ir))
    };
    ensure!(
        end.iter_operands(ir).eq(masked.iter_results(ir)),
        "must yield the results of the op that it masks"
    );
    let vectors = masked.iter_results(ir).filter(|result| result.ty(ir).is_vector());
    ensure!(vectors.count() <= 1, "cannot mask an op that gives several vectors");
    ensure!(op.passthru(ir).is_none() || maskable.takes_passthru(), "{} takes no passthru", masked.name(ir));
    expect_type(ir, "the mask", op.mask(ir), maskable.mask_type(ir))
}
