//! The conditions that ops put on their operands and results.

use terrace_api::prelude::*;

use crate::*;

/// The element of a vector that LLVM has, or else `ty` itself.
#[inline]
pub fn lane(ty: Type) -> Type {
    if is_compatible_vector(ty) { ty.element_or_self() } else { ty }
}

type_constraints! {
    pub LLVM_TYPE = "a type that LLVM has", is_compatible_outer;
    pub PRIMITIVE = "the type of an LLVM value", |ty| is_compatible_outer(ty) && !is_valueless(ty);
    pub LOADABLE = "an LLVM type that has a size", is_loadable;
    pub AGGREGATE = "an LLVM struct or array", is_aggregate;
    pub NON_AGGREGATE = "an LLVM type that is no struct or array", |ty| is_compatible_outer(ty) && !is_aggregate(ty);
    pub POINTER = "an LLVM pointer", is_pointer;
    pub FLOAT = "a float that LLVM has", is_compatible_float;
    pub TOKEN = "an LLVM token", |ty| LLVMTokenType::cast(ty).is_some();
    pub VECTOR = "a vector that LLVM has", is_compatible_vector;
    pub BOOLS = "i1 or a 1-D vector of i1", |ty| lane(ty) == Type::I1;
    pub INTEGERS = "a signless integer or a 1-D vector of them", |ty| lane(ty).is_signless_integer();
    pub ANY_INTEGERS = "an integer or a 1-D vector of them", |ty| lane(ty).is_integer();
    pub FLOATS = "an LLVM float or a 1-D vector of them", |ty| is_compatible_float(lane(ty));
    pub POINTERS = "an LLVM pointer or a 1-D vector of them", |ty| is_pointer(lane(ty));
    pub INTEGERS_OR_POINTERS = "a signless integer, an LLVM pointer, or a 1-D vector of either",
        |ty| lane(ty).is_signless_integer() || is_pointer(lane(ty));
    pub INTEGER_OR_POINTER = "a signless integer or an LLVM pointer", |ty| ty.is_signless_integer() || is_pointer(ty);
    pub MASK = "a 1-D vector of i1", |ty| ty.is_vector() && lane(ty) == Type::I1;
    pub INTEGER_VECTOR = "a 1-D vector of signless integers", |ty| ty.is_vector() && lane(ty).is_signless_integer();
    pub FLOAT_VECTOR = "a 1-D vector of LLVM floats", |ty| ty.is_vector() && is_compatible_float(lane(ty));
    pub POINTER_VECTOR = "a 1-D vector of LLVM pointers", |ty| ty.is_vector() && is_pointer(lane(ty));
}

attr_spec! {
    pub FunctionAttr(LLVMFunctionType => LLVMFunctionType) = "an LLVM function type", AttrForm::Any,
        |attr| LLVMFunctionType::cast(attr.as_type()?), |ty| Attr::from_type(*ty);
    pub OverflowBits(IntegerOverflowFlags => IntegerOverflowFlags) = "overflow flags, or an i32 with their bits",
        AttrForm::Custom {
            parse: |p| p.optional_constrained(Keyword::<IntegerOverflowFlags>::CONSTRAINT),
            print: |p, flags| OverflowBits::read(flags).print(p),
        },
        |attr| Keyword::try_read(attr).or_else(|| IntegerOverflowFlags::from_attr(attr)), Keyword::make;
}

/// The type of a comparison of values of type `ty`.
pub fn bools_like(ty: Type) -> Type {
    if ty.is_vector() { ty.with_element(Type::I1) } else { Type::I1 }
}

/// The struct of a value of type `ty` and a flag.
pub fn with_flag(ty: Type) -> Type {
    *LLVMStructType::literal(&[ty, Type::I1])
}

pub fn extracted_type(spec: &OpSpec, ir: &Ir) -> Result<Types> {
    let position = spec.attr_of(ExtractValueOp::POSITION).and_then(Attr::as_dense_array);
    Ok(smallvec![type_at(spec.operands[0].ty(ir), position.unwrap_or_default())?])
}

pub fn shuffled_type(spec: &OpSpec, ir: &Ir) -> Result<Types> {
    let mask = spec.attr_of(ShuffleVectorOp::MASK).and_then(Attr::as_dense_array).unwrap_or_default();
    let source = spec.operands[0].ty(ir);
    ensure!(is_compatible_vector(source), "shuffles vectors that LLVM has, but was given {source}");
    ensure!(!mask.is_empty(), "its mask cannot be empty");
    Ok(smallvec![Type::scalable_vector(&[mask.len() as i64], source.scalable_dims(), lane(source))])
}
