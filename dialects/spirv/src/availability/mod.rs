//! What ops and types require of a target, and what a target offers.

pub(crate) mod grammar;
mod requirements;
mod target;
mod types;
mod versions;

pub use requirements::{Requirement, Requirements};
pub use target::TargetEnv;
