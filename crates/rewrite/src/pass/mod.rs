//! Passes, and the manager that runs pipelines of them.

mod bodies;
mod context;
mod dumps;
mod log;
mod manager;
mod options;
mod pipeline;
mod registry;
mod reports;
mod verification;

use std::any::Any;
use std::sync::Arc;

pub use bodies::{for_each_body, ops_in_body};
pub use context::PassContext;
pub use dumps::{IrDumps, PassFilter};
pub use manager::PassManager;
pub use options::{OptionHelp, OptionValue, PassOption};
pub use pipeline::Pipeline;
pub use registry::{PassInfo, PassRegistry};
pub use reports::Timing;
use terrace_ir::{Ir, Op, OpDef};
use terrace_source::Result;

/// A change to an op and everything nested in it. The fields of the type are the pass's options.
///
/// ```
/// use terrace_ir::{Ir, Op};
/// use terrace_rewrite::{Pass, PassContext};
/// use terrace_source::Result;
///
/// #[derive(Default)]
/// struct DropNotes;
///
/// impl Pass for DropNotes {
///     const NAME: &str = "drop-notes";
///     const DOC: &str = "Removes every 'note' attribute";
///
///     fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
///         for op in op.pre_order(ir).collect::<Vec<_>>() {
///             ir.builder().set_attr(op, "note", None);
///         }
///         Ok(())
///     }
/// }
/// ```
pub trait Pass: Send + Sync + 'static {
    /// The name in a pipeline, which is also the flag.
    const NAME: &str;
    /// What the pass does, in one line.
    const DOC: &str;
    /// The ops that the pass runs on.
    const ANCHOR: Anchor = Anchor::Any;
    /// What the pass [counts](PassContext::count).
    const STATISTICS: &[Statistic] = &[];
    /// What the pass needs to know of the op around its own, whose other functions it cannot read.
    ///
    /// It runs once, before the nested pipeline that holds the pass. [`PassContext::survey`] has the result.
    const SURVEY: Option<Survey> = None;

    /// The fields that a pipeline's text may set.
    fn options(&mut self) -> Vec<PassOption<'_>> {
        Vec::new()
    }

    /// Checks the options once they are set, and parses any that name other passes.
    fn prepare(&mut self, _registry: &PassRegistry) -> Result {
        Ok(())
    }

    /// Changes `op`. It may be called for several ops at once, each with an [`Ir`] of its own.
    fn run(&self, ir: &mut Ir, op: Op, context: &mut PassContext) -> Result;
}

/// Reads an op for the passes that are about to run on the ops in it. Passes with the same one share its result.
pub type Survey = fn(&Ir, Op) -> Arc<dyn Any + Send + Sync>;

/// The ops that a pass runs on. Added to a pipeline for others, it is nested to reach its own.
#[derive(Clone, Copy, Debug)]
pub enum Anchor {
    /// Whichever op its pipeline runs on.
    Any,
    /// The ops of one name, such as `func.func`.
    Op(&'static str),
    /// The ops that a test accepts, such as those with an interface.
    Where(fn(&OpDef) -> bool),
}

impl Anchor {
    fn accepts(self, def: &OpDef) -> bool {
        match self {
            Self::Any => true,
            Self::Op(name) => def.name == name,
            Self::Where(test) => test(def),
        }
    }
}

/// Something that a pass counts, for `--mlir-pass-statistics`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Statistic {
    /// Its name in the report.
    pub name: &'static str,
    /// What is counted.
    pub doc: &'static str,
}

impl Statistic {
    /// A statistic to list in [`Pass::STATISTICS`].
    pub const fn new(name: &'static str, doc: &'static str) -> Self {
        Self { name, doc }
    }
}
