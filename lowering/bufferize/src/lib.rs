//! Bufferization: gives each tensor a buffer, and copies only where sharing one would change a result.
//!
//! [`OneShotBufferize`] visits functions callees first, and those that do not call each other in parallel.
//! In each it decides which operands are used in place, and then has every op rewrite itself on buffers.
//! It knows ops only through [`Bufferizable`], so it works on any dialect that implements that.
//! [`BufferDeallocation`] then frees the buffers.

mod analysis;
mod clones;
mod deallocation;
mod functions;
mod interface;
mod models;
mod module;
mod options;
mod rewriter;

pub use deallocation::{BufferDeallocation, BufferizationToMemRef};
pub use interface::{Access, Bufferizable, Environment, Pairing, Placement, Relation, Runs, Storage};
pub use options::{Heuristic, Layout, OneShotBufferize};
pub use rewriter::Rewriter;
use terrace_rewrite::PassRegistry;

/// Adds every pass of this crate to `registry`.
pub fn register(registry: &mut PassRegistry) {
    registry.register::<BufferDeallocation>();
    registry.register::<BufferizationToMemRef>();
    registry.register::<OneShotBufferize>();
}
