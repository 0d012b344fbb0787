//! What ops and types require of a target, and what a target offers.

pub mod grammar;
mod target;

pub use target::TargetEnv;
