//! The arith dialect: constants, arithmetic, comparisons and casts on integers and floats.
//!
//! Its ops also apply to each element of vectors and tensors.

mod attributes;
mod constants;
mod fold;
mod interfaces;
mod ops;
mod patterns;
mod syntax;
mod verify;

pub use attributes::*;
pub use constants::*;
pub use ops::*;
pub use syntax::name_results_as_declared;
use terrace_api::prelude::*;

/// The arith dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    attributes: &[ENUM_ATTRIBUTES],
    dependencies: &[&terrace_ub::DIALECT],
    materialize_constant: Some(materialize_constant),
    interfaces: Interfaces::new(&[ALWAYS_INLINE]),
    ..Dialect::new("arith", "Constants, arithmetic, comparisons and casts on integers and floats.")
};
