//! Folds.
//!
//! Identities of exact numbers, such as `(a - b) + b = a`, fail for floats. Each applies only where the
//! fast-math flags allow it, or where the operands are constants for which it does hold.

use std::f64::consts::PI;

use terrace_api::prelude::*;
use terrace_arith::FastMathFlags;

use crate::{AddOp, BinaryOp, CreateOp, ExpOp, ImOp, LogOp, ReOp, RealValuedOp, SubOp};

type Parts = [Float; 2];

fn parts(value: Value, b: &Builder<'_>) -> Option<Parts> {
    let &[real, imaginary] = b.constant(value)?.as_array()? else { return None };
    Some([real.as_float()?, imaginary.as_float()?])
}

/// Which part a `complex.re` or `complex.im` takes.
pub fn part_index(op: RealValuedOp, ir: &Ir) -> usize {
    op.is::<ImOp>(ir).into()
}

pub fn part(op: RealValuedOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (value, index) = (op.value(b), part_index(op, b));
    match parts(value, b) {
        Some(parts) => Some(Attr::float(parts[index]).into()),
        None => Some(value.defined_by::<CreateOp>(b)?.operand(b, index).into()),
    }
}

pub fn create(op: CreateOp, b: &mut Builder<'_>) -> Option<Folded> {
    let whole = op.real(b).defined_by::<ReOp>(b)?.value(b);
    (op.imaginary(b).defined_by::<ImOp>(b)?.value(b) == whole).then(|| whole.into())
}

/// The sum or difference that `op` would give for these constants.
fn evaluate(op: BinaryOp, ir: &Ir, x: Parts, y: Parts) -> Option<Parts> {
    let step = if op.is::<AddOp>(ir) { Float::checked_add } else { Float::checked_sub };
    Some([step(x[0], y[0])?, step(x[1], y[1])?])
}

/// The left operand of `inner`, if `outer` takes back the `term` that `inner` added or subtracted.
fn cancel(outer: BinaryOp, inner: BinaryOp, term: Value, b: &Builder<'_>) -> Option<Folded> {
    let start = Some(inner.lhs(b)).filter(|_| inner.rhs(b) == term)?;
    if !(outer.fastmath(b) & inner.fastmath(b)).contains(FastMathFlags::REASSOC) {
        let (x, y) = (parts(start, b)?, parts(term, b)?);
        evaluate(outer, b, evaluate(inner, b, x, y)?, y).filter(|&end| end == x)?;
    }
    Some(start.into())
}

/// The left operand, if the right one is a zero that cannot turn a -0 in it into 0.
fn skip_zero(op: BinaryOp, b: &Builder<'_>) -> Option<Folded> {
    let zero = parts(op.rhs(b), b).filter(|parts| parts.iter().all(|part| part.is_zero()))?;
    let at_risk = parts(op.lhs(b), b).unwrap_or(zero.map(|part| Float::zero(part.format(), true)));
    let is_neutral =
        op.fastmath(b).contains(FastMathFlags::NSZ) || evaluate(op, b, at_risk, zero) == Some(at_risk);
    is_neutral.then(|| op.lhs(b).into())
}

pub fn add(op: BinaryOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (lhs, rhs) = (op.lhs(b), op.rhs(b));
    let undo = |difference: Value, term| cancel(op, *difference.defined_by::<SubOp>(b)?, term, b);
    undo(lhs, rhs).or_else(|| undo(rhs, lhs)).or_else(|| skip_zero(op, b))
}

pub fn subtract(op: BinaryOp, b: &mut Builder<'_>) -> Option<Folded> {
    let sum = op.lhs(b).defined_by::<AddOp>(b);
    sum.and_then(|sum| cancel(op, *sum, op.rhs(b), b)).or_else(|| skip_zero(op, b))
}

/// A product or quotient with 1. What these give for infinite parts and signed zeros is left to the lowering.
pub fn scale_by_one(op: BinaryOp, b: &mut Builder<'_>) -> Option<Folded> {
    let [real, imaginary] = parts(op.rhs(b), b)?;
    (real.is_one() && imaginary.is_zero()).then(|| op.lhs(b).into())
}

pub fn exp(op: ExpOp, b: &mut Builder<'_>) -> Option<Folded> {
    let inner = op.value(b).defined_by::<LogOp>(b)?;
    let is_finite = |parts: Parts| parts.iter().all(|part| part.is_finite());
    let is_inverse = (op.fastmath(b) & inner.fastmath(b)).contains(FastMathFlags::REASSOC)
        || parts(inner.value(b), b).is_some_and(is_finite);
    is_inverse.then(|| inner.value(b).into())
}

/// The logarithm undoes a power that stays in range and turns by less than half a circle. No flag allows more.
pub fn log(op: LogOp, b: &mut Builder<'_>) -> Option<Folded> {
    let exponent = op.value(b).defined_by::<ExpOp>(b)?.value(b);
    let [real, imaginary] = parts(exponent, b)?;
    let magnitude = Float::checked_from_f64(real.format(), real.to_f64().exp())?;
    (magnitude.is_normal() && imaginary.to_f64().abs() < PI).then(|| exponent.into())
}

pub fn bitcast(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    fold_identity_cast(op, b)
}
