//! The cf dialect: branches between blocks, and assertions.

mod interfaces;
mod ops;
mod syntax;
mod verify;

pub use ops::*;
use terrace_api::prelude::*;

/// The cf dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    interfaces: Interfaces::new(&[ALWAYS_INLINE]),
    ..Dialect::new("cf", "Branches between blocks, and assertions.")
};
