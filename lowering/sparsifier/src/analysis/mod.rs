//! What a kernel computes, and how its loops should be arranged.

pub mod body;
mod broadcasts;
pub mod kernel;
pub mod lanes;
pub mod lattice;
pub mod order;
pub mod plan;
pub mod repeats;
pub mod rules;
