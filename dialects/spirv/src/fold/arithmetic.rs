//! Integer arithmetic.

use terrace_api::prelude::*;

use super::{filled, free_operands};

pub fn add(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let [left, right] = free_operands(op, b)?;
    if b.is_zero(right) { Some(left.into()) } else { fold_binary(op, b, |x: ApInt, y| Some(&x + &y)) }
}

pub fn subtract(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let [left, right] = free_operands(op, b)?;
    if left == right { filled(op, b, 0) } else { fold_binary(op, b, |x: ApInt, y| Some(&x - &y)) }
}

pub fn multiply(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    match free_operands(op, b)? {
        [_, right] if b.is_zero(right) => Some(right.into()),
        [left, right] if b.is_one(right) => Some(left.into()),
        _ => fold_binary(op, b, |x: ApInt, y| Some(&x * &y)),
    }
}

pub fn negate(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    super::bits::involution(op, b, |x| -&x)
}

fn quotient(op: Op, b: &Builder<'_>, divide: fn(&ApInt, &ApInt) -> Option<ApInt>) -> Option<Folded> {
    let [left, right] = free_operands(op, b)?;
    if b.is_one(right) { Some(left.into()) } else { fold_binary(op, b, |x, y| divide(&x, &y)) }
}

fn remainder(op: Op, b: &Builder<'_>, divide: fn(&ApInt, &ApInt) -> Option<ApInt>) -> Option<Folded> {
    let [_, right] = free_operands(op, b)?;
    if b.is_one(right) { filled(op, b, 0) } else { fold_binary(op, b, |x, y| divide(&x, &y)) }
}

pub fn signed_divide(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    quotient(op, b, ApInt::sdiv)
}

pub fn unsigned_divide(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    quotient(op, b, ApInt::udiv)
}

pub fn signed_modulo(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    remainder(op, b, |x, y| Some(x - &(&x.floor_sdiv(y)? * y)))
}

pub fn signed_remainder(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    remainder(op, b, |x, y| Some(x - &(&x.sdiv(y)? * y)))
}

pub fn unsigned_modulo(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    remainder(op, b, ApInt::urem)
}
