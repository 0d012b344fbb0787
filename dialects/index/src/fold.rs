//! Folds. A constant has 64 bits, of which a 32-bit target sees the low half.

use std::cmp::Ordering;

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate;

use crate::{BinaryOp, CastOp, CastSOp, CmpOp, MaxSOp, MaxUOp, MinSOp, MinUOp};

const NARROW: u32 = 32;
const WIDE: u32 = 64;

type Compute = fn(&ApInt, &ApInt) -> Option<ApInt>;

fn number(value: Value, b: &Builder<'_>) -> Option<ApInt> {
    b.constant(value)?.as_apint()
}

/// The result for two constants, if both widths have one and agree on it.
fn constants(op: BinaryOp, b: &Builder<'_>, compute: Compute) -> Option<Folded> {
    let (x, y) = (number(op.lhs(b), b)?, number(op.rhs(b), b)?);
    let (wide, narrow) = (compute(&x, &y)?, compute(&x.trunc(NARROW), &y.trunc(NARROW))?);
    (wide.trunc(NARROW) == narrow).then(|| Attr::from_apint(Type::INDEX, &wide).into())
}

/// A quotient that overflows only in 32 bits is undefined there, so the wide one may stand for it.
fn narrow_overflow(dividend: &ApInt, divisor: &ApInt) -> Option<ApInt> {
    (dividend.width() == NARROW && divisor.is_all_ones()).then(|| -dividend)
}

macro_rules! folds {
    ($($name:ident = $compute:expr;)*) => {$(
        pub fn $name(op: BinaryOp, b: &mut Builder<'_>) -> Option<Folded> {
            constants(op, b, $compute)
        }
    )*};
}

folds! {
    divide_signed = |x, y| x.sdiv(y).or_else(|| narrow_overflow(x, y));
    divide_unsigned = ApInt::udiv;
    ceil_divide_signed = |x, y| x.ceil_sdiv(y).or_else(|| narrow_overflow(x, y));
    ceil_divide_unsigned = ApInt::ceil_udiv;
    floor_divide_signed = |x, y| x.floor_sdiv(y).or_else(|| narrow_overflow(x, y));
    remainder_signed = ApInt::srem;
    remainder_unsigned = ApInt::urem;
    max_signed = |x, y| Some(x.smax(y));
    max_unsigned = |x, y| Some(x.umax(y));
    min_signed = |x, y| Some(x.smin(y));
    min_unsigned = |x, y| Some(x.umin(y));
    shift_left = |x, y| Some(x.shl(y.to_shift_amount()?));
    shift_right_signed = |x, y| Some(x.ashr(y.to_shift_amount()?));
    shift_right_unsigned = |x, y| Some(x.lshr(y.to_shift_amount()?));
    and = |x, y| Some(x & y);
    or = |x, y| Some(x | y);
    xor = |x, y| Some(x ^ y);
}

pub fn add(op: BinaryOp, b: &mut Builder<'_>) -> Option<Folded> {
    constants(op, b, |x, y| Some(x + y)).or_else(|| b.is_zero(op.rhs(b)).then(|| op.lhs(b).into()))
}

pub fn subtract(op: BinaryOp, b: &mut Builder<'_>) -> Option<Folded> {
    constants(op, b, |x, y| Some(x - y)).or_else(|| b.is_zero(op.rhs(b)).then(|| op.lhs(b).into()))
}

pub fn multiply(op: BinaryOp, b: &mut Builder<'_>) -> Option<Folded> {
    constants(op, b, |x, y| Some(x * y)).or_else(|| match b.constant_i64(op.rhs(b))? {
        0 => Some(op.rhs(b).into()),
        1 => Some(op.lhs(b).into()),
        _ => None,
    })
}

pub fn cast(op: CastOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (input, ty) = (number(op.input(b), b)?, op.result(b).ty(b));
    let resize = if op.is::<CastSOp>(b) { ApInt::sext_or_trunc } else { ApInt::zext_or_trunc };
    let width = ty.storage_width()?;
    let result = resize(&input, width);
    (ty.is_index() || result == resize(&input.trunc(NARROW), width))
        .then(|| Attr::from_apint(ty, &result).into())
}

pub fn compare(op: CmpOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (lhs, rhs, predicate) = (op.lhs(b), op.rhs(b), CmpIPredicate::from(op.pred(b)));
    if lhs == rhs {
        return Some(Attr::bool(predicate.accepts(Ordering::Equal)).into());
    }
    let bound = number(rhs, b)?;
    let [narrow, wide] = [NARROW, WIDE].map(|width| {
        let bound = bound.zext_or_trunc(width);
        let (least, greatest) = range(lhs, b, width, predicate)?;
        let compare = if predicate.is_signed() { ApInt::signed_cmp } else { ApInt::unsigned_cmp };
        let possible = compare(&least, &bound)..=compare(&greatest, &bound);
        let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater];
        let mut outcomes =
            orders.into_iter().filter(|order| possible.contains(order)).map(|order| predicate.accepts(order));
        let first = outcomes.next()?;
        outcomes.all(|outcome| outcome == first).then_some(first)
    });
    wide.filter(|_| narrow == wide).map(|outcome| Attr::bool(outcome).into())
}

/// The ends of the range of a constant, or of a minimum or maximum with one, in the order of `predicate`.
fn range(value: Value, b: &Builder<'_>, width: u32, predicate: CmpIPredicate) -> Option<(ApInt, ApInt)> {
    let constant = |value| Some(number(value, b)?.zext_or_trunc(width));
    if let Some(only) = constant(value) {
        return Some((only.clone(), only));
    }
    let op = value.defined_by::<BinaryOp>(b)?;
    let limit = constant(op.rhs(b))?;
    let (least, greatest) = match *op {
        op if op.is::<MinSOp>(b) => (ApInt::signed_min(width), limit),
        op if op.is::<MinUOp>(b) => (ApInt::zero(width), limit),
        op if op.is::<MaxSOp>(b) => (limit, ApInt::signed_max(width)),
        op if op.is::<MaxUOp>(b) => (limit, ApInt::all_ones(width)),
        _ => return None,
    };
    // A range on one side of the sign bit is a range in both orders.
    let is_signed = op.is::<MinSOp>(b) || op.is::<MaxSOp>(b);
    if is_signed == predicate.is_signed() || least.is_negative() == greatest.is_negative() {
        Some((least, greatest))
    } else if predicate.is_signed() {
        Some((ApInt::signed_min(width), ApInt::signed_max(width)))
    } else {
        Some((ApInt::zero(width), ApInt::all_ones(width)))
    }
}
