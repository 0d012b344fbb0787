//! The kinds of type that ops take and give.

use terrace_api::prelude::*;

use crate::types::*;

/// Whether `ty` is an integer of 8, 16, 32 or 64 bits, of any signedness.
#[inline]
pub fn is_integer(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Integer { width: 8 | 16 | 32 | 64, .. })
}

/// Whether `ty` is `f16`, `f32` or `f64`.
#[inline]
pub fn is_float(ty: Type) -> bool {
    ty == Type::F32 || ty == Type::F16 || ty == Type::F64
}

fn is_any_float(ty: Type) -> bool {
    is_float(ty) || ty == Type::BF16
}

fn is_bool(ty: Type) -> bool {
    ty == Type::I1
}

fn is_number(ty: Type) -> bool {
    is_float(ty) || is_integer(ty)
}

fn is_unsigned(ty: Type) -> bool {
    is_integer(ty) && !ty.is_signed_integer()
}

fn is_unsigned_word(ty: Type) -> bool {
    is_unsigned(ty) && ty.bit_width() == Some(32)
}

/// Whether `ty` is a boolean, an integer or a float that SPIR-V has.
#[inline]
pub fn is_scalar(ty: Type) -> bool {
    is_any_float(ty) || is_bool(ty) || is_integer(ty)
}

/// The element of a vector that SPIR-V has the length for, or else `ty` itself.
#[inline]
pub fn component(ty: Type) -> Type {
    match *ty.kind() {
        TypeKind::Vector { shape: [2 | 3 | 4 | 8 | 16], element, .. } if !ty.is_scalable() => element,
        _ => ty,
    }
}

/// As [`component`], and the element of a cooperative matrix too.
#[inline]
fn arithmetic_component(ty: Type) -> Type {
    CooperativeMatrixType::cast(ty).map_or_else(|| component(ty), CooperativeMatrixType::element)
}

/// Whether `ty` is a vector of 2, 3, 4, 8 or 16 scalars.
#[inline]
pub fn is_vector(ty: Type) -> bool {
    ty.is_vector() && is_scalar(component(ty))
}

fn is_vector_of(length: u32, accepts: fn(Type) -> bool, ty: Type) -> bool {
    component_count(ty) == length && accepts(component(ty))
}

/// Whether `ty` is one of this dialect's.
#[inline]
pub fn is_of_dialect(ty: Type) -> bool {
    ty.def().is_some_and(|def| def.dialect == "spirv")
}

/// Whether a value in a SPIR-V module can have the type `ty`.
#[inline]
pub fn is_spirv_type(ty: Type) -> bool {
    is_scalar(component(ty)) || is_of_dialect(ty) || ty == Type::NONE
}

fn is_pointer(ty: Type) -> bool {
    PointerType::cast(ty).is_some()
}

fn is_float_matrix(ty: Type) -> bool {
    MatrixType::cast(ty).is_some_and(|matrix| is_float(matrix.element()))
}

type_constraints! {
    pub SPIRV_TYPE = "a SPIR-V type", is_spirv_type;
    pub INTEGER = "an integer of 8, 16, 32 or 64 bits", is_integer;
    pub UNSIGNED = "a signless or unsigned integer of 8, 16, 32 or 64 bits", is_unsigned;
    pub UNSIGNED_WORD = "i32 or ui32", is_unsigned_word;
    pub FLOAT = "f16, f32 or f64", is_float;
    pub FLOAT_OR_BFLOAT = "f16, bf16, f32 or f64", is_any_float;
    pub NUMBER = "an integer, f16, f32 or f64", is_number;
    pub NUMBER_OR_BFLOAT = "an integer or a float", |ty| is_number(ty) || ty == Type::BF16;
    pub SCALAR = "a boolean, an integer or a float", is_scalar;

    pub BOOLS = "i1, or a vector of 2, 3, 4, 8 or 16 of them", |ty| is_bool(component(ty));
    pub INTEGERS = "an integer of 8 to 64 bits, or a vector of 2, 3, 4, 8 or 16 of them", |ty| is_integer(component(ty));
    pub I16S = "i16, or a vector of 2, 3, 4, 8 or 16 of them", |ty| component(ty) == Type::I16;
    pub I32S = "i32, or a vector of 2, 3, 4, 8 or 16 of them", |ty| component(ty) == Type::I32;
    pub FLOATS = "f16, f32 or f64, or a vector of 2, 3, 4, 8 or 16 of them", |ty| is_float(component(ty));
    pub F32S = "f32, or a vector of 2, 3, 4, 8 or 16 of them", |ty| component(ty) == Type::F32;
    pub SHORT_FLOATS = "f16 or f32, or a vector of 2, 3, 4, 8 or 16 of them",
        |ty| [Type::F32, Type::F16].contains(&component(ty));
    pub NUMBERS = "an integer or a float, or a vector of 2, 3, 4, 8 or 16 of them", |ty| is_number(component(ty));
    pub NUMBERS_OR_BOOLS = "a boolean, an integer, f16, f32 or f64, or a vector of them",
        |ty| is_number(component(ty)) || is_bool(component(ty));
    pub SCALARS = "a scalar, or a vector of 2, 3, 4, 8 or 16 of them", |ty| is_scalar(component(ty));
    pub SCALARS_OR_POINTER = "a scalar, a vector or a pointer", |ty| is_scalar(component(ty)) || is_pointer(ty);

    pub INTEGER_DATA = "an integer of 8 to 64 bits, or a vector or cooperative matrix of them",
        |ty| is_integer(arithmetic_component(ty));
    pub FLOAT_DATA = "f16, f32 or f64, or a vector or cooperative matrix of them",
        |ty| ty == Type::F32 || is_float(arithmetic_component(ty));
    pub FLOAT_OR_BFLOAT_DATA = "a float, or a vector or cooperative matrix of them",
        |ty| is_any_float(arithmetic_component(ty));

    pub VECTOR = "a vector of 2, 3, 4, 8 or 16 scalars", is_vector;
    pub FLOAT_VECTOR = "a vector of f16, f32 or f64", |ty| ty.is_vector() && is_float(component(ty));
    pub FLOAT_OR_BFLOAT_VECTOR = "a vector of floats", |ty| ty.is_vector() && is_any_float(component(ty));
    pub SHORT_FLOAT_VECTOR = "a vector of 2, 3 or 4 floats",
        |ty| (2..=4).contains(&component_count(ty)) && is_float(component(ty));
    pub TWO_F32 = "vector<2xf32>", |ty| is_vector_of(2, |it| it == Type::F32, ty);
    pub FOUR_F32 = "vector<4xf32>", |ty| is_vector_of(4, |it| it == Type::F32, ty);
    pub FOUR_NUMBERS = "a vector of 4 integers or floats", |ty| is_vector_of(4, is_number, ty);
    pub FOUR_WORDS = "a vector of 4 integers of 32 bits",
        |ty| is_vector_of(4, |it| is_integer(it) && it.bit_width() == Some(32), ty);
    pub FOUR_UNSIGNED = "a vector of 4 signless or unsigned integers", |ty| is_vector_of(4, is_unsigned, ty);
    pub FOUR_UNSIGNED_WORDS = "vector<4xi32> or vector<4xui32>", |ty| is_vector_of(4, is_unsigned_word, ty);

    pub COMPOSITE = "a vector, array, struct, matrix or tensor of SPIR-V", |ty| Members::of(ty).is_some();
    pub POINTER = "a !spirv.ptr", is_pointer;
    pub STRUCT = "a !spirv.struct", |ty| StructType::cast(ty).is_some();
    pub MATRIX = "a !spirv.matrix", |ty| MatrixType::cast(ty).is_some();
    pub FLOAT_MATRIX = "a !spirv.matrix of f16, f32 or f64", is_float_matrix;
    pub COOPERATIVE_MATRIX = "a !spirv.coopmatrix", |ty| CooperativeMatrixType::cast(ty).is_some();
    pub SCALABLE_MATRIX = "a !spirv.matrix, or a !spirv.coopmatrix of floats",
        |ty| MatrixType::cast(ty).is_some() || CooperativeMatrixType::cast(ty).is_some_and(|it| is_float(it.element()));
    pub IMAGE = "a !spirv.image", |ty| ImageType::cast(ty).is_some();
    pub SAMPLED_IMAGE = "a !spirv.sampled_image", |ty| SampledImageType::cast(ty).is_some();
    pub ARM_TENSOR = "a !spirv.arm.tensor", |ty| TensorArmType::cast(ty).is_some();
}

/// What a pointer points to.
#[inline]
pub fn pointee(pointer: Type) -> Option<Type> {
    PointerType::cast(pointer).map(PointerType::pointee)
}

/// The booleans that have the shape of `ty`.
#[inline]
pub fn bools_like(ty: Type) -> Type {
    if ty.is_vector() { ty.with_element(Type::I1) } else { Type::I1 }
}

/// The image in an image or a sampled image.
pub fn image_in(ty: Type) -> Option<ImageType> {
    ImageType::cast(ty).or_else(|| SampledImageType::cast(ty).map(SampledImageType::image))
}
