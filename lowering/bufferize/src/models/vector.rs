use terrace_api::prelude::*;
use terrace_vector::{GatherOp, MaskOp, ScatterOp, TransferReadOp, TransferWriteOp, YieldOp};

use super::attach_to;
use crate::{Access, Bufferizable, Environment, Placement, Rewriter, Runs};

pub fn attach() {
    attach_to!(GatherOp, MaskOp, ScatterOp, TransferReadOp, TransferWriteOp, YieldOp);
}

impl Bufferizable for TransferReadOp {}

impl Bufferizable for GatherOp {}

/// Whether the op is certain to replace every element.
fn overwrites_all(ir: &Ir, op: TransferWriteOp) -> bool {
    let is_masked = op.mask(ir).is_some() || op.parent_op(ir).is_some_and(|parent| parent.is::<MaskOp>(ir));
    !is_masked
        && op.permutation_map(ir).is_identity()
        && op.base(ir).ty(ir).shape() == op.value_to_store(ir).ty(ir).shape()
        && op.indices(ir).into_iter().all(|index| ir.is_zero(index))
}

impl Bufferizable for TransferWriteOp {
    fn access(&self, ir: &Ir, _: &Environment<'_>, _: usize) -> Access {
        Access { reads: !overwrites_all(ir, *self), ..Access::update(self.iter_results(ir)) }
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        rewriter.drop_results(b, **self);
        Ok(())
    }
}

impl Bufferizable for ScatterOp {
    fn access(&self, ir: &Ir, _: &Environment<'_>, _: usize) -> Access {
        Access::update(self.iter_results(ir))
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        rewriter.drop_results(b, **self);
        Ok(())
    }
}

impl Bufferizable for MaskOp {
    fn regions_run(&self) -> Runs {
        Runs::Once
    }

    fn has_closed_region(&self) -> bool {
        true
    }
}

impl Bufferizable for YieldOp {
    fn is_supported(&self, ir: &Ir) -> bool {
        self.parent_op(ir).is_some_and(|parent| parent.is::<MaskOp>(ir))
    }

    fn access(&self, ir: &Ir, _: &Environment<'_>, index: usize) -> Access {
        // A copy would have to come between the masked op and this one.
        Access {
            placement: Placement::Fixed,
            ..Access::forward(self.parent_op(ir).map(|mask| mask.result(ir, index)))
        }
    }

    /// Drops the tensor results of the mask, as the masked op has dropped its own.
    fn rewrite(&self, b: &mut Builder<'_>, _: &mut Rewriter<'_>) -> Result {
        let Some(mask) = self.parent_op(b) else { return Ok(()) };
        let mut kept = Values::new();
        for (result, value) in mask.results(b).into_iter().zip(self.operands(b)) {
            if result.ty(b).is_tensor() { b.replace_uses(result, value) } else { kept.push(value) }
        }
        b.set_operands(*self, &kept);
        crate::rewriter::without_tensor_results(b, mask);
        Ok(())
    }
}
