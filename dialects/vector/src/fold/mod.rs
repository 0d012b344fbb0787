//! Simplifications that create no op.

pub mod elements;
pub mod extract;
pub mod memory;
pub mod reshape;
pub mod slices;

use terrace_api::prelude::*;

/// The only operand of `op`, if it has the type of the result.
fn unchanged(ir: &Ir, op: Op) -> Option<Folded> {
    let source = op.operand(ir, 0);
    (source.ty(ir) == op.result(ir, 0).ty(ir)).then(|| source.into())
}

/// The poison that `value` is.
fn poison_of(b: &Builder<'_>, value: Value) -> Option<Folded> {
    b.constant(value).filter(|&attr| is_poison(attr)).map(Folded::from)
}

/// The elements of `value`, if it is a constant.
fn elements_of(b: &Builder<'_>, value: Value) -> Option<Elements> {
    b.constant(value)?.as_elements()
}

/// The number that the scalar `value` is, or that all the elements of the vector `value` are.
fn number_of(b: &Builder<'_>, value: Value) -> Option<Attr> {
    let is_number = |attr: &Attr| attr.is_integer() || attr.as_float().is_some();
    b.constant_scalar(value).filter(|attr| is_number(attr) && attr.ty() == Some(crate::lane_of(value.ty(b))))
}
