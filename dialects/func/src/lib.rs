//! The func dialect: functions, calls and returns.

mod interfaces;
mod ops;
mod patterns;
mod syntax;
mod verify;

pub use ops::*;
use terrace_api::prelude::*;

/// The func dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    dependencies: &[&terrace_cf::DIALECT],
    materialize_constant: Some(materialize_constant),
    interfaces: Interfaces::new(&[&(&interfaces::InlineRules as &dyn Inliner)]),
    ..Dialect::new("func", "Functions, calls and returns.")
};

fn materialize_constant(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Op> {
    let function = value.as_flat_symbol().filter(|_| ty.as_function().is_some())?;
    Some(ConstantOp::build(b, ty, function).into())
}
