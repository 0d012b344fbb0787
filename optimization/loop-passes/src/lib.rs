//! The passes that transform affine loops, and the changes that they are made of.
//!
//! The functions that reorder iterations, such as [`tile`], [`permute`] and [`unroll_and_jam`], only make the
//! change: ask [`Legality`](terrace_dependence::Legality) first. One that fails leaves the IR as it was.

mod bounds;
mod coalesce;
mod function;
mod fusion;
mod invariants;
mod jam;
mod normalize;
mod parallelize;
mod reorder;
mod scalars;
mod simplify;
mod tile;
mod unroll;

pub use bounds::{constant_trip_count, difference, is_rectangular, perfect_band, trip_counts};
pub use coalesce::LoopCoalescing;
pub use fusion::{Fusion, FusionMode, LoopFusion};
pub use invariants::{AffineInvariantCodeMotion, hoist_invariants};
pub use jam::{LoopUnrollAndJam, unroll_and_jam};
pub use normalize::{LoopNormalize, normalize};
pub use parallelize::Parallelize;
pub use reorder::{permute, transform};
pub use scalars::{ScalarReplacement, replace_scalars};
pub use simplify::SimplifyStructures;
use terrace_rewrite::PassRegistry;
pub use tile::{LoopTile, separate_full_tiles, tile};
pub use unroll::{LoopUnroll, promote_single_iteration, split_remainder, unroll, unroll_fully};

/// Adds the passes of this crate.
pub fn register(registry: &mut PassRegistry) {
    registry.register::<AffineInvariantCodeMotion>();
    registry.register::<LoopCoalescing>();
    registry.register::<LoopFusion>();
    registry.register::<LoopNormalize>();
    registry.register::<LoopTile>();
    registry.register::<LoopUnroll>();
    registry.register::<LoopUnrollAndJam>();
    registry.register::<Parallelize>();
    registry.register::<ScalarReplacement>();
    registry.register::<SimplifyStructures>();
}
