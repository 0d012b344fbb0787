//! Changing a program: passes, the pipelines that run them, and the drivers that apply patterns.
//!
//! - A [`Pass`] changes an op. A [`PassManager`] runs a [`Pipeline`] of them, many functions at once.
//! - A [`PatternSet`] holds local rewrites. [`Greedy`] applies them until none does, and
//!   [`rewrite_in_one_walk`] offers each op to them once.

mod constants;
mod driver;
mod equivalence;
mod marks;
mod pass;
mod patterns;
mod regions;

pub use constants::ConstantPool;
pub use driver::{Greedy, Rewritten, rewrite_in_one_walk};
pub use equivalence::{are_equivalent, equivalence_hash};
pub use pass::{
    Anchor, IrDumps, OptionHelp, OptionValue, Pass, PassContext, PassFilter, PassInfo, PassManager,
    PassOption, PassRegistry, Pipeline, Statistic, Survey, Timing, for_each_body, ops_in_body,
};
pub use patterns::PatternSet;
pub use regions::{RegionSimplification, erase_unreachable_blocks, simplify_regions};
