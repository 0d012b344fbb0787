//! Stock conditions on types.

use crate::{DYNAMIC, Signedness, Type, TypeKind};

/// Declares [`TypeConstraint`](crate::TypeConstraint) constants, each with a summary and a test.
///
/// ```
/// terrace_attributes::type_constraints! {
///     pub FLOAT_MATRIX = "a matrix of floats", |ty| ty.rank() == Some(2) && ty.element_or_self().is_float();
/// }
/// ```
#[macro_export]
macro_rules! type_constraints {
    ($($(#[$meta:meta])* $visibility:vis $name:ident = $summary:literal, $accepts:expr;)*) => {$(
        $(#[$meta])*
        #[doc = concat!("Accepts ", $summary, ".")]
        $visibility const $name: $crate::TypeConstraint = $crate::TypeConstraint::new($summary, $accepts);
    )*};
}

/// The element of a vector or tensor, or else `ty` itself: what an elementwise op computes on.
#[inline]
pub fn scalar_of(ty: Type) -> Type {
    match *ty.kind() {
        TypeKind::Vector { element, .. }
        | TypeKind::Tensor { element, .. }
        | TypeKind::UnrankedTensor { element } => element,
        _ => ty,
    }
}

#[inline]
fn is_signless_or_index(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Integer { signedness: Signedness::Signless, .. } | TypeKind::Index)
}

fn is_static(ty: Type) -> bool {
    ty.shape().is_some_and(|shape| !shape.contains(&DYNAMIC))
}

fn is_scalable(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Vector { scalable, .. } if scalable.contains(&true))
}

type_constraints! {
    pub ANY_TYPE = "any type", |_| true;
    pub NONE_TYPE = "none", |ty| ty == Type::NONE;
    pub INDEX = "index", |ty| ty == Type::INDEX;
    pub I1 = "i1", |ty| ty == Type::I1;
    pub I8 = "i8", |ty| ty == Type::I8;
    pub I16 = "i16", |ty| ty == Type::I16;
    pub I32 = "i32", |ty| ty == Type::I32;
    pub I64 = "i64", |ty| ty == Type::I64;
    pub F16 = "f16", |ty| ty == Type::F16;
    pub BF16 = "bf16", |ty| ty == Type::BF16;
    pub F32 = "f32", |ty| ty == Type::F32;
    pub F64 = "f64", |ty| ty == Type::F64;

    pub ANY_INTEGER = "an integer", |ty| ty.is_integer();
    pub INTEGER_OR_INDEX = "an integer or index", |ty| ty.is_integer() || ty.is_index();
    pub SIGNLESS_INTEGER = "a signless integer", |ty| ty.is_signless_integer();
    pub SIGNLESS_INTEGER_OR_INDEX = "a signless integer or index", is_signless_or_index;
    pub SIGNLESS_INTEGER_OR_FLOAT = "a signless integer or a float",
        |ty| ty.is_signless_integer() || ty.is_float();
    pub ANY_FLOAT = "a float", |ty| ty.is_float();
    pub ANY_COMPLEX = "a complex type", |ty| matches!(ty.kind(), TypeKind::Complex(_));
    pub ANY_TUPLE = "a tuple", |ty| matches!(ty.kind(), TypeKind::Tuple(_));
    pub FUNCTION_TYPE = "a function type", |ty| ty.as_function().is_some();

    pub BOOL_LIKE = "i1, or a vector or tensor of i1", |ty| scalar_of(ty) == Type::I1;
    pub SIGNLESS_INTEGER_LIKE = "a signless integer, or a vector or tensor of them",
        |ty| scalar_of(ty).is_signless_integer();
    pub SIGNLESS_INTEGER_OR_INDEX_LIKE = "a signless integer or index, or a vector or tensor of them",
        |ty| is_signless_or_index(scalar_of(ty));
    pub FLOAT_LIKE = "a float, or a vector or tensor of floats", |ty| scalar_of(ty).is_float();
    pub SIGNLESS_INTEGER_OR_FLOAT_LIKE = "a signless integer or a float, or a vector or tensor of them",
        |ty| (SIGNLESS_INTEGER_OR_FLOAT.accepts)(scalar_of(ty));
    pub SIGNLESS_INTEGER_OR_INDEX_OR_FLOAT_LIKE =
        "a signless integer, index or float, or a vector or tensor of them",
        |ty| is_signless_or_index(scalar_of(ty)) || scalar_of(ty).is_float();

    pub ANY_SHAPED = "a vector, tensor or memref", |ty| ty.is_shaped();
    pub TENSOR_OR_MEMREF = "a tensor or memref", |ty| ty.is_tensor() || ty.is_memref();

    pub ANY_VECTOR = "a vector", |ty| ty.is_vector();
    pub NON_0_RANK_VECTOR = "a vector of rank 1 or more", |ty| ty.is_vector() && ty.rank() != Some(0);
    pub FIXED_VECTOR = "a vector of fixed length", |ty| ty.is_vector() && !is_scalable(ty);
    pub SCALABLE_VECTOR = "a scalable vector", is_scalable;

    pub ANY_TENSOR = "a tensor", |ty| ty.is_tensor();
    pub RANKED_TENSOR = "a ranked tensor", |ty| ty.is_ranked_tensor();
    pub UNRANKED_TENSOR = "an unranked tensor", |ty| ty.is_tensor() && ty.rank().is_none();
    pub NON_0_RANK_TENSOR = "a ranked tensor of rank 1 or more", |ty| ty.is_tensor() && ty.rank() > Some(0);
    pub NON_0_RANK_OR_UNRANKED_TENSOR = "a tensor that is unranked or of rank 1 or more",
        |ty| ty.is_tensor() && ty.rank() != Some(0);
    pub STATIC_TENSOR = "a tensor of static shape", |ty| ty.is_tensor() && is_static(ty);

    pub ANY_MEMREF = "a ranked or unranked memref", |ty| ty.is_memref();
    pub RANKED_MEMREF = "a ranked memref", |ty| ty.is_ranked_memref();
    pub UNRANKED_MEMREF = "an unranked memref", |ty| ty.is_memref() && ty.rank().is_none();
    pub NON_0_RANK_MEMREF = "a ranked memref of rank 1 or more", |ty| ty.is_memref() && ty.rank() > Some(0);
    pub NON_0_RANK_OR_UNRANKED_MEMREF = "a memref that is unranked or of rank 1 or more",
        |ty| ty.is_memref() && ty.rank() != Some(0);
    pub STATIC_MEMREF = "a memref of static shape", |ty| ty.is_memref() && is_static(ty);
    pub STRIDED_MEMREF = "a memref with a strided layout",
        |ty| ty.is_ranked_memref() && ty.strides_and_offset().is_some();
}
