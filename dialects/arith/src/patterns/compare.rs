//! Comparisons.

use std::cmp::Ordering;

use terrace_api::prelude::*;

use super::integer::common_extension;
use super::replace;
use crate::fold::pair;
use crate::{CmpFOp, CmpIOp, CmpIPredicate, ConstantOp, IntToFloatOp, SIToFPOp, XOrIOp};

/// The negation of a comparison is the inverted comparison.
pub fn invert(op: XOrIOp, b: &mut Builder<'_>) -> Option<()> {
    let comparison = op.lhs(b).defined_by::<CmpIOp>(b)?;
    op.rhs(b).constant(b).filter(|&mask| mask == Attr::bool(true))?;
    let inverted = CmpIOp::build(b, comparison.lhs(b), comparison.rhs(b), comparison.predicate(b).inverted());
    replace(b, op, inverted)
}

/// Widened values are equal if they were before.
pub fn narrow_equality(op: CmpIOp, b: &mut Builder<'_>) -> Option<()> {
    let (x, y, _) = common_extension(pair(op, b), b)?;
    let predicate = Some(op.predicate(b)).filter(|p| matches!(p, CmpIPredicate::Eq | CmpIPredicate::Ne))?;
    let narrow = CmpIOp::build(b, x, y, predicate);
    replace(b, op, narrow)
}

/// Compares the integer itself, where it was converted to a float only to be compared with a constant.
pub fn compare_as_integer(op: CmpFOp, b: &mut Builder<'_>) -> Option<()> {
    let conversion = op.lhs(b).defined_by::<IntToFloatOp>(b)?;
    let bound = op.rhs(b).constant(b)?.as_float().filter(|bound| !bound.is_nan())?;
    let (integer, is_signed) = (conversion.input(b), conversion.is::<SIToFPOp>(b));
    let width = integer.ty(b).bit_width().filter(|&width| width > 0)?;
    if conversion_affects(bound, width, is_signed) {
        return None;
    }
    let predicate = op.predicate(b);
    let [below, mut at, above] =
        [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|order| predicate.accepts(Some(order)));

    let order_to_bound = |limit: ApInt| {
        Float::from_int(bound.format(), &limit, is_signed, Rounding::NearestEven)?.value.compare(bound)
    };
    let (least, greatest) = if is_signed {
        (ApInt::signed_min(width), ApInt::signed_max(width))
    } else {
        (ApInt::zero(width), ApInt::all_ones(width))
    };
    if order_to_bound(greatest)?.is_lt() {
        return decide(op, b, below);
    }
    if order_to_bound(least)?.is_gt() {
        return decide(op, b, above);
    }
    let whole = bound.to_int(width, is_signed, Rounding::TowardZero)?;
    if whole.inexact {
        // The whole part lies on the side of the bound that is nearer to zero.
        at = if bound.is_negative() { above } else { below };
    }
    let by_sign = |signed, unsigned| if is_signed { signed } else { unsigned };
    let predicate = match (below, at, above) {
        (true, true, true) | (false, false, false) => return decide(op, b, at),
        (false, true, false) => CmpIPredicate::Eq,
        (true, false, true) => CmpIPredicate::Ne,
        (true, false, false) => by_sign(CmpIPredicate::Slt, CmpIPredicate::Ult),
        (true, true, false) => by_sign(CmpIPredicate::Sle, CmpIPredicate::Ule),
        (false, false, true) => by_sign(CmpIPredicate::Sgt, CmpIPredicate::Ugt),
        (false, true, true) => by_sign(CmpIPredicate::Sge, CmpIPredicate::Uge),
    };
    let bound = ConstantOp::of(b, Attr::from_apint(integer.ty(b), &whole.value));
    let comparison = CmpIOp::build(b, integer, bound, predicate);
    replace(b, op, comparison)
}

fn decide(op: CmpFOp, b: &mut Builder<'_>, outcome: bool) -> Option<()> {
    let constant = ConstantOp::build(b, Attr::bool(outcome));
    replace(b, op, constant)
}

/// Whether rounding or overflow could carry an integer of `width` bits onto `bound` or past it.
fn conversion_affects(bound: Float, width: u32, is_signed: bool) -> bool {
    let format = bound.format();
    let magnitude_bits = i64::from(width) - i64::from(is_signed);
    let may_overflow = i64::from(format.max_exponent()) < magnitude_bits;
    if !format.has_zero() || may_overflow && (bound.is_infinite() || !format.has_infinity()) {
        return true;
    }
    // The number of bits in the whole part, if that is few enough for an integer to come near.
    let whole = bound.abs().to_int(magnitude_bits as u32 + 1, false, Rounding::TowardZero);
    width > format.precision() && whole.is_some_and(|whole| whole.value.active_bits() > format.precision())
}
