//! `--convert-vector-to-scf`.

mod print;
mod transfer;

use terrace_api::prelude::*;
use terrace_arith::MulIOp;
use terrace_rewrite::{Pass, PassContext, PassOption, for_each_body, ops_in_body};
use terrace_vector::{Dim, PrintOp, TransferReadOp, TransferWriteOp, VectorScaleOp};

use crate::arithmetic::Arithmetic;

/// Takes vector transfers apart into contiguous rows or single elements, and prints vectors in loops.
#[derive(Clone, Debug)]
pub struct VectorToScf {
    target_rank: usize,
    lower_tensors: bool,
    full_unroll: bool,
    lower_scalable: bool,
}

impl Default for VectorToScf {
    fn default() -> Self {
        Self { target_rank: 1, lower_tensors: false, full_unroll: false, lower_scalable: false }
    }
}

impl Pass for VectorToScf {
    const NAME: &str = "convert-vector-to-scf";
    const DOC: &str = "Takes vector transfers apart into rows or elements, and prints vectors in loops";

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![
            PassOption::new(
                "full-unroll",
                "Accepted, but cannot change a result: rows are always unrolled",
                &mut self.full_unroll,
            ),
            PassOption::new(
                "target-rank",
                "Keeps contiguous transfers up to this rank",
                &mut self.target_rank,
            ),
            PassOption::new("lower-tensors", "Also lowers transfers on tensors", &mut self.lower_tensors),
            PassOption::new(
                "lower-scalable",
                "Accepted, but cannot change a result: scalable rows are always lowered",
                &mut self.lower_scalable,
            ),
        ]
    }

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        for_each_body(ir, op, |ir, root| self.lower_body(ir, root)).into_iter().collect()
    }
}

impl VectorToScf {
    fn lower_body(&self, ir: &mut Ir, root: Op) -> Result {
        let mut ops = ops_in_body(ir, root);
        ops.retain(|op| op.is::<TransferReadOp>(ir) || op.is::<TransferWriteOp>(ir) || op.is::<PrintOp>(ir));
        for op in ops {
            if let Some(op) = op.cast::<TransferReadOp>(ir) {
                transfer::lower(ir, op, Some(op.padding(ir)), self)?;
            } else if let Some(op) = op.cast::<TransferWriteOp>(ir) {
                transfer::lower(ir, op, None, self)?;
            } else if let Some(op) = op.cast::<PrintOp>(ir) {
                print::lower(&mut Builder::before(ir, op), op);
            }
        }
        Ok(())
    }
}

/// The number of elements along `dim`.
fn length(b: &mut Builder<'_>, dim: Dim) -> Value {
    let size = b.index(dim.size);
    if !dim.is_scalable {
        return size;
    }
    let scale = VectorScaleOp::build(b).res(b);
    b.binary(MulIOp::def(), size, scale)
}
