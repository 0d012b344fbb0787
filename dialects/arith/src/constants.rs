//! Creating constants.

use terrace_api::prelude::*;

use crate::ConstantOp;

impl ConstantOp {
    /// A new constant that holds `value`, which must have a type.
    pub fn of(b: &mut Builder<'_>, value: Attr) -> Value {
        Self::build(b, value).result(b)
    }

    /// A new `index` constant.
    pub fn index(b: &mut Builder<'_>, value: i64) -> Value {
        Self::of(b, Attr::index(value))
    }

    /// A new `i1` constant.
    pub fn bool(b: &mut Builder<'_>, value: bool) -> Value {
        Self::of(b, Attr::bool(value))
    }

    /// A new constant of an integer or index type, or a splat if `ty` is a vector or tensor of static shape.
    pub fn integer(b: &mut Builder<'_>, ty: Type, value: i64) -> Value {
        let scalar = Attr::integer(ty.element_or_self(), value);
        Self::of(b, if ty.is_shaped() { Attr::splat(ty, scalar) } else { scalar })
    }

    /// A new float constant.
    pub fn float(b: &mut Builder<'_>, value: impl Into<Float>) -> Value {
        Self::of(b, Attr::float(value.into()))
    }

    /// A new constant of any type that this op can express, with `value` in each element.
    pub fn number(b: &mut Builder<'_>, ty: Type, value: i64) -> Option<Value> {
        let value = Attr::number(ty, value).filter(|&value| Self::can_hold(value, ty))?;
        Some(Self::of(b, value))
    }

    /// Whether this op can yield `value` as a result of type `ty`.
    pub fn can_hold(value: Attr, ty: Type) -> bool {
        value.ty() == Some(ty) && crate::verify::constant_fault(value, ty).is_none()
    }
}

/// Creates the `arith.constant` or `ub.poison` that yields `value` as a `ty`, if either can.
pub fn materialize_constant(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Op> {
    if ConstantOp::can_hold(value, ty) {
        Some(ConstantOp::build(b, value).into())
    } else {
        terrace_ub::materialize_constant(b, value, ty)
    }
}

/// The value itself, or a new `index` constant for an integer. Any other constant becomes poison.
pub fn materialize_index(b: &mut Builder<'_>, index: ValueOrAttr) -> Value {
    match index {
        ValueOrAttr::Value(value) => value,
        ValueOrAttr::Attr(attr) => match attr.as_i64() {
            Some(number) => ConstantOp::index(b, number),
            None => terrace_ub::PoisonOp::build(b, Type::INDEX).result(b),
        },
    }
}

/// [`materialize_index`] of each entry, in order.
pub fn materialize_indices(b: &mut Builder<'_>, indices: &[ValueOrAttr]) -> Values {
    indices.iter().map(|&index| materialize_index(b, index)).collect()
}

/// A vector or tensor of `i1` with the shape of `ty`, or else `i1`.
pub fn bool_like(ty: Type) -> Type {
    if ty.is_shaped() { ty.with_element(Type::I1) } else { Type::I1 }
}
