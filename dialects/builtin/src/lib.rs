//! The builtin dialect's ops. Its types and attributes are part of the core.

mod fold;
mod interfaces;
mod ops;
mod verify;

pub use ops::*;
use terrace_api::prelude::*;

/// The builtin dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    interfaces: Interfaces::new(&[&(&interfaces::InlineRules as &dyn Inliner)]),
    ..Dialect::new("builtin", "Modules, and casts that stand in during a conversion.")
};
