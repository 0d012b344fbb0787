//! What each type becomes.

use terrace_api::prelude::*;
use terrace_conversion::{Conversion, Converter};
use terrace_llvm::{self as llvm, LLVMArrayType, LLVMPointerType, LLVMStructType};

use crate::Options;
use crate::waiting::must_wait;

/// A conversion that has the rules for all builtin types, and no patterns yet.
pub fn type_conversion(options: Options) -> Conversion {
    let index = Type::integer(if options.index_bitwidth == 0 { 64 } else { options.index_bitwidth });
    let mut conversion = Conversion::new();
    conversion.type_rule(move |ty, conversion| convert(ty, index, conversion)).leave_where(must_wait);
    conversion
}

/// What `ty` becomes, if LLVM has that type.
pub fn lowered_type(c: &mut Converter<'_>, ty: Type) -> Option<Type> {
    Some(c.ty(ty))
        .filter(|&ty| llvm::is_compatible_outer(ty) && llvm::is_compatible_outer(ty.element_or_self()))
}

/// Passes if LLVM has a type for every operand and result of `op`.
pub(crate) fn require_lowered_types(c: &mut Converter<'_>, op: Op) -> Option<()> {
    let mut types = op.operand_types(c).into_iter().chain(op.result_types(c));
    types.try_for_each(|ty| lowered_type(c, ty).map(drop))
}

fn convert(ty: Type, index: Type, conversion: &Conversion) -> Option<Type> {
    let inner = |ty| Some(conversion.convert_type(ty)).filter(|&ty| llvm::is_compatible(ty));
    if ty.is_index() {
        Some(index)
    } else if ty.is_integer() || ty.is_float() && ty.bit_width()? <= 8 {
        // LLVM has no small floats, so they travel as their bits.
        Some(Type::integer(ty.bit_width()?))
    } else if let Some(part) = ty.as_complex() {
        Some(*LLVMStructType::literal(&[inner(part)?; 2]))
    } else if ty.as_function().is_some() {
        Some(llvm::pointer_type())
    } else if ty.is_vector() {
        vector(ty, inner(ty.element_type()?)?)
    } else if ty.is_memref() {
        inner(ty.element_type()?)?;
        let pointer = pointer_into(ty)?;
        match ty.rank() {
            Some(rank) => ty.is_strided().then(|| descriptor(pointer, index, (rank > 0).then_some(rank))),
            None => Some(*LLVMStructType::literal(&[index, llvm::pointer_type()])),
        }
    } else if let Some(array) = LLVMArrayType::cast(ty) {
        Some(*LLVMArrayType::new(inner(array.element())?, array.length()))
    } else {
        let record = LLVMStructType::cast(ty).filter(|record| record.name().is_none())?;
        let fields: Types = record.fields().iter().map(|&field| inner(field)).collect::<Option<_>>()?;
        Some(*LLVMStructType::new(None, 0, &fields, record.is_packed()))
    }
}

/// The last dimension is a vector, and the others are arrays around it.
fn vector(ty: Type, element: Type) -> Option<Type> {
    let (&lanes, outer) = ty.shape()?.split_last().unwrap_or((&1, &[]));
    let (&is_scalable, outer_scalable) = ty.scalable_dims().split_last().unwrap_or((&false, &[]));
    let row = Type::scalable_vector(&[lanes], &[is_scalable], element);
    (!outer_scalable.contains(&true) && llvm::is_compatible_vector(row)).then(|| nested_arrays(outer, row))
}

pub(crate) fn nested_arrays(shape: &[i64], element: Type) -> Type {
    shape.iter().rev().fold(element, |inner, &length| *LLVMArrayType::new(inner, length as u64))
}

/// The struct of two pointers, an offset, and arrays of `length` sizes and strides.
pub(crate) fn descriptor(pointer: Type, index: Type, length: Option<usize>) -> Type {
    let mut fields: Types = smallvec![pointer, pointer, index];
    fields.extend(length.into_iter().flat_map(|length| [*LLVMArrayType::new(index, length as u64); 2]));
    *LLVMStructType::literal(&fields)
}

/// The number of the address space of a memref type.
pub(crate) fn address_space(memref: Type) -> Option<u32> {
    let number = memref.memory_space().map_or(Some(0), Attr::as_i64)?;
    u32::try_from(number).ok().filter(|&number| number < 1 << 24)
}

/// The type of a pointer to an element of a memref type.
pub(crate) fn pointer_into(memref: Type) -> Option<Type> {
    address_space(memref)
        .map(|space| if space == 0 { llvm::pointer_type() } else { *LLVMPointerType::new(space) })
}
