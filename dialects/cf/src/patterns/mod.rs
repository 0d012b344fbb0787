//! Canonicalizations.

pub mod branch;
pub mod conditional;
mod edge;
pub mod switch;

use terrace_api::prelude::*;

use crate::AssertOp;

/// An assertion of `true` does nothing.
pub fn erase_true_assertion(op: AssertOp, b: &mut Builder<'_>) -> Option<()> {
    b.constant_bool(op.condition(b))?.then(|| b.erase_op(op))
}
