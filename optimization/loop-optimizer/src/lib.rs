//! The automatic optimiser for loop nests, and the vectoriser.
//!
//! | Module | Job |
//! |---|---|
//! | `nests` | finds the nests of a function, and guards each against buffers that overlap and bounds that are huge |
//! | `lift` | turns a nest into a `tree` of loops and assignments |
//! | `order` | says which instances of its statements must keep their order |
//! | `transform` | changes a tree, if that is legal |
//! | `plan` | chooses among the changes by a cost model |
//! | `emit` | turns the tree into ops, with values in registers where they can be |

mod emit;
mod lift;
mod nests;
mod order;
mod passes;
mod plan;
mod tables;
mod transform;
mod tree;

pub use passes::{OptimizeLoops, SuperVectorize};
use terrace_rewrite::PassRegistry;

/// Adds every pass of this crate to `registry`.
pub fn register(registry: &mut PassRegistry) {
    registry.register::<OptimizeLoops>();
    registry.register::<SuperVectorize>();
}
