//! `--inline`: replacing calls by the bodies of their callees, from the leaves of the call graph up.

mod call_graph;
mod call_sites;
mod components;
mod driver;
mod legality;
mod locations;
mod splice;

use terrace_ir::{Ir, Op};
use terrace_rewrite::{Pass, PassContext, PassOption, PassRegistry, Pipeline};
use terrace_source::Result;

use crate::Canonicalize;
use crate::symbol_dce::require_symbol_table;

/// Inlines the calls that the dialects allow, simplifies each function before and after, and erases the
/// private functions that this leaves unused.
pub struct Inline {
    /// How often the functions of one cycle of calls are simplified and inlined into, at most.
    pub max_iterations: u32,
    /// How large a callee may be, as a percentage of its caller. [`u32::MAX`] allows any.
    pub threshold: u32,
    /// What simplifies a function that has no pipeline in `op_pipelines`.
    pub default_pipeline: Pipeline,
    /// What simplifies the functions of particular kinds.
    pub op_pipelines: Vec<Pipeline>,
    default_pipeline_text: String,
    op_pipeline_texts: Vec<String>,
}

impl Default for Inline {
    fn default() -> Self {
        let mut default_pipeline = Pipeline::new("any");
        default_pipeline.add(Canonicalize::default());
        Self {
            max_iterations: 4,
            threshold: u32::MAX,
            default_pipeline,
            op_pipelines: Vec::new(),
            default_pipeline_text: Canonicalize::NAME.into(),
            op_pipeline_texts: Vec::new(),
        }
    }
}

impl Inline {
    /// What simplifies `function`, if anything does.
    fn pipeline_for(&self, ir: &Ir, function: Op) -> Option<&Pipeline> {
        let mut pipelines = self.op_pipelines.iter().rev().chain([&self.default_pipeline]);
        pipelines.find(|pipeline| pipeline.accepts(function.def(ir))).filter(|pipeline| !pipeline.is_empty())
    }
}

impl Pass for Inline {
    const NAME: &str = "inline";
    const DOC: &str = "Replaces calls by the bodies of their callees, simplifying as it goes";

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![
            PassOption::new(
                "default-pipeline",
                "The passes that simplify a function which has no pipeline of its own",
                &mut self.default_pipeline_text,
            ),
            PassOption::new(
                "op-pipelines",
                "The passes that simplify functions of one kind, as in func.func(canonicalize,cse)",
                &mut self.op_pipeline_texts,
            ),
            PassOption::new(
                "max-iterations",
                "How often the functions of one cycle of calls are simplified and inlined into",
                &mut self.max_iterations,
            ),
            PassOption::new(
                "inlining-threshold",
                "How many ops a callee may have, as a percentage of those of its caller",
                &mut self.threshold,
            ),
        ]
    }

    fn prepare(&mut self, registry: &PassRegistry) -> Result {
        self.default_pipeline = Pipeline::parse_list("any", &self.default_pipeline_text, registry)?;
        let parsed = self.op_pipeline_texts.iter().map(|text| Pipeline::parse(text, registry));
        self.op_pipelines = parsed.collect::<Result<_>>()?;
        Ok(())
    }

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        require_symbol_table(ir, op)?;
        driver::inline_all(self, ir, op)
    }
}
