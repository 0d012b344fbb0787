//! The passes that prepare a module to be written.

mod rewrite_inserts;

pub use rewrite_inserts::RewriteInserts;
use terrace_rewrite::PassRegistry;

/// Adds this dialect's passes to `registry`.
pub fn register_passes(registry: &mut PassRegistry) {
    registry.register::<RewriteInserts>();
}
