use terrace_ir::{Builder, Folded, Ir, Op, OpInterface, Type};
use terrace_source::{Result, ensure};

use crate::AnyOp;
use crate::any_op::check;

/// An op that converts its operands to other types, and does nothing else.
pub trait Cast: AnyOp {
    /// Whether an op of this kind can turn operands of the types `from` into results of the types `to`.
    fn can_cast(&self, from: &[Type], to: &[Type]) -> bool;
}

impl OpInterface for dyn Cast {
    fn verify(op: Op, ir: &Ir) -> Result {
        check::<Self>(op, ir, |cast| {
            let (from, to) = (op.operand_types(ir), op.result_types(ir));
            ensure!(!to.is_empty(), "a cast needs at least one result");
            let list = |types: &[Type]| match types {
                [only] => only.to_string(),
                _ => format!("({})", types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ")),
            };
            ensure!(cast.can_cast(&from, &to), "cannot cast {} to {}", list(&from), list(&to));
            Ok(())
        })
    }
}

/// Folds a cast whose results have the types of its operands into those operands.
pub fn fold_identity_cast(op: impl Into<Op>, b: &mut Builder<'_>) -> Option<Folded> {
    let op = op.into();
    let is_identity = op.operand_count(b) > 0 && op.operand_types(b) == op.result_types(b);
    is_identity.then(|| op.iter_operands(b).collect())
}
