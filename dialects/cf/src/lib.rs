//! The cf dialect: branches between blocks, and assertions.

mod interfaces;
mod ops;
mod patterns;
mod verify;

pub use ops::*;
use terrace_api::prelude::*;

/// The cf dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    dependencies: &[&terrace_arith::DIALECT, &terrace_ub::DIALECT],
    interfaces: Interfaces::new(&[ALWAYS_INLINE]),
    ..Dialect::new("cf", "Branches between blocks, and assertions.")
};
