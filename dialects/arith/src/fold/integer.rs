//! Integer arithmetic.

use terrace_api::prelude::*;

use super::{integers, other_of, pair, pair_of, zero_like};
use crate::{AddIOp, AddUIExtendedOp, IntegerOverflowFlags, MulIOp, SubIOp};

pub fn add(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let (lhs, rhs) = pair(op, b);
    if b.is_zero(rhs) {
        return Some(lhs.into());
    }
    let undone = |difference, term| pair_of::<SubIOp>(difference, b).filter(|pair| pair.1 == term);
    match undone(lhs, rhs).or_else(|| undone(rhs, lhs)) {
        Some((minuend, _)) => Some(minuend.into()),
        None => integers(op, b, |x, y| Some(x + y)),
    }
}

pub fn subtract(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let (lhs, rhs) = pair(op, b);
    if lhs == rhs
        && let Some(zero) = zero_like(lhs, b)
    {
        return Some(zero);
    }
    if b.is_zero(rhs) {
        return Some(lhs.into());
    }
    match pair_of::<AddIOp>(lhs, b).and_then(|terms| other_of(terms, rhs)) {
        Some(term) => Some(term.into()),
        None => integers(op, b, |x, y| Some(x - y)),
    }
}

pub fn multiply(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let (lhs, rhs) = pair(op, b);
    match b.constant_int(rhs) {
        Some(factor) if factor.is_zero() => Some(rhs.into()),
        Some(factor) if factor.is_one() => Some(lhs.into()),
        _ => integers(op, b, |x, y| Some(x * y)),
    }
}

fn divide(op: Op, b: &Builder<'_>, compute: fn(&ApInt, &ApInt) -> Option<ApInt>) -> Option<Folded> {
    let (lhs, rhs) = pair(op, b);
    if b.is_one(rhs) { Some(lhs.into()) } else { integers(op, b, compute) }
}

/// `x * y / y` is `x` if the product does not wrap.
fn cancel_factor(op: Op, b: &Builder<'_>, no_wrap: IntegerOverflowFlags) -> Option<Folded> {
    let (lhs, rhs) = pair(op, b);
    let product =
        lhs.defined_by::<MulIOp>(b).filter(|product| product.overflow_flags(b).contains(no_wrap))?;
    other_of(pair(product, b), rhs).map(Folded::from)
}

pub fn divide_unsigned(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    divide(op, b, ApInt::udiv).or_else(|| cancel_factor(op, b, IntegerOverflowFlags::NUW))
}

pub fn divide_signed(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    divide(op, b, ApInt::sdiv).or_else(|| cancel_factor(op, b, IntegerOverflowFlags::NSW))
}

pub fn ceil_divide_unsigned(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    divide(op, b, ApInt::ceil_udiv)
}

/// Like MLIR, this leaves the least integer alone on either side.
pub fn ceil_divide_signed(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    divide(op, b, |x, y| x.ceil_sdiv(y).filter(|_| x.is_zero() || !(x.is_signed_min() || y.is_signed_min())))
}

pub fn floor_divide_signed(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    divide(op, b, ApInt::floor_sdiv)
}

fn remainder(op: Op, b: &Builder<'_>, compute: fn(&ApInt, &ApInt) -> Option<ApInt>) -> Option<Folded> {
    let (lhs, rhs) = pair(op, b);
    if b.is_one(rhs) { zero_like(lhs, b) } else { integers(op, b, compute) }
}

pub fn remainder_unsigned(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    remainder(op, b, ApInt::urem)
}

pub fn remainder_signed(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    remainder(op, b, ApInt::srem)
}

/// A minimum or maximum, where the bound `winner` is always picked and the bound `loser` never.
fn extreme(
    op: Op,
    b: &Builder<'_>,
    [winner, loser]: [fn(&ApInt) -> bool; 2],
    pick: fn(&ApInt, &ApInt) -> Option<ApInt>,
) -> Option<Folded> {
    let (lhs, rhs) = pair(op, b);
    match b.constant_int(rhs) {
        _ if lhs == rhs => Some(rhs.into()),
        Some(bound) if winner(&bound) => Some(rhs.into()),
        Some(bound) if loser(&bound) => Some(lhs.into()),
        _ => integers(op, b, pick),
    }
}

pub fn max_signed(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let bounds = [ApInt::is_signed_max, ApInt::is_signed_min];
    extreme(op, b, bounds, |x, y| Some(x.smax(y)))
}

pub fn min_signed(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let bounds = [ApInt::is_signed_min, ApInt::is_signed_max];
    extreme(op, b, bounds, |x, y| Some(x.smin(y)))
}

pub fn max_unsigned(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let bounds = [ApInt::is_all_ones, ApInt::is_zero];
    extreme(op, b, bounds, |x, y| Some(x.umax(y)))
}

pub fn min_unsigned(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let bounds = [ApInt::is_zero, ApInt::is_all_ones];
    extreme(op, b, bounds, |x, y| Some(x.umin(y)))
}

/// Folds an op with two results, each computed from the two operands.
fn two_results(op: Op, b: &Builder<'_>, compute: fn(&ApInt, &ApInt) -> (ApInt, ApInt)) -> Option<Folded> {
    let (lhs, rhs) = pair(op, b);
    if let Some(poison) = [lhs, rhs].into_iter().filter_map(|value| b.constant(value)).find(|&c| is_poison(c))
    {
        return Some([poison; 2].into_iter().collect());
    }
    let operands = [b.constant(lhs)?, b.constant(rhs)?];
    let result = |index: usize| {
        map_constants(operands, op.result(b, index).ty(b), |[x, y]: [ApInt; 2]| {
            let (first, second) = compute(&x, &y);
            Some(if index == 0 { first } else { second })
        })
    };
    Some([result(0)?, result(1)?].into_iter().collect())
}

fn value_and_zero(value: Value, zero_type: Type) -> Option<Folded> {
    Some([ValueOrAttr::Value(value), Attr::zero(zero_type)?.into()].into_iter().collect())
}

pub fn add_extended(op: AddUIExtendedOp, b: &mut Builder<'_>) -> Option<Folded> {
    if b.is_zero(op.rhs(b)) {
        return value_and_zero(op.lhs(b), op.overflow(b).ty(b));
    }
    two_results(*op, b, |x, y| {
        let (sum, carry) = x.overflowing_uadd(y);
        (sum, ApInt::from_bool(carry))
    })
}

fn multiply_extended(
    op: Op,
    b: &Builder<'_>,
    halves: fn(&ApInt, &ApInt) -> (ApInt, ApInt),
) -> Option<Folded> {
    match b.constant(op.operand(b, 1)) {
        Some(zero) if b.is_zero(zero) => Some([zero; 2].into_iter().collect()),
        _ => two_results(op, b, halves),
    }
}

pub fn multiply_extended_signed(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    multiply_extended(op, b, ApInt::widening_smul)
}

pub fn multiply_extended_unsigned(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let (lhs, rhs) = pair(op, b);
    if b.is_one(rhs) {
        value_and_zero(lhs, lhs.ty(b))
    } else {
        multiply_extended(op, b, ApInt::widening_umul)
    }
}
