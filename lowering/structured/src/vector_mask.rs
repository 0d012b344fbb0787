//! `--lower-vector-mask`.

use terrace_api::prelude::*;
use terrace_arith::AndIOp;
use terrace_rewrite::{Pass, PassContext, for_each_body, ops_in_body};
use terrace_vector::{GatherOp, MaskOp, TransferReadOp, TransferWriteOp};

use crate::arithmetic::Arithmetic;

/// Gives the mask of a `vector.mask` to the transfer or gather in it, as an operand.
#[derive(Clone, Debug, Default)]
pub struct LowerVectorMask;

impl Pass for LowerVectorMask {
    const NAME: &str = "lower-vector-mask";
    const DOC: &str = "Gives the mask of a vector.mask to the transfer or gather in it";

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        for_each_body(ir, op, |ir, root| {
            let holders: Vec<MaskOp> =
                ops_in_body(ir, root).into_iter().filter_map(|op| op.cast(ir)).collect();
            for holder in holders {
                lower(&mut Builder::before(ir, holder), holder);
            }
        });
        Ok(())
    }
}

fn lower(b: &mut Builder<'_>, holder: MaskOp) -> Option<()> {
    // A transfer pads with one scalar, so it cannot pass a vector through.
    let op = holder.masked_op(b).filter(|_| holder.passthru(b).is_none())?;
    let fields = [
        (TransferReadOp::def(), TransferReadOp::MASK),
        (TransferWriteOp::def(), TransferWriteOp::MASK),
        (GatherOp::def(), GatherOp::MASK),
    ];
    let (_, field) = fields.into_iter().find(|&(def, _)| def == op.def(b))?;
    let element =
        op.iter_operands(b).map(|operand| operand.ty(b)).find(|ty| !ty.is_vector())?.element_type()?;
    let outer = (!element.is_vector()).then(|| holder.mask(b))?;
    let mask = op.value_of(b, field).map_or(outer, |own| b.binary(AndIOp::def(), own, outer));
    b.move_op(op, InsertPoint::before(holder));
    b.set_values_of(op, field, &[mask]);
    b.replace_op_with(holder, op);
    Some(())
}
