//! The passes that work on any dialect. They ask traits and interfaces, never op names.

mod canonicalize;
mod cse;

pub use canonicalize::Canonicalize;
pub use cse::Cse;
use terrace_rewrite::PassRegistry;

/// Adds every pass of this crate to `registry`.
pub fn register(registry: &mut PassRegistry) {
    registry.register::<Canonicalize>();
    registry.register::<Cse>();
}
