//! The passes that work on any dialect. They ask traits and interfaces, never op names.

mod canonicalize;
mod cse;
mod inline;
mod loop_invariants;
mod op_graph;
mod op_stats;
mod sccp;
mod sink;
mod slots;
mod strip_debug_info;
mod symbol_dce;
mod symbol_privatize;
mod unrealized_casts;

pub use canonicalize::Canonicalize;
pub use cse::Cse;
pub use inline::Inline;
pub use loop_invariants::{HoistingRule, LoopInvariantCodeMotion, hoist_from_loops};
pub use op_graph::ViewOpGraph;
pub use op_stats::PrintOpStats;
pub use sccp::Sccp;
pub use sink::ControlFlowSink;
pub use slots::{Mem2Reg, Sroa};
pub use strip_debug_info::StripDebugInfo;
pub use symbol_dce::SymbolDce;
pub use symbol_privatize::SymbolPrivatize;
use terrace_rewrite::PassRegistry;
pub use unrealized_casts::ReconcileUnrealizedCasts;

/// Adds every pass of this crate to `registry`.
pub fn register(registry: &mut PassRegistry) {
    registry.register::<Canonicalize>();
    registry.register::<ControlFlowSink>();
    registry.register::<Cse>();
    registry.register::<Inline>();
    registry.register::<LoopInvariantCodeMotion>();
    registry.register::<Mem2Reg>();
    registry.register::<PrintOpStats>();
    registry.register::<Sccp>();
    registry.register::<Sroa>();
    registry.register::<ReconcileUnrealizedCasts>();
    registry.register::<StripDebugInfo>();
    registry.register::<SymbolDce>();
    registry.register::<SymbolPrivatize>();
    registry.register::<ViewOpGraph>();
}
