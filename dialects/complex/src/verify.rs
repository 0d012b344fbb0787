use terrace_api::prelude::*;

use crate::{BitcastOp, ConstantOp, NumberAttr};

pub fn number(number: NumberAttr) -> Result {
    let (real, imag) = (number.real().format(), number.imag().format());
    ensure!(real == imag, "the parts of a complex number have one type, not {real} and {imag}");
    Ok(())
}

/// Whether these are two numbers of type `ty`.
pub fn are_parts(parts: &[Attr], ty: Type) -> bool {
    let is_part = |part: &Attr| part.ty() == Some(ty) && (part.is_integer() || part.as_float().is_some());
    parts.len() == 2 && parts.iter().all(is_part)
}

pub fn constant(op: ConstantOp, ir: &Ir) -> Result {
    let ty = op.result(ir).ty(ir);
    let part_type = ty.as_complex().unwrap_or(ty);
    ensure!(are_parts(op.value(ir), part_type), "its value must be two numbers of type {part_type}");
    Ok(())
}

pub fn bitcast(op: BitcastOp, ir: &Ir) -> Result {
    let (from, to) = (op.input(ir).ty(ir), op.result(ir).ty(ir));
    if from == to {
        return Ok(());
    }
    let (part, whole) = match (from.as_complex(), to.as_complex()) {
        (Some(part), None) if to.is_integer_or_float() => (part, to),
        (None, Some(part)) if from.is_integer_or_float() => (part, from),
        _ => bail!("casts between a complex number and an integer or float, not from {from} to {to}"),
    };
    ensure!(part.bit_width().map(|width| 2 * width) == whole.bit_width(), "{from} and {to} differ in width");
    Ok(())
}
