//! The arith dialect: constants, arithmetic, comparisons and casts on integers and floats.
//!
//! Its ops also apply to each element of vectors and tensors.
//!
//! # Differences from MLIR
//!
//! Each avoids a change that can alter what a program computes.
//!
//! - `index_cast` there and back is kept if the type between is narrower.
//! - Merging constants drops `nsw` or `nuw` where the merged constant wraps.
//! - `truncf` of `sitofp` or `uitofp` is kept where rounding twice could matter.
//! - `remsi`, `remui` and `floordivsi` are speculated only with a divisor that cannot trap.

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
