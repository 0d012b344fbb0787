//! The scf dialect: loops and conditionals whose bodies are regions.

mod attributes;
mod interfaces;
mod ops;
mod patterns;
mod syntax;
mod trip_count;
mod verify;

pub use attributes::{DeviceMapping, DeviceMappingAttr};
pub use ops::*;
use terrace_api::prelude::*;

/// The scf dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    dependencies: &[&terrace_arith::DIALECT, &terrace_cf::DIALECT, &terrace_tensor::DIALECT],
    patterns: &[Pattern {
        name: "dim_of_shared_tensor",
        apply: patterns::shared_tensors::dim_of_shared_tensor,
    }],
    pattern_roots: terrace_tensor::DimOp::matches,
    interfaces: Interfaces::new(&[ALWAYS_INLINE]),
    ..Dialect::new("scf", "Loops and conditionals whose bodies are regions.")
};
