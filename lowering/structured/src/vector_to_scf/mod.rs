//! `--convert-vector-to-scf`.

mod print;
mod transfer;

use terrace_api::prelude::*;
use terrace_arith::MulIOp;
use terrace_rewrite::{Pass, PassContext, PassOption, for_each_body, ops_in_body};
use terrace_scf::{ForOp, IfOp, YieldOp};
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
                "Has no effect, since rows are always unrolled",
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
                "Has no effect, since scalable rows are always lowered",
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

/// A loop from 0 to `count`. `body` gets the counter and the carried value, and gives the next one.
fn repeat(
    b: &mut Builder<'_>,
    count: Value,
    carried: Option<Value>,
    body: impl FnOnce(&mut Builder<'_>, Value, Option<Value>) -> Option<Value>,
) -> Option<Value> {
    let range = [b.index(0), count, b.index(1)];
    let op = ForOp::with_empty_body(b, range, carried.as_slice());
    let block = op.block(b);
    b.at(InsertPoint::End(block), |b| {
        let (counter, carried) = (block.argument(b, 0), block.iter_arguments(b).nth(1));
        let next = body(b, counter, carried);
        YieldOp::build(b, next.as_slice());
    });
    op.iter_results(b).next()
}

/// Runs `body` unless there is a `condition` and it is false. Gives its value, or else `otherwise`.
fn guard(
    b: &mut Builder<'_>,
    condition: Option<Value>,
    otherwise: Option<Value>,
    body: impl FnOnce(&mut Builder<'_>) -> Option<Value>,
) -> Option<Value> {
    let Some(condition) = condition else { return body(b) };
    let op = IfOp::build(b, &types_of(b, otherwise.as_slice()), condition);
    b.fill_block(op.then_region(b), &[], |b, _| {
        let value = body(b);
        YieldOp::build(b, value.as_slice());
    });
    let otherwise = otherwise?;
    b.fill_block(op.else_region(b), &[], |b, _| YieldOp::build(b, &[otherwise]));
    op.iter_results(b).next()
}
