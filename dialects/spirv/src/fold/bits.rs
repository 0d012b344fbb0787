//! Operations on bits.

use terrace_api::prelude::*;

use super::{filled, free_operands};
use crate::UConvertOp;

pub fn and(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    match free_operands(op, b)? {
        [left, right] if left == right => Some(left.into()),
        [_, right] if b.is_zero(right) => Some(right.into()),
        [left, right] if keeps_all_bits(b, left, right) => Some(left.into()),
        _ => fold_binary(op, b, |x: ApInt, y| Some(&x & &y)),
    }
}

/// Whether `mask` has every bit that `value` may have.
fn keeps_all_bits(b: &Builder<'_>, value: Value, mask: Value) -> bool {
    let Some(mask) = b.constant_int(mask) else { return false };
    let source = value.defined_by::<UConvertOp>(b).map_or(value, |conversion| conversion.operand(b));
    let width = source.ty(b).element_or_self().bit_width().unwrap_or(u32::MAX);
    mask.trunc(width.min(mask.width())).is_all_ones()
}

pub fn or(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    match free_operands(op, b)? {
        [left, right] if left == right || b.is_zero(right) => Some(left.into()),
        [_, right] if b.is_all_ones(right) => Some(right.into()),
        _ => fold_binary(op, b, |x: ApInt, y| Some(&x | &y)),
    }
}

pub fn xor(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    match free_operands(op, b)? {
        [left, right] if b.is_zero(right) => Some(left.into()),
        [left, right] if left == right => filled(op, b, 0),
        _ => fold_binary(op, b, |x: ApInt, y| Some(&x ^ &y)),
    }
}

/// Folds an op that undoes itself.
pub fn involution(op: Op, b: &Builder<'_>, apply: fn(ApInt) -> ApInt) -> Option<Folded> {
    let [operand] = free_operands(op, b)?;
    match operand.defining_op(b).filter(|inner| inner.def(b) == op.def(b)) {
        Some(inner) => Some(inner.operand(b, 0).into()),
        None => fold_unary(op, b, |x| Some(apply(x))),
    }
}

pub fn not(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    involution(op, b, |x| !&x)
}

fn shift(op: Op, b: &Builder<'_>, apply: fn(&ApInt, u32) -> ApInt) -> Option<Folded> {
    let [base, amount] = free_operands(op, b)?;
    if b.is_zero(amount) {
        return Some(base.into());
    }
    fold_binary(op, b, |x: ApInt, y| {
        y.to_u64().filter(|&y| y < x.width().into()).map(|y| apply(&x, y as u32))
    })
}

pub fn shift_left(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    shift(op, b, ApInt::shl)
}

pub fn shift_right_signed(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    shift(op, b, ApInt::ashr)
}

pub fn shift_right_unsigned(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    shift(op, b, ApInt::lshr)
}
