//! The memref dialect: allocating, viewing, reading and writing memory.

mod ops;
mod syntax;

pub use ops::*;
use terrace_api::prelude::*;

/// The memref dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    dependencies: &[&terrace_arith::DIALECT, &terrace_ub::DIALECT],
    materialize_constant: terrace_arith::DIALECT.materialize_constant,
    interfaces: Interfaces::new(&[ALWAYS_INLINE]),
    ..Dialect::new("memref", "Allocating, viewing, reading and writing memory.")
};
