//! The passes that prepare a module to be written.

mod layout;
mod lower_abi;
mod retype;
mod rewrite_inserts;
mod update_vce;

pub use lower_abi::LowerAbiAttributes;
pub use rewrite_inserts::RewriteInserts;
use terrace_rewrite::PassRegistry;
pub use update_vce::UpdateVce;

/// Adds this dialect's passes to `registry`.
pub fn register_passes(registry: &mut PassRegistry) {
    registry.register::<LowerAbiAttributes>();
    registry.register::<RewriteInserts>();
    registry.register::<UpdateVce>();
}
