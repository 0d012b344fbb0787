//! The vector dialect: computing on, rearranging, loading and storing vectors of any rank.
//!
//! # Differences from MLIR
//!
//! Each avoids a change that can alter what a program computes, or IR that has no meaning.
//!
//! - A reduction of one element, or of no dimension, keeps the effect of its mask and its accumulator.
//! - A scalable dimension is never taken to have just its least size.
//! - A sum is merged into a contraction only if that adds.
//! - A shape cast is merged into a broadcast only if the elements stay in their order.
//! - Slices and transfers are looked past only if they do not overlap, whatever their maps and masks.
//! - The verifier also refuses an inserted value or a mask of the wrong shape, a reduction along a
//!   dimension that does not exist, and a contraction whose operands disagree on a size.

mod attributes;
mod build;
mod fold;
mod interfaces;
mod ops;
mod patterns;
mod positions;
mod producers;
mod shapes;
mod syntax;
mod transfer;
mod verify;

pub use attributes::*;
pub use interfaces::Maskable;
pub use ops::*;
pub use producers::{uniform_mask_value, vscale_multiple};
pub use shapes::*;
use terrace_api::prelude::*;
pub use transfer::*;

/// The vector dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[&COMPUTE_OPS, &LANE_OPS, &MASK_OPS, &MEMORY_OPS],
    attributes: &[ENUM_ATTRIBUTES],
    dependencies: &[&terrace_arith::DIALECT, &terrace_ub::DIALECT],
    materialize_constant: Some(terrace_arith::materialize_constant),
    patterns: &[
        Pattern { name: "accumulate_in_contraction", apply: patterns::compute::accumulate_in_contraction },
        Pattern { name: "write_into_slice", apply: patterns::memory::write_into_slice },
    ],
    pattern_roots: |def| patterns::compute::is_addition(def) || def == terrace_tensor::InsertSliceOp::def(),
    interfaces: Interfaces::new(&[ALWAYS_INLINE]),
    ..Dialect::new("vector", "Computing on, rearranging, loading and storing vectors of any rank.")
};
