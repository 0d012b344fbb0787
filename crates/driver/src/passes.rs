//! From flags to a pass manager.

use std::path::PathBuf;

use terrace_ir::{Ir, Op};
use terrace_rewrite::{IrDumps, PassFilter, PassManager, PassRegistry, Pipeline};
use terrace_source::{Result, ensure};
use terrace_text::{PrintOptions, to_string};

#[derive(Default)]
pub struct PassOptions {
    /// The name and the options of each pass that has a flag of its own, in order.
    pub flags: Vec<(String, String)>,
    pub pipeline: Option<String>,
    pub shows_pipeline: bool,
    pub shows_statistics: bool,
    pub lists_statistics: bool,
    pub skips_verifier: bool,
    pub print_before: Vec<String>,
    pub print_after: Vec<String>,
    pub prints_before_all: bool,
    pub prints_after_all: bool,
    pub prints_only_changes: bool,
    pub prints_only_failures: bool,
    pub prints_whole_module: bool,
    pub dump_directory: Option<PathBuf>,
    pub runs_reproducer: bool,
    pub reproducer: Option<PathBuf>,
    pub failure_reproducer: Option<PathBuf>,
}

impl PassOptions {
    /// A manager for IR whose root op is named `root`.
    pub fn manager(&self, root: &str, registry: &PassRegistry, print: PrintOptions) -> Result<PassManager> {
        let mut manager = PassManager::new(self.pipeline(root, registry)?);
        manager.verify_each = !self.skips_verifier;
        manager.dumps = self.dumps(registry, print)?;
        Ok(manager)
    }

    /// Whether running the passes writes files, which the pieces of a split input would share.
    pub fn writes_files(&self) -> bool {
        self.dump_directory.is_some() || self.reproducer.is_some() || self.failure_reproducer.is_some()
    }

    fn pipeline(&self, root: &str, registry: &PassRegistry) -> Result<Pipeline> {
        ensure!(
            !self.runs_reproducer || self.flags.is_empty() && self.pipeline.is_none(),
            "'--run-reproducer' takes its passes from the input, so no others can be named"
        );
        let Some(text) = &self.pipeline else {
            let mut pipeline = Pipeline::new(root);
            for (name, options) in &self.flags {
                pipeline.add_named(name, options, registry)?;
            }
            return Ok(pipeline);
        };
        ensure!(
            self.flags.is_empty(),
            "'--{}' cannot be combined with '--pass-pipeline'; name it in the pipeline",
            self.flags[0].0
        );
        Pipeline::parse(text, registry)
    }

    fn dumps(&self, registry: &PassRegistry, print: PrintOptions) -> Result<Option<IrDumps>> {
        let before = filter(self.prints_before_all, &self.print_before, registry)?;
        let mut after = filter(self.prints_after_all, &self.print_after, registry)?;
        if self.prints_only_changes && matches!(after, PassFilter::None) {
            after = PassFilter::All;
        }
        if matches!((&before, &after), (PassFilter::None, PassFilter::None)) && !self.prints_only_failures {
            return Ok(None);
        }
        let print = PrintOptions { local_scope: print.local_scope || !self.prints_whole_module, ..print };
        let mut dumps = IrDumps::new(move |ir, op| to_string(ir, op, &safe_for(ir, op, print)));
        dumps.before = before;
        dumps.after = after;
        dumps.after_change_only = self.prints_only_changes;
        dumps.after_failure_only = self.prints_only_failures;
        dumps.whole_module = self.prints_whole_module;
        dumps.directory.clone_from(&self.dump_directory);
        Ok(Some(dumps))
    }
}

fn filter(is_all: bool, names: &[String], registry: &PassRegistry) -> Result<PassFilter> {
    names.iter().try_for_each(|name| registry.find(name).map(drop))?;
    Ok(match names {
        _ if is_all => PassFilter::All,
        [] => PassFilter::None,
        _ => PassFilter::Named(names.to_vec()),
    })
}

/// Falls back to the generic form if `op` is invalid, since custom syntax relies on the verifier's rules.
pub(crate) fn safe_for(ir: &Ir, op: Op, print: PrintOptions) -> PrintOptions {
    PrintOptions { generic: print.generic || op.verify(ir).is_err(), ..print }
}
