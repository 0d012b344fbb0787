//! The tensor dialect: making, slicing and reshaping immutable arrays.

mod build;
mod casts;
mod fold;
mod interfaces;
mod ops;
mod patterns;
mod shapes;
mod sparse;
mod verify;

pub use casts::{Tensors, fold_casts};
pub use ops::*;
pub use shapes::{collapsed_type, concatenated_shape, padded_shape};
pub use sparse::*;
use terrace_api::prelude::*;
pub use terrace_shaped::Container;

/// The tensor dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&OPS],
    attributes: &[ATTRIBUTES],
    dependencies: &[&terrace_affine::DIALECT, &terrace_arith::DIALECT, &terrace_complex::DIALECT],
    materialize_constant: Some(terrace_complex::materialize_constant),
    patterns: &[Pattern { name: "absorb_operand_casts", apply: patterns::casts::absorb_operand_casts }],
    pattern_roots: |def| def.interfaces.get::<InterfaceSlot<dyn DestinationStyle>>().is_some(),
    interfaces: Interfaces::new(&[ALWAYS_INLINE]),
    ..Dialect::new("tensor", "Making, slicing and reshaping immutable arrays.")
};
