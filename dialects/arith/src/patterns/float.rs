//! Float arithmetic.

use terrace_api::prelude::*;

use super::replace;
use crate::fold::input_of;
use crate::{FloatBinaryOp, NegFOp};

/// `-x * -y` is `x * y`, and likewise for a quotient.
pub fn cancel_negations(op: FloatBinaryOp, b: &mut Builder<'_>) -> Option<()> {
    let (x, y) = (input_of::<NegFOp>(op.lhs(b), b)?, input_of::<NegFOp>(op.rhs(b), b)?);
    let mut spec = FloatBinaryOp::spec(op.def(b), b, x, y);
    spec.set_attr_of(FloatBinaryOp::FASTMATH, op.fastmath(b).attr());
    let plain = b.create(&spec);
    replace(b, op, plain)
}
