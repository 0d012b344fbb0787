//! `--sparsifier`.

use terrace_api::prelude::*;
use terrace_rewrite::{Anchor, OptionValue, Pass, PassContext, PassOption, PassRegistry};

use crate::LowerToLlvm;

/// The options of MLIR's pipeline. They choose among ways to get the same results, and here that is automatic.
const TUNING: [&str; 18] = [
    "parallelization-strategy",
    "sparse-emit-strategy",
    "enable-runtime-library",
    "test-bufferization-analysis-only",
    "enable-buffer-initialization",
    "create-sparse-deallocs",
    "vl",
    "reassociate-fp-reductions",
    "enable-index-optimizations",
    "enable-amx",
    "enable-arm-neon",
    "enable-arm-sve",
    "enable-x86vector",
    "enable-gpu-libgen",
    "gpu-chip",
    "gpu-features",
    "gpu-format",
    "gpu-triple",
];

/// [`LowerToLlvm`] under the name, and with the options, of MLIR's pipeline for sparse tensors.
#[derive(Default)]
pub struct Sparsifier {
    lowering: LowerToLlvm,
    tuning: [Ignored; TUNING.len()],
}

#[derive(Default)]
struct Ignored(String);

impl OptionValue for Ignored {
    fn set(&mut self, text: &str) -> Option<()> {
        text.clone_into(&mut self.0);
        Some(())
    }

    fn text(&self) -> String {
        self.0.clone()
    }

    fn accepts(&self) -> String {
        "anything".to_owned()
    }
}

impl Pass for Sparsifier {
    const NAME: &str = "sparsifier";
    const DOC: &str = "Lowers a module with sparse tensors to the llvm dialect";
    const ANCHOR: Anchor = LowerToLlvm::ANCHOR;

    fn options(&mut self) -> Vec<PassOption<'_>> {
        TUNING
            .into_iter()
            .zip(&mut self.tuning)
            .map(|(name, value)| PassOption::new(name, "Has no effect", value))
            .collect()
    }

    fn prepare(&mut self, registry: &PassRegistry) -> Result {
        self.lowering.prepare(registry)
    }

    fn run(&self, ir: &mut Ir, op: Op, context: &mut PassContext) -> Result {
        self.lowering.run(ir, op, context)
    }
}
