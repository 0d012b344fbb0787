//! Running a pipeline.

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use terrace_ir::{Ir, Op, Traits};
use terrace_source::{Diagnostic, Result};
use terrace_support::threads;

use super::dumps::describe;
use super::log::LogWriter;
use super::pipeline::{Scheduled, Step};
use super::verification::{errors_after_pass, symbol_uses_hold};
use super::{IrDumps, PassContext, Pipeline};

/// The errors of each op that a pass failed on, in source order.
type Outcome = Result<(), Vec<Diagnostic>>;

/// Runs a [`Pipeline`] on a module, checking and recording as it goes.
pub struct PassManager {
    /// What to run.
    pub pipeline: Pipeline,
    /// Whether the IR is verified after each pass that changed it, as it is by default.
    pub verify_each: bool,
    /// When to write the IR to the log.
    pub dumps: Option<IrDumps>,
    pub(super) verifier_nanoseconds: AtomicU64,
}

impl PassManager {
    /// A manager that verifies after each pass and dumps nothing.
    pub fn new(pipeline: Pipeline) -> Self {
        Self { pipeline, verify_each: true, dumps: None, verifier_nanoseconds: AtomicU64::new(0) }
    }

    /// Runs the pipeline on the root op, which must be valid. Dumps and what passes print go to `log`.
    ///
    /// Warnings stay in the IR, for [`Ir::take_notices`]. A failure gives the error of each function.
    pub fn run(&self, ir: &mut Ir, log: &mut (dyn Write + Send)) -> Result<(), Vec<Diagnostic>> {
        let root = ir.root();
        if !self.pipeline.is_empty() && !self.pipeline.accepts(root.def(ir)) {
            let anchor = self.pipeline.anchor();
            return Err(vec![
                root.error(ir, format_args!("a pipeline for '{anchor}' cannot run on this op")),
            ]);
        }
        let verifier = self.verify_each.then_some(&self.verifier_nanoseconds);
        let runner = Runner { verifier, dumps: self.dumps.as_ref() };
        threads::with_deep_stack(|| {
            let (mut context, mut writer) = (PassContext::default(), LogWriter::new(log));
            self.pipeline.steps.iter().try_for_each(|step| {
                let outcome = runner.run_step(step, ir, root, &mut context);
                let written = writer.write(std::mem::take(&mut context.log));
                outcome.and(written.map_err(|error| vec![error]))
            })
        })
    }
}

impl Pipeline {
    /// Runs on `op` from inside another pass, without verifying. What the passes log is dropped.
    pub fn run_on(&self, ir: &mut Ir, op: Op) -> Result {
        let runner = Runner { verifier: None, dumps: None };
        let outcome = runner.run_pipeline(self, ir, op, &mut PassContext::default());
        outcome.or_else(|errors| errors.into_iter().next().map_or(Ok(()), Err))
    }
}

#[derive(Clone, Copy)]
struct Runner<'a> {
    /// The verifier's clock, if it runs.
    verifier: Option<&'a AtomicU64>,
    dumps: Option<&'a IrDumps>,
}

impl Runner<'_> {
    fn run_pipeline(self, pipeline: &Pipeline, ir: &mut Ir, op: Op, context: &mut PassContext) -> Outcome {
        pipeline.steps.iter().try_for_each(|step| self.run_step(step, ir, op, context))
    }

    fn run_step(self, step: &Step, ir: &mut Ir, op: Op, context: &mut PassContext) -> Outcome {
        match step {
            Step::Pass(pass) if pass.anchor.accepts(op.def(ir)) => self.run_pass(pass, ir, op, context),
            // Which ops such a pass accepts is only known now, so this is where it is nested.
            Step::Pass(pass) => {
                let targets = op.children(ir).filter(|child| pass.anchor.accepts(child.def(ir))).collect();
                self.run_inside(step, ir, op, targets, context, &|ir, op, context| {
                    self.run_pass(pass, ir, op, context)
                })
            }
            Step::Nested(group) => {
                let is_target = |child: &Op| {
                    let def = child.def(ir);
                    let is_isolated = def.has(Traits::IsolatedFromAbove);
                    group
                        .iter()
                        .any(|nested| nested.accepts(def) && (is_isolated || nested.anchor() == def.name))
                };
                let targets = op.children(ir).filter(is_target).collect();
                self.run_inside(step, ir, op, targets, context, &|ir, op, context| {
                    let def = op.def(ir);
                    let mut chosen = group.iter().filter(|nested| nested.accepts(def));
                    chosen.try_for_each(|nested| self.run_pipeline(nested, ir, op, context))
                })
            }
        }
    }

    fn run_pass(self, pass: &Scheduled, ir: &mut Ir, op: Op, context: &mut PassContext) -> Outcome {
        let old_text = self.dumps.and_then(|dumps| dumps.before_pass(ir, op, pass.name, &mut context.log));
        let revision = ir.revision();
        terrace_support::progress::report(pass.name);
        let result = timed(&pass.nanoseconds, || (pass.run)(ir, op, context));
        let changed = ir.revision() != revision;
        context.end_pass(changed);
        for (statistic, amount) in context.counts.drain(..) {
            let total = pass.counts.iter().find(|(declared, _)| *declared == statistic);
            total.expect("a pass counts only what it declares").1.fetch_add(amount, Ordering::Relaxed);
        }
        let (errors, verdict) = match (result, self.verifier) {
            (Err(error), _) => (vec![error.or_at(|| op.place(ir))], "failed on"),
            (Ok(()), Some(clock)) if changed => {
                (timed(clock, || errors_after_pass(ir, op)), "left invalid IR in")
            }
            _ => (Vec::new(), ""),
        };
        match self.dumps {
            Some(dumps) if errors.is_empty() => {
                dumps.after_pass(ir, op, pass.name, old_text, &mut context.log)
            }
            Some(dumps) => dumps.after_failure(ir, op, pass.name, &mut context.log),
            None => {}
        }
        fail_with(errors, || format!("pass '{}' {verdict} {}: ", pass.name, describe(ir, op)))
    }

    /// Runs `work` on each of `targets`, which are children of `parent`, in parallel.
    fn run_inside(
        self,
        step: &Step,
        ir: &mut Ir,
        parent: Op,
        targets: Vec<Op>,
        context: &mut PassContext,
        work: &(dyn Fn(&mut Ir, Op, &mut PassContext) -> Outcome + Sync),
    ) -> Outcome {
        if let Some(op) = targets.iter().find(|op| op.inner_arena(ir).is_none()) {
            return Err(vec![
                op.error(ir, "passes run only on ops with regions that are isolated from above"),
            ]);
        }
        let surveys: Vec<_> = step.surveys().into_iter().map(|survey| survey(ir, parent)).collect();
        let run_one = |ir: &mut Ir, op: Op| {
            let (mut context, revision, header) = (PassContext::default(), ir.revision(), op.attrs(ir));
            context.surveys.clone_from(&surveys);
            let outcome = work(ir, op, &mut context);
            let affects_others = self.verifier.is_some()
                && ir.revision() != revision
                && outcome.is_ok()
                && (header != op.attrs(ir) || !symbol_uses_hold(ir, op));
            (outcome, context.log, affects_others)
        };
        let revision = ir.revision();
        let finished = match self.dumps {
            Some(dumps) if dumps.whole_module => targets.iter().map(|&op| run_one(ir, op)).collect(),
            _ => ir.for_each_isolated(&targets, run_one),
        };
        context.end_pass(ir.revision() != revision);
        let (mut errors, mut needs_check) = (Vec::new(), false);
        for (outcome, log, affects_others) in finished {
            errors.extend(outcome.err().unwrap_or_default());
            context.log.append(log);
            needs_check |= affects_others;
        }
        match self.verifier {
            Some(clock) if needs_check && errors.is_empty() => {
                let errors = timed(clock, || parent.verification_errors(ir));
                fail_with(errors, || format!("nested passes left invalid IR in {}: ", describe(ir, parent)))
            }
            _ => fail_with(errors, String::new),
        }
    }
}

fn fail_with(errors: Vec<Diagnostic>, prefix: impl Fn() -> String) -> Outcome {
    if errors.is_empty() {
        Ok(())
    } else {
        Err(errors.into_iter().map(|error| error.prefixed(prefix())).collect())
    }
}

fn timed<R>(nanoseconds: &AtomicU64, work: impl FnOnce() -> R) -> R {
    let start = Instant::now();
    let result = work();
    nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
    result
}
