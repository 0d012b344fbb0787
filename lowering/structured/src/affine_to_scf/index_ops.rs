//! `--affine-expand-index-ops`.

use terrace_affine::{DelinearizeIndexOp, LinearizeIndexOp};
use terrace_api::prelude::*;
use terrace_rewrite::{Greedy, Pass, PassContext};

use super::digits;

/// Turns `affine.linearize_index` and `affine.delinearize_index` into arith ops.
#[derive(Clone, Debug, Default)]
pub struct ExpandIndexOps;

impl Pass for ExpandIndexOps {
    const NAME: &str = "affine-expand-index-ops";
    const DOC: &str = "Turns affine.linearize_index and affine.delinearize_index into arith ops";

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        let patterns = crate::folds()
            .with(|op: DelinearizeIndexOp, b: &mut Builder<'_>| {
                let digits = digits::delinearize(op, b);
                b.replace_op(op, &digits);
                Some(())
            })
            .with(|op: LinearizeIndexOp, b: &mut Builder<'_>| {
                let index = digits::linearize(op, b);
                b.replace_op(op, &[index]);
                Some(())
            });
        Greedy::default().apply(ir, op, &patterns);
        Ok(())
    }
}
