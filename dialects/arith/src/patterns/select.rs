//! Selections.

use terrace_api::prelude::*;

use super::replace;
use crate::fold::pair_of;
use crate::{ConstantOp, ExtUIOp, SelectOp, XOrIOp};

/// A selection inside another, on the same condition, has only one arm that counts.
pub fn skip_nested(op: SelectOp, b: &mut Builder<'_>) -> Option<()> {
    let (condition, on_true, on_false) = (op.condition(b), op.true_value(b), op.false_value(b));
    let nested = |arm: Value| {
        arm.defined_by::<SelectOp>(b).filter(|&inner| inner != op && inner.condition(b) == condition)
    };
    let (on_true, on_false) = match nested(on_false) {
        Some(inner) => (on_true, inner.false_value(b)),
        None => (nested(on_true)?.true_value(b), on_false),
    };
    let flat = SelectOp::build(b, condition, on_true, on_false);
    replace(b, op, flat)
}

/// Swaps the arms in place of negating the condition.
pub fn swap_arms(op: SelectOp, b: &mut Builder<'_>) -> Option<()> {
    let (condition, mask) = pair_of::<XOrIOp>(op.condition(b), b)?;
    if mask.constant(b) != Some(Attr::bool(true))
        || condition.defined_by::<XOrIOp>(b).is_some_and(|inner| inner.rhs(b) == mask)
    {
        return None;
    }
    let swapped = SelectOp::build(b, condition, op.false_value(b), op.true_value(b));
    replace(b, op, swapped)
}

/// A choice between 1 and 0 is the condition or its negation, widened.
pub fn widen_condition(op: SelectOp, b: &mut Builder<'_>) -> Option<()> {
    let (on_true, on_false, ty) = (op.true_value(b), op.false_value(b), op.result(b).ty(b));
    let mut value = op.condition(b);
    if !ty.is_signless_integer() {
        return None;
    }
    if b.is_zero(on_true) && b.is_one(on_false) {
        let mask = ConstantOp::bool(b, true);
        value = XOrIOp::build(b, value, mask).result(b);
    } else if !(b.is_one(on_true) && b.is_zero(on_false)) {
        return None;
    }
    if ty != Type::I1 {
        value = ExtUIOp::build(b, ty, value).result(b);
    }
    b.replace_op(op, &[value]);
    Some(())
}
