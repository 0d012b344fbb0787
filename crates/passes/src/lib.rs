//! The passes that work on any dialect. They ask traits and interfaces, never op names.

use terrace_rewrite::PassRegistry;

/// Adds every pass of this crate to `registry`.
pub fn register(registry: &mut PassRegistry) {
    let _ = registry;
}
