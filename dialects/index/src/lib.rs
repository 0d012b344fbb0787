//! The index dialect: arithmetic on `index`, whose width depends on the target.
//!
//! Its folds give only results that are right for both 32 and 64 bits.

mod attributes;
mod fold;
mod ops;
mod patterns;
mod syntax;
mod verify;

pub use attributes::*;
pub use ops::*;
use terrace_api::prelude::*;

/// The index dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    attributes: &[ENUM_ATTRIBUTES],
    materialize_constant: Some(materialize_constant),
    interfaces: Interfaces::new(&[ALWAYS_INLINE]),
    ..Dialect::new("index", "Arithmetic on indices, whose width depends on the target.")
};

fn materialize_constant(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Op> {
    match ty {
        _ if value.ty() != Some(ty) => None,
        Type::I1 => Some(BoolConstantOp::build(b, value.as_bool()?).into()),
        Type::INDEX => Some(ConstantOp::build(b, value.as_i64()?).into()),
        _ => None,
    }
}
