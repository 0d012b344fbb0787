//! Making one band of two.

use terrace_affine::{AppliedMap, ForOp, IfOp, YieldOp};
use terrace_api::prelude::*;
use terrace_dependence::{Obstacle, Verdict};

use crate::bounds::*;

const UNRELATED_BOUNDS: Obstacle = Obstacle::Shape("the bounds of the loops differ by more than a constant");

/// One loop of the fused band.
struct Level {
    delay: i64,
    /// How much later than the first loop the second starts and ends, once it is delayed.
    lags: [i64; 2],
    trip_count: Option<u64>,
}

/// A plan to make one perfect band of two. Where their ranges differ, each body gets an `affine.if`.
pub struct Fusion {
    first: Vec<ForOp>,
    second: Vec<ForOp>,
    levels: Vec<Level>,
}

impl Fusion {
    /// Plans to run the iteration `j` of `second` right after the iteration `j + delays` of `first`.
    ///
    /// The bands are in one block, `first` before `second`, and the three slices have one length.
    pub fn plan(ir: &Ir, first: &[ForOp], second: &[ForOp], delays: &[i64]) -> Verdict<Self> {
        plain_band(ir, first).and(plain_band(ir, second))?;
        Self::align(ir, first, second, delays)
    }

    /// The plan for bands whose loops may not be in this order yet.
    pub(super) fn align(ir: &Ir, first: &[ForOp], second: &[ForOp], delays: &[i64]) -> Verdict<Self> {
        let in_first = |bound: AppliedMap| {
            let counterpart =
                |value: Value| match second.iter().position(|op| op.induction_variable(ir) == value) {
                    Some(level) => first[level].induction_variable(ir),
                    None => value,
                };
            AppliedMap { operands: bound.operands.into_iter().map(counterpart).collect(), ..bound }
        };
        let level = |((&one, &other), &delay): ((&ForOp, &ForOp), &i64)| {
            let lag = |own, others| lag(ir, own, in_first(others))?.checked_add(delay);
            let start = lag(one.lower_bound(ir), other.lower_bound(ir)).ok_or(UNRELATED_BOUNDS)?;
            let end = lag(one.upper_bound(ir), other.upper_bound(ir)).ok_or(UNRELATED_BOUNDS)?;
            let is_in_step = one.step(ir) == other.step(ir) && start % one.step(ir) == 0;
            let level = Level { delay, lags: [start, end], trip_count: constant_trip_count(ir, one) };
            is_in_step.then_some(level).ok_or(Obstacle::Shape("the loops are not in step"))
        };
        let levels = first.iter().zip(second).zip(delays).map(level).collect::<Verdict<Vec<_>>>()?;
        let is_aligned = levels.iter().all(|level| level.delay == 0 && level.lags == [0; 2]);
        if !(is_aligned || is_rectangular(ir, first) && is_rectangular(ir, second)) {
            return Err(Obstacle::Shape("loops whose bounds depend on each other must have the same range"));
        }
        Ok(Self { first: first.into(), second: second.into(), levels })
    }

    /// How many iterations run only one body or none, for each that runs both. An unknown trip count is
    /// taken to be large.
    pub fn overhead(&self, ir: &Ir) -> f64 {
        let growth = |(level, op): (&Level, &ForOp)| {
            let Some(count) = level.trip_count.filter(|_| level.lags != [0; 2]) else { return 1.0 };
            let [start, end] = level.lags.map(|lag| lag as f64 / op.step(ir) as f64);
            let (all, both) =
                (count as f64 + end.max(0.0) - start.min(0.0), count as f64 + end.min(0.0) - start.max(0.0));
            if both > 0.0 { all / both } else { f64::INFINITY }
        };
        self.levels.iter().zip(&self.first).map(growth).product::<f64>() - 1.0
    }

    /// Makes the fused band where `second` is, and returns it. It is made of the loops of `first`.
    pub fn apply(self, ir: &mut Ir) -> Vec<ForOp> {
        let Self { first, second, levels } = self;
        let b = &mut Builder::before(ir, second[0]);
        b.move_op(first[0], InsertPoint::before(second[0]));
        let mut guards = [Vec::new(), Vec::new()];
        for (&op, Level { lags: [start, end], .. }) in first.iter().zip(&levels) {
            let (lower, upper, counter) =
                (op.lower_bound(b), op.upper_bound(b), shifted(op.induction_variable(b), 0));
            if *start != 0 {
                let guard = combined(b, &lower, &counter, |lower, counter| counter - lower - *start.max(&0));
                guards[usize::from(*start > 0)].push(guard);
                op.set_lower_bound(b, &mapped(&lower, |lower| lower + *start.min(&0)));
            }
            if *end != 0 {
                let guard =
                    combined(b, &upper, &counter, |upper, counter| upper - counter + *end.min(&0) - 1);
                guards[usize::from(*end < 0)].push(guard);
                op.set_upper_bound(b, &mapped(&upper, |upper| upper + *end.max(&0)));
            }
        }
        let (body, other_body) = (first[first.len() - 1].block(b), second[second.len() - 1].block(b));
        if !guards[0].is_empty() {
            let ops: Vec<_> = body.ops_without_terminator(b).collect();
            b.point = end_of(b, body);
            open_guard(b, &guards[0]);
            ops.into_iter().for_each(|op| b.move_op(op, b.point));
        }
        b.point = end_of(b, body);
        if !guards[1].is_empty() {
            open_guard(b, &guards[1]);
        }
        for ((one, other), Level { delay, .. }) in first.iter().zip(&second).zip(&levels) {
            let (counter, old) = (one.induction_variable(b), other.induction_variable(b));
            let is_same = *delay == 0 || old.is_unused(b);
            let new =
                if is_same { counter } else { apply(b, &mapped(&shifted(counter, 0), |it| it - *delay)) };
            b.replace_uses(old, new);
        }
        move_contents(b, other_body);
        b.erase_op(second[0]);
        first
    }
}

/// The constant by which each result of `other` exceeds that of `own`.
fn lag(ir: &Ir, own: AppliedMap, other: AppliedMap) -> Option<i64> {
    let count = Some(own.map.results().len()).filter(|&count| count == other.map.results().len())?;
    let part = |all: &AppliedMap, position| AppliedMap::new(all.map.sub_map([position]), &all.operands);
    let lag_at =
        |position| difference(ir, &part(&other, position), &part(&own, position)).map.as_single_constant();
    lag_at(0).filter(|&first| (1..count).all(|position| lag_at(position) == Some(first)))
}

/// Creates a condition that no result of `parts` is negative, and goes on inside.
fn open_guard(b: &mut Builder<'_>, parts: &[AppliedMap]) {
    let mut all = AppliedMap::concat(parts);
    all.canonicalize(b);
    let constraints: Vec<_> = all.map.results().iter().copied().map(Constraint::non_negative).collect();
    let guard =
        IfOp::build(b, &[], &all.operands, IntegerSet::new(all.map.dims(), all.map.symbols(), &constraints));
    b.point = InsertPoint::before(b.fill_block(guard.then_region(b), &[], |b, _| YieldOp::build(b, &[])));
}
