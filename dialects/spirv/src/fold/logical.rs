//! Comparisons, booleans and selections.

use std::cmp::Ordering;

use terrace_api::prelude::*;

use super::{filled, free_operands};

fn compare(
    op: Op,
    b: &Builder<'_>,
    order: fn(&ApInt, &ApInt) -> Ordering,
    holds: fn(Ordering) -> bool,
) -> Option<Folded> {
    let [left, right] = free_operands(op, b)?;
    if left == right {
        return filled(op, b, holds(Ordering::Equal).into());
    }
    fold_binary(op, b, |x, y| Some(holds(order(&x, &y))))
}

macro_rules! comparisons {
    ($($name:ident = $order:ident $holds:ident;)*) => {$(
        pub fn $name(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
            compare(op, b, ApInt::$order, Ordering::$holds)
        }
    )*};
}

comparisons! {
    equal = unsigned_cmp is_eq;
    not_equal = unsigned_cmp is_ne;
    signed_greater = signed_cmp is_gt;
    signed_at_least = signed_cmp is_ge;
    signed_less = signed_cmp is_lt;
    signed_at_most = signed_cmp is_le;
    unsigned_greater = unsigned_cmp is_gt;
    unsigned_at_least = unsigned_cmp is_ge;
    unsigned_less = unsigned_cmp is_lt;
    unsigned_at_most = unsigned_cmp is_le;
}

pub fn differ(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let [left, right] = free_operands(op, b)?;
    if b.is_zero(right) { Some(left.into()) } else { not_equal(op, b) }
}

pub fn and(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let [left, right] = free_operands(op, b)?;
    Some(if b.constant_bool(right)? { left.into() } else { b.constant(right)?.into() })
}

pub fn or(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let [left, right] = free_operands(op, b)?;
    Some(if b.constant_bool(right)? { b.constant(right)?.into() } else { left.into() })
}

pub fn select(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    let [condition, if_true, if_false] = free_operands(op, b)?;
    if if_true == if_false {
        return Some(if_true.into());
    }
    match b.constant_bool(condition) {
        Some(holds) => Some(if holds { if_true } else { if_false }.into()),
        None => {
            let constants = [b.constant(condition)?, b.constant(if_true)?, b.constant(if_false)?];
            let pick = |[holds, x, y]: [Attr; 3]| Some(if holds.as_bool()? { x } else { y });
            let is_defined = !constants.into_iter().any(is_poison);
            map_constants(constants, if_true.ty(b), pick).filter(|_| is_defined).map(Folded::from)
        }
    }
}
