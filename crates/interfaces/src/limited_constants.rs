use terrace_ir::{Field, Ir, Op, OpInterface, Use};
use terrace_source::{Diagnostic, Result};

use crate::any_op::check;
use crate::{AnyOp, Constants};

/// An op that is invalid if certain operands are constants outside their range, though any other value may stand there.
///
/// A pass that finds such an operand to be constant need not care: the pass manager hides the constant behind a cast.
pub trait LimitedConstants: AnyOp {
    /// The group of operands that has the range.
    fn limited_operands_field(&self) -> Field;

    /// Checks the value of one that is constant.
    fn check_constant(&self, ir: &Ir, value: i64) -> Result;

    /// Each operand that is a constant outside the range, and what is wrong with it.
    fn refused_constants(&self, ir: &Ir) -> Vec<(Use, Diagnostic)> {
        let op = self.as_op();
        let refusal = |index| {
            let error = self.check_constant(ir, ir.constant_i64(op.operand(ir, index))?).err()?;
            Some((Use { op, index }, error))
        };
        op.range_of(ir, self.limited_operands_field()).filter_map(refusal).collect()
    }
}

impl OpInterface for dyn LimitedConstants {
    fn verify(op: Op, ir: &Ir) -> Result {
        check::<Self>(op, ir, |this| {
            this.refused_constants(ir).into_iter().next().map_or(Ok(()), |(_, error)| Err(error))
        })
    }
}
