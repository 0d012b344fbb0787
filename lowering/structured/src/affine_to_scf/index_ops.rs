//! `--affine-expand-index-ops`.

use terrace_affine::{
    ApplyOp, DelinearizeIndexOp, LinearizeIndexOp, MaxOp, MinOp, YieldOp, is_top_level, is_valid_symbol,
};
use terrace_api::prelude::*;
use terrace_rewrite::{Greedy, Pass, PassContext};

use super::digits;

/// How many uses are looked at to show that no affine op needs a dimension.
const EFFORT: usize = 1024;

/// Turns `affine.linearize_index` and `affine.delinearize_index` into arith ops.
#[derive(Clone, Debug, Default)]
pub struct ExpandIndexOps;

impl Pass for ExpandIndexOps {
    const NAME: &str = "affine-expand-index-ops";
    const DOC: &str = "Turns affine.linearize_index and affine.delinearize_index into arith ops";

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        let patterns = crate::folds()
            .with(|op: DelinearizeIndexOp, b: &mut Builder<'_>| {
                (!must_stay(b, *op)).then_some(())?;
                let digits = digits::delinearize(op, b);
                b.replace_op(op, &digits);
                Some(())
            })
            .with(|op: LinearizeIndexOp, b: &mut Builder<'_>| {
                (!must_stay(b, *op)).then_some(())?;
                let index = digits::linearize(op, b);
                b.replace_op(op, &[index]);
                Some(())
            });
        Greedy::default().apply(ir, op, &patterns);
        Ok(())
    }
}

/// Whether an affine op may need a result of `op` as a dimension, which the result of arith ops cannot be.
fn must_stay(ir: &Ir, op: Op) -> bool {
    let users = |op: Op| {
        let results = op.iter_results(ir);
        results.flat_map(|result| result.users(ir)).filter(|user| user.def(ir).dialect == "affine")
    };
    let mut pending: Vec<_> = users(op).collect();
    // Sums and products of symbols are symbols, but a remainder needs a comparison, which is none.
    let is_symbolic = || {
        op.is::<LinearizeIndexOp>(ir) && op.iter_operands(ir).all(|operand| is_valid_symbol(ir, operand, op))
    };
    if pending.is_empty() || op.iter_results(ir).all(|result| is_top_level(ir, result)) || is_symbolic() {
        return false;
    }
    let passes_on = [ApplyOp::def(), DelinearizeIndexOp::def(), LinearizeIndexOp::def()];
    let takes_any_index = [MaxOp::def(), MinOp::def(), YieldOp::def()];
    for _ in 0..EFFORT {
        match pending.pop() {
            Some(user) if passes_on.contains(&user.def(ir)) => pending.extend(users(user).take(EFFORT)),
            Some(user) if takes_any_index.contains(&user.def(ir)) => {}
            Some(_) => return true,
            None => return false,
        }
    }
    true
}
