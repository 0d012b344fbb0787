//! `--affine-loop-normalize`.

use terrace_affine::{AppliedMap, ForOp, ParallelOp};
use terrace_api::prelude::*;
use terrace_dependence::{Obstacle, Verdict};
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption, ops_in_body};

use crate::bounds::*;
use crate::function::{FUNCTIONS, demote_varying_symbols, explained, remarks_option};
use crate::unroll::promote_single_iteration;

/// Makes affine loops count from 0 in steps of 1.
#[derive(Clone, Default, Debug)]
pub struct LoopNormalize {
    /// Whether a loop with one iteration is replaced by its body.
    pub promote_single_iterations: bool,
    /// Whether to say why a loop stays as it is.
    pub remarks: bool,
}

impl Pass for LoopNormalize {
    const NAME: &str = "affine-loop-normalize";
    const DOC: &str = "Makes affine loops count from 0 in steps of 1";
    const ANCHOR: Anchor = FUNCTIONS;

    fn options(&mut self) -> Vec<PassOption<'_>> {
        let doc = "Replace a loop with one iteration by its body";
        vec![
            PassOption::new("promote-single-iter", doc, &mut self.promote_single_iterations),
            remarks_option(&mut self.remarks),
        ]
    }

    fn run(&self, ir: &mut Ir, function: Op, _: &mut PassContext) -> Result {
        for op in ops_in_body(ir, function) {
            let verdict = match (op.cast::<ForOp>(ir), op.cast::<ParallelOp>(ir)) {
                (Some(op), _) if self.promote_single_iterations && promote_single_iteration(ir, op) => {
                    continue;
                }
                (Some(op), _) => normalize(ir, op),
                (_, Some(op)) => normalize_parallel(ir, op),
                _ => continue,
            };
            explained(ir, self.remarks, op, "normalized", verdict);
        }
        if self.promote_single_iterations {
            demote_varying_symbols(ir, function);
        }
        Ok(())
    }
}

/// Makes `op` count from 0 in steps of 1, and computes the old counter at the start of its body.
pub fn normalize(ir: &mut Ir, op: ForOp) -> Verdict {
    let (lower, step) = (op.lower_bound(ir), positive_step(ir, op)?);
    if op.constant_lower_bound(ir) == Some(0) && step == 1 {
        return Ok(());
    }
    let (counts, counter) = (trip_counts(ir, op)?, op.induction_variable(ir));
    let old_counter = combined(ir, &lower, &shifted(counter, 0), |start, count| start + count * step);
    let b = &mut Builder::before(ir, op);
    op.set_lower_bound(b, &AppliedMap::constant(0));
    op.set_upper_bound(b, &counts);
    op.set_step(b, 1);
    b.point = InsertPoint::start(b, op.block(b));
    redefine(b, counter, &old_counter);
    Ok(())
}

/// Gives the present users of `counter` the result of `applied`, which may take the counter itself.
fn redefine(b: &mut Builder<'_>, counter: Value, applied: &AppliedMap) {
    let value = apply(b, applied);
    b.replace_uses_if(counter, value, |ir, one| Some(one.op) != value.defining_op(ir));
}

fn normalize_parallel(ir: &mut Ir, op: ParallelOp) -> Verdict {
    let (lower, upper) = (op.lower_bounds(ir).bounds, op.upper_bounds(ir).bounds);
    let (steps, counters) = (op.steps(ir).collect::<Vec<_>>(), op.induction_variables(ir));
    if lower.map.results().len() != steps.len() || upper.map.results().len() != steps.len() {
        return Err(Obstacle::Shape("a counter has several bounds on one side"));
    }
    if steps.iter().any(|&step| step <= 0) {
        return Err(Obstacle::Shape("a step is not positive"));
    }
    if lower.map.results().iter().zip(&steps).all(|(&start, &step)| start == AffineExpr::ZERO && step == 1) {
        return Ok(());
    }
    let mut counts = AppliedMap::concat(&[upper, lower.clone()]);
    let (ends, starts) = counts.map.results().split_at(steps.len());
    counts.map = counts.map.with_results(ends.iter().zip(starts).map(|(&end, &start)| end - start));
    counts.compose(ir);
    counts.map = counts
        .map
        .with_results(counts.map.results().iter().zip(&steps).map(|(span, &step)| span.ceil_div(step)));
    let b = &mut Builder::before(ir, op);
    b.point = InsertPoint::start(b, op.body(b).entry(b).ok_or(Obstacle::Shape("the loop has no body"))?);
    for ((counter, &start), &step) in counters.into_iter().zip(lower.map.results()).zip(&steps) {
        let (dims, symbols) = (lower.map.dims(), lower.map.symbols());
        let map = AffineMap::new(dims + 1, symbols, &[start + AffineExpr::dim(dims) * step]);
        redefine(b, counter, &AppliedMap::new(map, &[lower.dims(), &[counter], lower.symbols()].concat()));
    }
    let zeros = AffineMap::from_results(0, 0, steps.iter().map(|_| AffineExpr::ZERO));
    op.set_bounds(b, &AppliedMap::new(zeros, &[]), &counts);
    b.set_attr_of(op, ParallelOp::STEPS, Attr::array_of(steps.iter().map(|_| Attr::i64(1))));
    Ok(())
}
