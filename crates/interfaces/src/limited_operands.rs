use terrace_ir::{Field, Ir, Op, OpInterface, Use};
use terrace_source::{Diagnostic, Result};

use crate::AnyOp;
use crate::any_op::check;

/// An op that is invalid if certain operands are known to be unfit, such as a step that is the constant 0.
///
/// A pass that replaces such an operand by an equal value need not care: the pass manager hides it behind a cast.
pub trait LimitedOperands: AnyOp {
    /// The group of operands that has the limit.
    fn limited_operands_field(&self) -> Field;

    /// Checks one of them. The result of a cast must pass.
    fn check_operand(&self, ir: &Ir, operand: Use) -> Result;

    /// Each operand that is unfit, and what is wrong with it.
    fn refused_operands(&self, ir: &Ir) -> Vec<(Use, Diagnostic)> {
        let op = self.as_op();
        let refusal = |index| Some((Use { op, index }, self.check_operand(ir, Use { op, index }).err()?));
        op.range_of(ir, self.limited_operands_field()).filter_map(refusal).collect()
    }
}

impl OpInterface for dyn LimitedOperands {
    fn verify(op: Op, ir: &Ir) -> Result {
        check::<Self>(op, ir, |this| {
            this.refused_operands(ir).into_iter().next().map_or(Ok(()), |(_, error)| Err(error))
        })
    }
}
