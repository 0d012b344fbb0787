//! Float arithmetic. An identity holds for every operand, signed zeros included, unless flags say otherwise.

use terrace_api::prelude::*;

use super::{input_of, pair};
use crate::{FastMathFlags, MulFOp, NegFOp};

type Compute = fn(Float, Float) -> Option<Float>;

/// The left operand if the right one is neutral, or else the result of two constants.
fn floats(op: Op, b: &Builder<'_>, is_neutral: fn(Float) -> bool, compute: Compute) -> Option<Folded> {
    let (lhs, rhs) = pair(op, b);
    if b.constant_float(rhs).is_some_and(is_neutral) { Some(lhs.into()) } else { fold_binary(op, b, compute) }
}

pub fn negate(op: NegFOp, b: &mut Builder<'_>) -> Option<Folded> {
    match input_of::<NegFOp>(op.value(b), b) {
        Some(original) => Some(original.into()),
        None => fold_unary(op, b, |x: Float| x.format().has_sign().then(|| -x)),
    }
}

pub fn add(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    floats(op, b, Float::is_negative_zero, Float::checked_add)
}

pub fn subtract(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    floats(op, b, Float::is_positive_zero, Float::checked_sub)
}

pub fn multiply(op: MulFOp, b: &mut Builder<'_>) -> Option<Folded> {
    if b.constant_float(op.rhs(b)).is_some_and(Float::is_zero)
        && op.fastmath(b).contains(FastMathFlags::NNAN | FastMathFlags::NSZ)
    {
        return Some(op.rhs(b).into());
    }
    floats(op.into(), b, Float::is_one, Float::checked_mul)
}

pub fn divide(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    floats(op, b, Float::is_one, Float::checked_div)
}

pub fn remainder(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    floats(op, b, |_| false, Float::checked_rem)
}

fn extreme(op: Op, b: &Builder<'_>, is_neutral: fn(Float) -> bool, pick: Compute) -> Option<Folded> {
    let (lhs, rhs) = pair(op, b);
    if lhs == rhs { Some(rhs.into()) } else { floats(op, b, is_neutral, pick) }
}

pub fn maximum(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    extreme(op, b, |y| y.is_infinite() && y.is_negative(), |x, y| Some(x.maximum(y)))
}

pub fn minimum(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    extreme(op, b, |y| y.is_infinite() && !y.is_negative(), |x, y| Some(x.minimum(y)))
}

pub fn max_number(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    extreme(op, b, Float::is_nan, |x, y| Some(x.max_num(y)))
}

pub fn min_number(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    extreme(op, b, Float::is_nan, |x, y| Some(x.min_num(y)))
}
