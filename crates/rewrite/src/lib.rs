//! Changing a program: passes, the pipelines that run them, and the drivers that apply patterns.

mod pass;

pub use pass::{
    Anchor, IrDumps, OptionHelp, OptionValue, Pass, PassContext, PassFilter, PassInfo, PassManager,
    PassOption, PassRegistry, Pipeline, Statistic, Timing, for_each_body,
};
