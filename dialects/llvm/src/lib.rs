//! The llvm dialect: the types, instructions, intrinsics and metadata of LLVM IR.

mod attributes;
mod build;
mod constraints;
mod fold;
mod inline;
mod interfaces;
mod intrinsics;
mod ops;
mod slots;
mod syntax;
mod types;
mod verify;

pub use attributes::*;
pub use build::*;
pub use intrinsics::*;
pub use ops::*;
use terrace_api::prelude::*;
pub use types::*;
pub use verify::attributes::suits_parameter;
pub use verify::symbols::check_adopted_body;
pub use verify::values::MAX_SUBVECTOR_BITS;

/// The llvm dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[
        &VALUE_OPS,
        &MEMORY_OPS,
        &CONTROL_OPS,
        &SYMBOL_OPS,
        &MATH_INTRINSICS,
        &MEMORY_INTRINSICS,
        &VECTOR_INTRINSICS,
        &PREDICATED_INTRINSICS,
        &COROUTINE_INTRINSICS,
        &HINT_INTRINSICS,
    ],
    types: &[TYPES],
    attributes: &[ATTRIBUTES, ENUM_ATTRIBUTES, ALIAS_ATTRIBUTES, LOOP_ATTRIBUTES, DEBUG_ATTRIBUTES],
    materialize_constant: Some(materialize_constant),
    verify_attribute: Some(verify::attributes::on_op),
    interfaces: Interfaces::new(&[
        &(&inline::InlineRules as &dyn Inliner),
        &(&verify::attributes::ParameterRules as &dyn SignatureAttributes),
        &&attributes::bytecode::ENCODINGS,
    ]),
    ..Dialect::new("llvm", "The types, instructions, intrinsics and metadata of LLVM IR.")
};

fn materialize_constant(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Op> {
    if let Some(symbol) = value.as_flat_symbol() {
        is_pointer(ty).then(|| AddressOfOp::build(b, ty, symbol).into())
    } else if !is_compatible_outer(ty) {
        None
    } else if UndefAttr::cast(value).is_some() {
        Some(UndefOp::build(b, ty).into())
    } else if PoisonAttr::cast(value).is_some() {
        Some(PoisonOp::build(b, ty).into())
    } else if ZeroAttr::cast(value).is_some() {
        Some(ZeroOp::build(b, ty).into())
    } else {
        let is_number = value.is_integer() || value.as_float().is_some() || value.is_elements();
        (is_number && value.ty() == Some(ty) && is_compatible(ty))
            .then(|| ConstantOp::build(b, ty, value).into())
    }
}
