//! The memref dialect: allocating, viewing, reading and writing memory.

mod casts;
mod fold;
mod interfaces;
mod layouts;
mod ops;
mod patterns;
mod slots;
mod syntax;
mod verify;

pub use casts::{MemRefs, can_cast, fold_casts, fold_casts_except, ranked_cast_source};
pub use layouts::{collapsed_type, expanded_type, subview_type, transposed_type};
pub use ops::*;
pub use syntax::PREFETCH_HINTS;
use terrace_api::prelude::*;
pub use terrace_shaped::Container;

/// The memref dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    dependencies: &[&terrace_arith::DIALECT, &terrace_ub::DIALECT],
    materialize_constant: Some(terrace_arith::materialize_constant),
    interfaces: Interfaces::new(&[ALWAYS_INLINE]),
    ..Dialect::new("memref", "Allocating, viewing, reading and writing memory.")
};
