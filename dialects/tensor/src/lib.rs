//! The tensor dialect: making, slicing and reshaping immutable arrays.

mod ops;

pub use ops::*;
use terrace_api::prelude::*;

/// The tensor dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    dependencies: &[&terrace_arith::DIALECT],
    materialize_constant: terrace_arith::DIALECT.materialize_constant,
    interfaces: Interfaces::new(&[ALWAYS_INLINE]),
    ..Dialect::new("tensor", "Making, slicing and reshaping immutable arrays.")
};
