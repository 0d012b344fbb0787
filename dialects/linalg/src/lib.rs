//! The linalg dialect: loop nests over tensors and buffers, described by affine maps.
//!
//! Most ops are [`Structured`]: they run a scalar body at each point of a box of loops, on the elements that
//! one map for each operand picks. `linalg.generic` spells all of that out, and a named op implies it.

mod attributes;
mod body;
mod fold;
mod interfaces;
mod kernel;
mod loops;
mod ops;
mod patterns;
mod structured;
mod syntax;
mod tiling;
mod verify;

pub use attributes::*;
pub use body::{add_implied_parts, convert as convert_scalar, has_implied_body};
pub use ops::*;
pub use structured::{IndexingMaps, LoopKinds, Sizes, Structured, looped_shape};
use terrace_api::prelude::*;
pub use tiling::Tiling;

/// The linalg dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&GENERAL_OPS, &NAMED_OPS, &OTHER_OPS],
    attributes: &[ENUM_ATTRIBUTES],
    dependencies: &[
        &terrace_affine::DIALECT,
        &terrace_arith::DIALECT,
        &terrace_complex::DIALECT,
        &terrace_math::DIALECT,
        &terrace_memref::DIALECT,
        &terrace_tensor::DIALECT,
    ],
    materialize_constant: Some(terrace_arith::materialize_constant),
    verify_attribute: Some(verify::dialect_attribute),
    patterns: patterns::OF_DIALECT,
    pattern_roots: patterns::is_root,
    interfaces: Interfaces::new(&[ALWAYS_INLINE]),
    ..Dialect::new("linalg", "Loop nests over tensors and buffers, described by affine maps.")
};
