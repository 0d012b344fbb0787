//! Canonicalizations.

pub mod allocations;
pub mod metadata;
pub mod scopes;
pub mod views;
