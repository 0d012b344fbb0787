//! Folds. Each tries the op's identities and then its constants, and declines where the result is undefined.
//!
//! The constant of a commutative op is on the right, because the trait moves it there.

pub mod bitwise;
pub mod cast;
pub mod compare;
pub mod float;
pub mod integer;

use terrace_api::prelude::*;

/// The first two operands.
#[inline]
pub fn pair(op: impl Into<Op>, ir: &Ir) -> (Value, Value) {
    let op = op.into();
    (op.operand(ir, 0), op.operand(ir, 1))
}

/// The operands of the `T` that defines `value`.
#[inline]
pub fn pair_of<T: OpKind + Into<Op>>(value: Value, ir: &Ir) -> Option<(Value, Value)> {
    Some(pair(value.defined_by::<T>(ir)?, ir))
}

/// The operand of the unary `T` that defines `value`.
#[inline]
pub fn input_of<T: OpKind + Into<Op>>(value: Value, ir: &Ir) -> Option<Value> {
    Some(value.defined_by::<T>(ir)?.into().operand(ir, 0))
}

/// The other of two values, if `one` is among them.
#[inline]
fn other_of((first, second): (Value, Value), one: Value) -> Option<Value> {
    if second == one { Some(first) } else { (first == one).then_some(second) }
}

/// The width of the elements of `value`, with 64 for `index`.
pub fn width_of(value: Value, ir: &Ir) -> Option<u32> {
    value.ty(ir).element_or_self().storage_width()
}

/// Zeros in the type of `value`, unless its shape is dynamic.
fn zero_like(value: Value, ir: &Ir) -> Option<Folded> {
    Attr::zero(value.ty(ir)).map(Folded::from)
}

/// Folds two integer constants. A plain function keeps this to one copy of the element loop.
fn integers(op: Op, b: &Builder<'_>, compute: fn(&ApInt, &ApInt) -> Option<ApInt>) -> Option<Folded> {
    fold_binary(op, b, |x: ApInt, y| compute(&x, &y))
}
