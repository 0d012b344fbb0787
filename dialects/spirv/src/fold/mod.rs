//! Folds. What SPIR-V leaves undefined, such as a division by zero, is left as it is.

pub mod arithmetic;
pub mod bits;
pub mod composite;
pub mod logical;

use terrace_api::prelude::*;

use crate::SpecConstantOperationOp;

/// The first `N` operands of `op`, unless it spells out a specialization constant and so must stay as it is.
#[inline]
pub fn free_operands<const N: usize>(op: impl Into<Op>, ir: &Ir) -> Option<[Value; N]> {
    let op = op.into();
    let is_wrapped = op.parent_op(ir).is_some_and(|parent| parent.is::<SpecConstantOperationOp>(ir));
    (!is_wrapped).then(|| std::array::from_fn(|index| op.operand(ir, index)))
}

/// The constant of the result's type in which every element is `value`.
fn filled(op: Op, ir: &Ir, value: i64) -> Option<Folded> {
    Attr::number(op.result(ir, 0).ty(ir), value).map(Folded::from)
}
