//! Canonicalizations.

pub mod casts;
pub mod elements;
pub mod padding;
pub mod reshapes;
pub mod sizes;
pub mod slices;
