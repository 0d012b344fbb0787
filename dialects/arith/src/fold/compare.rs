//! Comparisons and selections.

use std::cmp::Ordering;

use terrace_api::prelude::*;

use super::{input_of, pair};
use crate::{CmpFOp, CmpIOp, CmpIPredicate, IntExtendOp, SelectOp};

pub fn integers(op: CmpIOp, b: &mut Builder<'_>) -> Option<Folded> {
    let ((lhs, rhs), predicate, ty) = (pair(op, b), op.predicate(b), op.result(b).ty(b));
    if lhs == rhs {
        return Attr::number(ty, predicate.accepts(Ordering::Equal).into()).map(Folded::from);
    }
    let Some(right) = b.constant(rhs) else {
        b.constant(lhs)?;
        op.set_predicate(b, predicate.swapped());
        b.set_operands(op, &[rhs, lhs]);
        return Some(Folded::InPlace);
    };
    let tested = match predicate {
        CmpIPredicate::Ne if b.is_zero(right) => input_of::<IntExtendOp>(lhs, b).or(Some(lhs)),
        CmpIPredicate::Eq if b.is_one(right) => Some(lhs),
        _ => None,
    };
    if let Some(boolean) = tested.filter(|tested| tested.ty(b) == ty) {
        return Some(boolean.into());
    }
    let left = b.constant(lhs).filter(|&left| !is_poison(left) && !is_poison(right))?;
    map_constants([left, right], ty, |[x, y]: [ApInt; 2]| Some(predicate.holds(&x, &y))).map(Folded::from)
}

pub fn floats(op: CmpFOp, b: &mut Builder<'_>) -> Option<Folded> {
    let [lhs, rhs] = [op.lhs(b), op.rhs(b)].map(|value| b.constant(value)?.as_float());
    let has_nan = lhs.is_some_and(Float::is_nan) || rhs.is_some_and(Float::is_nan);
    let order = if has_nan { None } else { lhs?.compare(rhs?) };
    Some(Attr::bool(op.predicate(b).accepts(order)).into())
}

pub fn select(op: SelectOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (condition, on_true, on_false) = (op.condition(b), op.true_value(b), op.false_value(b));
    let picked = match b.constant_bool(condition) {
        _ if on_true == on_false => on_true,
        Some(true) => on_true,
        Some(false) => on_false,
        None if b.is_poison(on_true) => on_false,
        None if b.is_poison(on_false) => on_true,
        None if on_true.ty(b) == Type::I1 && b.is_one(on_true) && b.is_zero(on_false) => condition,
        None => return select_among_compared(op, b).map(Folded::from).or_else(|| select_elements(op, b)),
    };
    Some(picked.into())
}

/// `x == y ? x : y` is `y`, and `x != y ? x : y` is `x`.
fn select_among_compared(op: SelectOp, ir: &Ir) -> Option<Value> {
    let comparison = op.condition(ir).defined_by::<CmpIOp>(ir)?;
    let (on_true, on_false) = (op.true_value(ir), op.false_value(ir));
    match comparison.predicate(ir) {
        _ if ![(on_true, on_false), (on_false, on_true)].contains(&pair(comparison, ir)) => None,
        CmpIPredicate::Eq => Some(on_false),
        CmpIPredicate::Ne => Some(on_true),
        _ => None,
    }
}

fn select_elements(op: SelectOp, b: &Builder<'_>) -> Option<Folded> {
    b.constant(op.condition(b))?.as_elements()?;
    fold_ternary(op, b, |condition: Attr, x, y| Some(if condition.as_bool()? { x } else { y }))
}
