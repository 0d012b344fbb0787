//! What the ops on tensors and those on memrefs share: the rules for sizes, slices and reshapes.
//!
//! This is no dialect. It declares no op, and reaches those of its users through interfaces and traits.

mod reassociation;

pub use reassociation::*;
