//! The vector dialect: computing on, rearranging, loading and storing vectors of any rank.

mod attributes;
mod build;
mod interfaces;
mod ops;
mod shapes;
mod syntax;
mod transfer;
mod verify;

pub use attributes::*;
pub use interfaces::Maskable;
pub use ops::*;
pub use shapes::*;
use terrace_api::prelude::*;
pub use transfer::*;

/// The vector dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&COMPUTE_OPS, &LANE_OPS, &MASK_OPS, &MEMORY_OPS],
    attributes: &[ENUM_ATTRIBUTES],
    dependencies: &[&terrace_arith::DIALECT, &terrace_ub::DIALECT],
    materialize_constant: Some(terrace_arith::materialize_constant),
    interfaces: Interfaces::new(&[ALWAYS_INLINE]),
    ..Dialect::new("vector", "Computing on, rearranging, loading and storing vectors of any rank.")
};
