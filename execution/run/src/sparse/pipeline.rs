//! `--sparsifier`.

use terrace_api::prelude::*;
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption, PassRegistry, choices};
use terrace_target::Target;

use crate::LowerToLlvm;

/// The widest vectors that any machine has, in lanes of 64 bits.
const MOST_LANES: u32 = 32;

const IGNORED: &str = "Ignored, since it cannot change a result";

const IGNORED_SWITCHES: [&str; 9] = [
    "enable-runtime-library",
    "enable-buffer-initialization",
    "create-sparse-deallocs",
    "enable-index-optimizations",
    "enable-amx",
    "enable-arm-neon",
    "enable-arm-sve",
    "enable-x86vector",
    "enable-gpu-libgen",
];

const IGNORED_CHOICES: [&str; 5] =
    ["parallelization-strategy", "gpu-chip", "gpu-features", "gpu-format", "gpu-triple"];

/// The ways to loops that can run, which give the same here.
#[derive(Default)]
enum EmitStrategy {
    #[default]
    Functional,
    Iterator,
}

choices!(EmitStrategy { Functional = "functional", Iterator = "sparse-iterator" });

/// [`LowerToLlvm`] under the name, and with the options, of MLIR's pipeline for sparse tensors.
pub struct Sparsifier {
    lowering: LowerToLlvm,
    lanes: u32,
    reassociates: bool,
    only_analyzes: bool,
    emit_strategy: EmitStrategy,
    switches: [Option<bool>; IGNORED_SWITCHES.len()],
    choices: [String; IGNORED_CHOICES.len()],
}

impl Default for Sparsifier {
    fn default() -> Self {
        Self {
            lowering: LowerToLlvm::default(),
            lanes: 0,
            reassociates: true,
            only_analyzes: false,
            emit_strategy: EmitStrategy::default(),
            switches: Default::default(),
            choices: Default::default(),
        }
    }
}

impl Pass for Sparsifier {
    const NAME: &str = "sparsifier";
    const DOC: &str = "Lowers a module with sparse tensors to the llvm dialect";
    const ANCHOR: Anchor = LowerToLlvm::ANCHOR;

    fn options(&mut self) -> Vec<PassOption<'_>> {
        let mut options = vec![
            PassOption::new("vl", "The lanes of 64 bits in a vector, or 0 for 2", &mut self.lanes),
            PassOption::new(
                "reassociate-fp-reductions",
                "Split sums of floats into partial sums",
                &mut self.reassociates,
            ),
            PassOption::new("test-bufferization-analysis-only", "Must be false", &mut self.only_analyzes),
            PassOption::new("sparse-emit-strategy", IGNORED, &mut self.emit_strategy),
        ];
        let switches = IGNORED_SWITCHES.into_iter().zip(&mut self.switches);
        options.extend(switches.map(|(name, value)| PassOption::new(name, IGNORED, value)));
        let choices = IGNORED_CHOICES.into_iter().zip(&mut self.choices);
        options.extend(choices.map(|(name, value)| PassOption::new(name, IGNORED, value)));
        options
    }

    fn prepare(&mut self, registry: &PassRegistry) -> Result {
        ensure!(
            !self.only_analyzes,
            "'test-bufferization-analysis-only' must be false, since this pipeline always lowers"
        );
        let mut target = Target::default();
        if self.lanes > 0 {
            target.vector_bits = u64::BITS << self.lanes.min(MOST_LANES).ilog2();
        }
        self.lowering = LowerToLlvm::new(registry, target).keeping_sums_in_order(!self.reassociates);
        Ok(())
    }

    fn run(&self, ir: &mut Ir, op: Op, context: &mut PassContext) -> Result {
        self.lowering.run(ir, op, context)
    }
}
