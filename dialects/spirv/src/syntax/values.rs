//! The syntax of constants, and of ops whose types follow from one of them.

use terrace_api::prelude::*;

use crate::{
    CompositeExtractOp, ConstantOp, ExtendedArithmeticOp, I32ArrayAttr, StructType, TensorArmType, type_at,
};

/// The type follows the value unless the value has it. A builtin tensor only lists the elements of an array.
pub fn parse_constant(p: &mut OpParser<'_>) -> Result {
    let value = p.attr()?;
    let ty = match value.ty().filter(|&ty| ty != Type::NONE && !ty.is_tensor()) {
        Some(ty) if TensorArmType::cast(ty).is_none() || p.peek() != b':' => ty,
        _ => p.colon_type()?,
    };
    p.set_attr(ConstantOp::VALUE, value);
    p.set_type(ConstantOp::CONSTANT, ty);
    p.attr_dict()
}

pub fn print_constant(op: ConstantOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    let (value, ty) = (op.value(ir), op.constant(ir).ty(ir));
    p.text(" ").attr(value);
    if value.ty() != Some(ty) {
        p.text(" : ").ty(ty);
    }
    p.attr_dict(op, &[ConstantOp::VALUE]);
}

/// `%true`, `%cst5_i32`, `%cst_f32`, `%cst_vec_4xf32` or `%cst`.
pub fn name_constant(op: ConstantOp, ir: &Ir, namer: &mut Namer<'_>) {
    let result = op.constant(ir);
    let ty = result.ty(ir);
    if ty == Type::F32 {
        return namer.name_first_result(*op, ir, "cst_f32");
    }
    let value = op.value(ir);
    match (value.as_bool(), value.as_apint()) {
        (Some(truth), _) => namer.name(result, truth),
        (_, Some(number)) if ty.is_unsigned_integer() => {
            namer.name(result, format_args!("cst{}_{ty}", number.to_u64().unwrap_or_default()));
        }
        (_, Some(number)) => {
            namer.name(result, format_args!("cst{}_{ty}", number.to_i64().unwrap_or_default()))
        }
        _ if ty.is_float() => namer.name(result, format_args!("cst_{ty}")),
        _ if ty.is_vector() => {
            namer.name(
                result,
                format_args!("cst_vec_{}x{}", crate::component_count(ty), ty.element_or_self()),
            );
        }
        _ => namer.name_first_result(*op, ir, "cst"),
    }
}

pub fn parse_extract(p: &mut OpParser<'_>) -> Result {
    p.field(CompositeExtractOp::COMPOSITE)?;
    let (start, indices) = (p.offset(), p.attr()?);
    p.set_attr(CompositeExtractOp::INDICES, indices);
    p.attr_dict()?;
    let composite = p.colon_type()?;
    let component = match I32ArrayAttr::try_read(indices) {
        Some(indices) => type_at(composite, indices),
        None => Err(error!("expected indices such as [0 : i32], found {indices}")),
    };
    p.set_type(CompositeExtractOp::COMPOSITE, composite);
    p.set_type(CompositeExtractOp::COMPONENT, component.map_err(|error| error.at(Place::Offset(start)))?);
    Ok(())
}

pub fn print_extract(op: CompositeExtractOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    p.text(" ").operand(op.composite(ir)).attr(op.required_attr_of(ir, CompositeExtractOp::INDICES));
    p.attr_dict(op, &[CompositeExtractOp::INDICES]).text(" : ").ty(op.composite(ir).ty(ir));
}

/// Reads `{attributes} %a, %b : !spirv.struct<(i32, i32)>`.
pub fn parse_extended(p: &mut OpParser<'_>) -> Result {
    p.attr_dict()?;
    p.field(ExtendedArithmeticOp::OPERAND1)?;
    p.expect(",")?;
    p.field(ExtendedArithmeticOp::OPERAND2)?;
    p.expect(":")?;
    let (start, ty) = (p.offset(), p.ty()?);
    let Some(&[half, _]) = StructType::cast(ty).map(StructType::members) else {
        return Err(p.error_at(start, format!("expected a struct of two members, found {ty}")));
    };
    p.set_type(ExtendedArithmeticOp::OPERAND1, half);
    p.set_type(ExtendedArithmeticOp::RESULT, ty);
    Ok(())
}

pub fn print_extended(op: ExtendedArithmeticOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    p.text(" ").attr_dict(op, &[]).operands(op.iter_operands(ir)).text(" : ").ty(op.result(ir).ty(ir));
}
