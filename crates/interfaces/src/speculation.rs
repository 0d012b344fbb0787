use terrace_ir::{Ir, Op, OpInterface, Traits};

use crate::{AnyOp, is_memory_effect_free};

/// Whether an op may run where the program would not have run it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Speculatability {
    /// It might have undefined behaviour, or never end.
    No,
    /// It may.
    Yes,
    /// It may if the ops in its regions may.
    Recursively,
}

impl From<bool> for Speculatability {
    fn from(is_speculatable: bool) -> Self {
        if is_speculatable { Self::Yes } else { Self::No }
    }
}

/// An op that is speculatable only with some operands, such as a division by a constant other than zero.
pub trait ConditionallySpeculatable: AnyOp {
    /// Whether this op is.
    fn speculatability(&self, ir: &Ir) -> Speculatability;
}

impl OpInterface for dyn ConditionallySpeculatable {}

#[inline]
fn speculatability(ir: &Ir, op: Op) -> Speculatability {
    if op.has(ir, Traits::RecursivelySpeculatable) {
        Speculatability::Recursively
    } else if op.has(ir, Traits::Speculatable) {
        Speculatability::Yes
    } else {
        let conditional = op.interface::<dyn ConditionallySpeculatable>(ir);
        conditional.map_or(Speculatability::No, |op| op.speculatability(ir))
    }
}

/// Whether `op` always ends and has no undefined behaviour, so that it may run when not needed.
#[inline]
pub fn is_speculatable(ir: &Ir, op: impl Into<Op>) -> bool {
    let op = op.into();
    match speculatability(ir, op) {
        Speculatability::No => false,
        Speculatability::Yes => true,
        Speculatability::Recursively => op
            .pre_order_where(ir, |op| speculatability(ir, op) == Speculatability::Recursively)
            .all(|op| speculatability(ir, op) != Speculatability::No),
    }
}

/// Whether `op` is speculatable and leaves memory alone, so that it may move wherever its operands reach.
#[inline]
pub fn is_pure(ir: &Ir, op: impl Into<Op>) -> bool {
    let op = op.into();
    is_speculatable(ir, op) && is_memory_effect_free(ir, op)
}
