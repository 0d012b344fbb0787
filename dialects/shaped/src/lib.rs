//! What the ops on tensors and those on memrefs share: the rules for sizes, slices and reshapes.
//!
//! This is no dialect. It declares no op, and reaches those of its users through [`Container`].

mod container;
mod reassociation;
pub mod reshapes;
mod rewriting;
mod sizes;
mod slices;

pub use container::*;
pub use reassociation::*;
pub use rewriting::*;
pub use sizes::*;
pub use slices::*;
