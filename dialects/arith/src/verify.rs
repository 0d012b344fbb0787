use std::cmp::Ordering;

use terrace_api::prelude::*;

use crate::{ConstantOp, SelectOp, bool_like};

/// Why `arith.constant` cannot yield `value`, whose type is `ty`.
#[inline]
pub fn constant_fault(value: Attr, ty: Type) -> Option<&'static str> {
    if value.is_integer() {
        (!ty.is_signless_integer_or_index()).then_some("an integer constant must be signless")
    } else if value.is_elements() {
        (ty.is_scalable() && value.splat_value().is_none())
            .then_some("the length of a scalable vector is unknown, so its constant must be a splat")
    } else {
        value.as_float().is_none().then_some("its value must be an integer, a float or elements")
    }
}

pub fn constant(op: ConstantOp, ir: &Ir) -> Result {
    match constant_fault(op.value(ir), op.result(ir).ty(ir)) {
        Some(fault) => bail!("{fault}"),
        None => Ok(()),
    }
}

/// What the casts that also take memrefs convert.
#[inline]
pub fn cast_element(ty: Type) -> Type {
    if ty.is_ranked_memref() { ty.element_or_self() } else { scalar_of(ty) }
}

/// The element types that a cast goes from and to, once it is known to keep their container.
#[inline]
fn cast_elements(op: Op, ir: &Ir) -> Result<(Type, Type)> {
    let (from, to) = (op.operand(ir, 0).ty(ir), op.result(ir, 0).ty(ir));
    if !from.is_shaped() && !to.is_shaped() {
        return Ok((from, to));
    }
    let is_same_shape =
        if from.is_tensor() { from.shape() == to.shape() } else { from.has_compatible_shape(to) };
    ensure!(is_same_shape, "a cast keeps the shape, but {from} and {to} differ in it");
    ensure!(from.encoding() == to.encoding(), "a cast keeps the encoding, but {from} and {to} differ in it");
    Ok((from.element_or_self(), to.element_or_self()))
}

pub fn cast(op: Op, ir: &Ir) -> Result {
    cast_elements(op, ir).map(drop)
}

#[inline]
fn resizing_cast(op: Op, ir: &Ir, wanted: Ordering, relation: &str) -> Result {
    let (from, to) = cast_elements(op, ir)?;
    ensure!(
        to.bit_width().cmp(&from.bit_width()) == wanted,
        "the result type {to} must be {relation} {from}"
    );
    Ok(())
}

pub fn widening_cast(op: Op, ir: &Ir) -> Result {
    resizing_cast(op, ir, Ordering::Greater, "wider than")
}

pub fn narrowing_cast(op: Op, ir: &Ir) -> Result {
    resizing_cast(op, ir, Ordering::Less, "narrower than")
}

pub fn bitcast(op: Op, ir: &Ir) -> Result {
    resizing_cast(op, ir, Ordering::Equal, "as wide as")
}

pub fn index_cast(op: Op, ir: &Ir) -> Result {
    let (from, to) = cast_elements(op, ir)?;
    ensure!(from.is_index() != to.is_index(), "casts between index and an integer, not from {from} to {to}");
    Ok(())
}

pub fn select(op: SelectOp, ir: &Ir) -> Result {
    let (condition, result) = (op.condition(ir).ty(ir), op.result(ir).ty(ir));
    ensure!(
        condition == Type::I1 || condition == bool_like(result),
        "its condition must be i1 or have the shape of {result}, but is {condition}"
    );
    Ok(())
}
