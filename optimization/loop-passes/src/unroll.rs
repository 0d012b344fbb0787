//! `--affine-loop-unroll`.

use terrace_affine::{AppliedMap, ForOp};
use terrace_api::prelude::*;
use terrace_arith::ConstantOp;
use terrace_dependence::{Obstacle, Verdict};
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption, PassRegistry};

use crate::bounds::*;
use crate::function::{FUNCTIONS, demote_varying_symbols, explained, loops_in, remarks_option};

/// The most ops that the body of an unrolled loop may have.
const MAX_UNROLLED_OPS: u64 = 1 << 20;

/// The factor that asks for whole loops to be unrolled.
const FULLY: i64 = -1;

/// Repeats the bodies of innermost loops.
#[derive(Clone, Debug)]
pub struct LoopUnroll {
    /// How many iterations become one, or -1 for all.
    pub factor: i64,
    /// Whether a loop with fewer iterations than the factor is unrolled fully.
    pub up_to_factor: bool,
    /// How many times the innermost loops are looked for and unrolled.
    pub repetitions: u32,
    /// With a factor of -1: every loop with at most this many iterations is unrolled, and no other.
    pub full_threshold: Option<u64>,
    /// Whether a loop that would leave a remainder is unrolled fully instead.
    pub cleanup: bool,
    /// Whether to say why a loop stays as it is.
    pub remarks: bool,
}

impl Default for LoopUnroll {
    fn default() -> Self {
        Self {
            factor: 4,
            up_to_factor: false,
            repetitions: 1,
            full_threshold: None,
            cleanup: false,
            remarks: false,
        }
    }
}

impl Pass for LoopUnroll {
    const NAME: &str = "affine-loop-unroll";
    const DOC: &str = "Repeats the bodies of innermost affine loops";
    const ANCHOR: Anchor = FUNCTIONS;

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![
            PassOption::new(
                "cleanup-unroll",
                "Unroll fully rather than leave a remainder",
                &mut self.cleanup,
            ),
            remarks_option(&mut self.remarks),
            PassOption::new("unroll-factor", "How many iterations become one; -1 for all", &mut self.factor),
            PassOption::new(
                "unroll-full-threshold",
                "With a factor of -1, unroll every loop with at most this many iterations",
                &mut self.full_threshold,
            ),
            PassOption::new(
                "unroll-num-reps",
                "How often to unroll the innermost loops",
                &mut self.repetitions,
            ),
            PassOption::new("unroll-up-to-factor", "Unroll shorter loops fully", &mut self.up_to_factor),
        ]
    }

    fn prepare(&mut self, _: &PassRegistry) -> Result {
        ensure!(
            self.factor > 0 || self.factor == FULLY,
            "'unroll-factor' must be positive, or -1 for all iterations"
        );
        Ok(())
    }

    fn run(&self, ir: &mut Ir, function: Op, _: &mut PassContext) -> Result {
        let threshold = self.full_threshold.filter(|_| self.factor == FULLY);
        for _ in 0..if threshold.is_some() { 1 } else { self.repetitions } {
            let (mut loops, revision) = (loops_in(ir, function), ir.revision());
            // Inner loops come first, so a loop that has any follows one of them.
            let mut previous = None;
            loops.retain(|&op| match threshold {
                Some(threshold) => constant_trip_count(ir, op).is_some_and(|count| count <= threshold),
                None => previous.replace(op).is_none_or(|previous| !op.contains(ir, previous)),
            });
            for op in loops {
                let verdict = self.unroll_one(ir, op);
                explained(ir, self.remarks, *op, "unrolled", verdict);
            }
            if ir.revision() == revision || function.size_estimate(ir) as u64 > MAX_UNROLLED_OPS {
                break;
            }
        }
        demote_varying_symbols(ir, function);
        Ok(())
    }
}

impl LoopUnroll {
    fn unroll_one(&self, ir: &mut Ir, op: ForOp) -> Verdict {
        let Ok(factor) = u64::try_from(self.factor) else { return unroll_fully(ir, op) };
        let is_short = constant_trip_count(ir, op).is_some_and(|count| count < factor);
        let is_for_full_unrolling = match self.up_to_factor {
            true => is_short,
            false => self.cleanup && (is_short || !has_trips_in_multiples(ir, op, factor)),
        };
        if is_for_full_unrolling { unroll_fully(ir, op) } else { unroll(ir, op, factor) }
    }
}

/// Replaces `op`, which has a constant number of iterations, by that many copies of its body.
///
/// A loop that never runs, or has several iterations and an empty body, stays.
pub fn unroll_fully(ir: &mut Ir, op: ForOp) -> Verdict {
    match constant_trip_count(ir, op).ok_or(Obstacle::Shape("the number of iterations is not constant"))? {
        0 => Ok(()),
        count => unroll(ir, op, count),
    }
}

/// Makes one iteration of `factor` of them, with a second loop for any that are left over.
///
/// This keeps the order of all ops. A loop that is left with one iteration is replaced by its body.
pub fn unroll(ir: &mut Ir, op: ForOp, factor: u64) -> Verdict {
    if factor > 1 && op.block(ir).only_op(ir).is_some() {
        return Ok(());
    }
    if factor > 1 {
        let step = widen(ir, op, factor)?;
        let (body, counter, carried) = (op.block(ir), op.induction_variable(ir), op.carried_arguments(ir));
        let ops: Vec<_> = body.ops_without_terminator(ir).collect();
        let Some(terminator) = body.terminator(ir) else { return Ok(()) };
        let (yielded, uses_counter) = (terminator.operands(ir), !counter.is_unused(ir));
        let (mut latest, mut mapping) = (yielded.clone(), Mapping::new());
        let b = &mut Builder::before(ir, terminator);
        b.location = op.location(b);
        for copy in 1..factor as i64 {
            mapping.map_all(&carried, &latest);
            if uses_counter {
                mapping.map(counter, apply(b, &shifted(counter, copy * step)));
            }
            ops.iter().for_each(|&op| _ = b.clone_op(op, &mut mapping));
            latest = yielded.iter().map(|&value| mapping.value(value)).collect();
        }
        b.set_operands(terminator, &latest);
    }
    promote_single_iteration(ir, op);
    Ok(())
}

/// Multiplies the step of `op` by `factor`, after splitting off what is left over. Returns the old step.
pub(crate) fn widen(ir: &mut Ir, op: ForOp, factor: u64) -> Verdict<i64> {
    let (step, stride) = (op.step(ir), stride(ir, op, factor)?);
    if constant_trip_count(ir, op).is_some_and(|count| count < factor) {
        return Err(Obstacle::Shape("the loop has fewer iterations than the factor"));
    }
    if (op.pre_order(ir).count() as u64).saturating_mul(factor) > MAX_UNROLLED_OPS {
        return Err(Obstacle::TooLarge);
    }
    if let Some(remainder) = split_remainder(ir, op, factor)? {
        promote_single_iteration(ir, remainder);
    }
    op.set_step(&mut ir.builder(), stride);
    Ok(step)
}

/// Leaves `op` with a multiple of `factor` iterations. Returns the copy that runs the rest, if one is needed.
pub fn split_remainder(ir: &mut Ir, op: ForOp, factor: u64) -> Verdict<Option<ForOp>> {
    if has_trips_in_multiples(ir, op, factor) {
        return Ok(None);
    }
    let (counts, lower, step) = (trip_counts(ir, op)?, op.lower_bound(ir), op.step(ir));
    let factor = stride(ir, op, factor)? / step;
    if counts.map.results().len() != 1 {
        return Err(Obstacle::Shape("the loop ends at the least of several bounds"));
    }
    let whole = mapped(&counts, |count| (count - count % factor) * step);
    let cut = combined(ir, &lower, &whole, |start, whole| start + whole);
    // A loop that ends before it starts would be cut even earlier, and then run its remainder.
    let mut restart = cut.clone();
    if !is_never_negative(ir, &counts) {
        restart = AppliedMap::concat(&[cut.clone(), lower]);
        restart.canonicalize(ir);
    }
    let b = &mut Builder::new(ir, InsertPoint::after(ir, op));
    let remainder = ForOp::assume(b.clone_op(op, &mut Mapping::new()));
    for (old, new) in op.results(b).into_iter().zip(remainder.results(b)) {
        b.replace_uses(old, new);
    }
    b.set_values_of(remainder, ForOp::INITS, &op.results(b));
    remainder.set_lower_bound(b, &restart);
    op.set_upper_bound(b, &cut);
    Ok(Some(remainder))
}

/// Replaces `op` by its body if it has exactly one iteration, and says whether it did.
pub fn promote_single_iteration(ir: &mut Ir, op: ForOp) -> bool {
    let Some(terminator) = op.block(ir).terminator(ir).filter(|_| constant_trip_count(ir, op) == Some(1))
    else {
        return false;
    };
    let (counter, lower) = (op.induction_variable(ir), op.lower_bound(ir));
    let b = &mut Builder::before(ir, op);
    let start = match lower.map.as_single_constant() {
        _ if counter.is_unused(b) => counter,
        Some(constant) => b.at(start_of_function(b, *op), |b| ConstantOp::index(b, constant)),
        None if lower.map == AffineMap::identity(1) => lower.operands[0],
        None => apply(b, &lower),
    };
    let arguments: Values = [start].into_iter().chain(op.inits(b)).collect();
    b.inline_block(op.block(b), InsertPoint::before(op), &arguments);
    b.replace_op(op, &terminator.operands(b));
    b.erase_op(terminator);
    true
}

fn start_of_function(ir: &Ir, op: Op) -> InsertPoint {
    let function = op.ancestors(ir).find(|outer| outer.has(ir, Traits::IsolatedFromAbove));
    let entry =
        function.filter(|function| function.region_count(ir) == 1).and_then(|it| it.region(ir, 0).entry(ir));
    entry.map_or(InsertPoint::Before(op), |entry| InsertPoint::start(ir, entry))
}
