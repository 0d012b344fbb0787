//! Which types LLVM IR can express.

use terrace_api::prelude::*;

use super::*;

/// Whether `ty` is `!llvm.ptr`, in any address space.
#[inline]
pub fn is_pointer(ty: Type) -> bool {
    LLVMPointerType::cast(ty).is_some()
}

/// Whether `ty` is a struct or an array.
#[inline]
pub fn is_aggregate(ty: Type) -> bool {
    LLVMStructType::cast(ty).is_some() || LLVMArrayType::cast(ty).is_some()
}

/// Whether `ty` is one of LLVM's floats.
#[inline]
pub fn is_compatible_float(ty: Type) -> bool {
    use FloatFormat::{BF16, F16, F32, F64, F80, F128};
    matches!(ty.float_format(), Some(F16 | BF16 | F32 | F64 | F80 | F128))
        || LLVMPPCFP128Type::cast(ty).is_some()
}

/// Whether `ty` is a vector of one dimension that holds signless integers, LLVM's floats or pointers.
#[inline]
pub fn is_compatible_vector(ty: Type) -> bool {
    matches!(*ty.kind(), TypeKind::Vector { shape: [_], element, .. }
        if element.is_signless_integer() || is_compatible_float(element) || is_pointer(element))
}

/// Whether LLVM has a type like `ty`, whatever it contains.
#[inline]
pub fn is_compatible_outer(ty: Type) -> bool {
    match *ty.kind() {
        TypeKind::Dialect { def, .. } => def.dialect == "llvm",
        TypeKind::Vector { shape, .. } => shape.len() == 1,
        _ => ty.is_signless_integer() || is_compatible_float(ty),
    }
}

/// Whether LLVM has `ty` and everything in it.
pub fn is_compatible(ty: Type) -> bool {
    holds_only_compatible(ty, &mut FxHashSet::default())
}

fn holds_only_compatible(ty: Type, seen: &mut FxHashSet<Type>) -> bool {
    let mut all = |types: &[Type]| types.iter().all(|&inner| holds_only_compatible(inner, seen));
    if let Some(array) = LLVMArrayType::cast(ty) {
        all(&[array.element()])
    } else if let Some(function) = LLVMFunctionType::cast(ty) {
        all(function.inputs()) && all(function.result().as_slice())
    } else if let Some(target) = LLVMTargetExtType::cast(ty) {
        all(target.type_params())
    } else if let Some(record) = LLVMStructType::cast(ty) {
        // Only an identified struct can contain itself.
        let is_known = record.name().is_some() && !seen.insert(ty);
        is_known || record.fields().iter().all(|&field| holds_only_compatible(field, seen))
    } else {
        is_compatible_outer(ty) && is_compatible_outer(ty.element_or_self())
    }
}

/// Whether `ty` is a type that no value has: void, or that of a function.
#[inline]
pub(crate) fn is_valueless(ty: Type) -> bool {
    LLVMVoidType::cast(ty).is_some() || LLVMFunctionType::cast(ty).is_some()
}

/// Whether values of type `ty` can be loaded and stored.
#[inline]
pub fn is_loadable(ty: Type) -> bool {
    is_compatible_outer(ty)
        && !is_valueless(ty)
        && !LLVMStructType::cast(ty).is_some_and(LLVMStructType::is_opaque)
        && LLVMTargetExtType::cast(ty).is_none_or(LLVMTargetExtType::fits_in_memory)
}

impl LLVMTargetExtType {
    /// Whether a value can be zero, and be a global.
    pub(crate) fn is_plain_data(self) -> bool {
        self.name().bytes().starts_with(b"spirv.")
    }

    pub(crate) fn fits_in_memory(self) -> bool {
        self.is_plain_data() || self.name().bytes() == b"aarch64.svcount"
    }
}
