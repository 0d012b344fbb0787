//! The passes that work on any dialect. They ask traits and interfaces, never op names.

mod canonicalize;
mod cse;
mod loop_invariants;
mod op_graph;
mod op_stats;
mod sink;
mod slots;
mod strip_debug_info;

pub use canonicalize::Canonicalize;
pub use cse::Cse;
pub use loop_invariants::LoopInvariantCodeMotion;
pub use op_graph::ViewOpGraph;
pub use op_stats::PrintOpStats;
pub use sink::ControlFlowSink;
pub use slots::{Mem2Reg, Sroa};
pub use strip_debug_info::StripDebugInfo;
use terrace_rewrite::PassRegistry;

/// Adds every pass of this crate to `registry`.
pub fn register(registry: &mut PassRegistry) {
    registry.register::<Canonicalize>();
    registry.register::<Cse>();
    registry.register::<LoopInvariantCodeMotion>();
    registry.register::<ControlFlowSink>();
    registry.register::<Mem2Reg>();
    registry.register::<Sroa>();
    registry.register::<StripDebugInfo>();
    registry.register::<PrintOpStats>();
    registry.register::<ViewOpGraph>();
}
