//! Bitwise logic and shifts.

use terrace_api::prelude::*;

use super::{integers, other_of, pair, pair_of, zero_like};
use crate::{AndIOp, XOrIOp};

/// The all-ones constant with which one of the two is the complement of the other.
fn complement_mask((lhs, rhs): (Value, Value), b: &Builder<'_>) -> Option<Value> {
    let mask = |complement, value| {
        let (input, mask) = pair_of::<XOrIOp>(complement, b)?;
        (input == value && b.is_all_ones(mask)).then_some(mask)
    };
    mask(rhs, lhs).or_else(|| mask(lhs, rhs))
}

pub fn and(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let (lhs, rhs) = pair(op, b);
    let repeats = |inner, value| pair_of::<AndIOp>(inner, b).and_then(|pair| other_of(pair, value)).is_some();
    match b.constant_int(rhs) {
        Some(mask) if mask.is_zero() => Some(rhs.into()),
        Some(mask) if mask.is_all_ones() => Some(lhs.into()),
        _ if complement_mask((lhs, rhs), b).is_some() => zero_like(lhs, b),
        _ if repeats(rhs, lhs) => Some(rhs.into()),
        _ if repeats(lhs, rhs) => Some(lhs.into()),
        _ => integers(op, b, |x, y| Some(x & y)),
    }
}

pub fn or(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let (lhs, rhs) = pair(op, b);
    match b.constant_int(rhs) {
        Some(mask) if mask.is_zero() => Some(lhs.into()),
        Some(mask) if mask.is_all_ones() => b.constant(rhs).map(Folded::from),
        _ => complement_mask((lhs, rhs), b).map(Folded::from).or_else(|| integers(op, b, |x, y| Some(x | y))),
    }
}

pub fn xor(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let (lhs, rhs) = pair(op, b);
    if b.is_zero(rhs) {
        return Some(lhs.into());
    }
    if lhs == rhs {
        return zero_like(lhs, b);
    }
    let undone = |inner, value| other_of(pair_of::<XOrIOp>(inner, b)?, value);
    match undone(lhs, rhs).or_else(|| undone(rhs, lhs)) {
        Some(rest) => Some(rest.into()),
        None => integers(op, b, |x, y| Some(x ^ y)),
    }
}

fn shift(op: Op, b: &Builder<'_>, compute: fn(&ApInt, &ApInt) -> Option<ApInt>) -> Option<Folded> {
    let (lhs, rhs) = pair(op, b);
    if b.is_zero(rhs) {
        return Some(lhs.into());
    }
    // MLIR keeps a shift that involves poison.
    if b.is_poison(lhs) || b.is_poison(rhs) { None } else { integers(op, b, compute) }
}

pub fn shift_left(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    shift(op, b, |x, y| Some(x.shl(y.to_shift_amount()?)))
}

pub fn shift_right_unsigned(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    shift(op, b, |x, y| Some(x.lshr(y.to_shift_amount()?)))
}

pub fn shift_right_signed(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    shift(op, b, |x, y| Some(x.ashr(y.to_shift_amount()?)))
}
