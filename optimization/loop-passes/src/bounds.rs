//! Bounds, trip counts and bands of loops.

use num_integer::Integer;
use terrace_affine::{AppliedMap, ApplyOp, ForOp};
use terrace_api::prelude::*;
use terrace_dependence::{Obstacle, Space, Verdict};

/// The results of `combine` for each result of `first` and the only one of `second`, in the simplest form.
pub(crate) fn combined(
    ir: &Ir,
    first: &AppliedMap,
    second: &AppliedMap,
    combine: impl Fn(AffineExpr, AffineExpr) -> AffineExpr,
) -> AppliedMap {
    let mut both = AppliedMap::concat(&[first.clone(), second.clone()]);
    if let Some((&last, others)) = both.map.results().split_last() {
        both.map = both.map.with_results(others.iter().map(|&result| combine(result, last)));
    }
    both.compose(ir);
    both.canonicalize(ir);
    both
}

/// Each result of `minuends` less the only result of `subtrahend`.
pub fn difference(ir: &Ir, minuends: &AppliedMap, subtrahend: &AppliedMap) -> AppliedMap {
    combined(ir, minuends, subtrahend, |minuend, subtrahend| minuend - subtrahend)
}

/// `applied` with `change` made to each result.
pub(crate) fn mapped(applied: &AppliedMap, change: impl Fn(AffineExpr) -> AffineExpr) -> AppliedMap {
    AppliedMap::new(
        applied.map.with_results(applied.map.results().iter().copied().map(change)),
        &applied.operands,
    )
}

/// `counter + offset`.
pub(crate) fn shifted(counter: Value, offset: i64) -> AppliedMap {
    AppliedMap::new(AffineMap::new(1, 0, &[AffineExpr::dim(0) + offset]), &[counter])
}

pub(crate) fn apply(b: &mut Builder<'_>, applied: &AppliedMap) -> Value {
    ApplyOp::build(b, &applied.operands, applied.map).result(b)
}

/// The step of `op`, unless that is 0.
pub(crate) fn positive_step(ir: &Ir, op: ForOp) -> Verdict<i64> {
    Some(op.step(ir)).filter(|&step| step > 0).ok_or(Obstacle::Shape("the loop has a step of 0"))
}

/// How far `count` steps of `op` go.
pub(crate) fn stride(ir: &Ir, op: ForOp, count: u64) -> Verdict<i64> {
    let step = positive_step(ir, op)?;
    // The counter goes one stride past its last value, which must not wrap around.
    let last = op.constant_upper_bound(ir).unwrap_or(i64::MAX / 2);
    let stride = i64::try_from(count).ok().and_then(|count| count.checked_mul(step));
    stride.filter(|&stride| last.checked_add(stride).is_some()).ok_or(Obstacle::TooLarge)
}

/// Numbers whose least is the number of iterations of `op`, unless it is negative.
pub fn trip_counts(ir: &Ir, op: ForOp) -> Verdict<AppliedMap> {
    let step = positive_step(ir, op)?;
    if let Some(count) = op.static_trip_count(ir) {
        return i64::try_from(count).map(AppliedMap::constant).map_err(|_| Obstacle::TooLarge);
    }
    if op.lower_bound_map(ir).results().len() != 1 {
        return Err(Obstacle::Shape("the loop starts at the greatest of several bounds"));
    }
    Ok(mapped(&difference(ir, &op.upper_bound(ir), &op.lower_bound(ir)), |span| span.ceil_div(step)))
}

/// The number of iterations of `op`, if that is always the same.
pub fn constant_trip_count(ir: &Ir, op: ForOp) -> Option<u64> {
    op.static_trip_count(ir).or_else(|| {
        let counts = trip_counts(ir, op).ok()?.map.as_constants()?;
        counts.into_iter().min().map(|count| count.max(0).unsigned_abs())
    })
}

/// Whether the number of iterations of `op` is always a multiple of `factor`.
pub(crate) fn has_trips_in_multiples(ir: &Ir, op: ForOp, factor: u64) -> bool {
    let divisor = |count: &AffineExpr| match count.as_constant() {
        Some(constant) => constant.max(0).unsigned_abs(),
        None => count.largest_known_divisor(),
    };
    let common =
        |counts: AppliedMap| counts.map.results().iter().map(divisor).fold(0, |all, one| all.gcd(&one));
    factor == 1 || trip_counts(ir, op).is_ok_and(|counts| common(counts).is_multiple_of(factor))
}

/// Whether no result of `applied` is ever negative.
pub(crate) fn is_never_negative(ir: &Ir, applied: &AppliedMap) -> bool {
    let mut space = Space::new(ir);
    space.forms(applied).iter().all(|form| space.proves_non_negative(form))
}

/// `outermost` and the loops in it, as long as each is the only op in the body of the one before.
pub fn perfect_band(ir: &Ir, outermost: ForOp) -> Vec<ForOp> {
    let inner = |outer: &ForOp| only_op_in(ir, outer.block(ir))?.cast::<ForOp>(ir);
    std::iter::successors(Some(outermost), inner).collect()
}

/// The op before the terminator, if there is no other.
pub(crate) fn only_op_in(ir: &Ir, body: Block) -> Option<Op> {
    body.first_op(ir).filter(|first| first.next(ir).is_some() && first.next(ir) == body.last_op(ir))
}

/// Whether no bound in `band` depends on anything inside one of its loops.
pub fn is_rectangular(ir: &Ir, band: &[ForOp]) -> bool {
    let operands = |op: &ForOp| op.lower_bound_operands(ir).into_iter().chain(op.upper_bound_operands(ir));
    band.iter().flat_map(operands).all(|value| !band.iter().any(|&op| value.is_defined_inside(ir, op)))
}

/// Fails unless `band` is a perfect nest of loops that carry nothing. Gives its outermost and innermost.
pub(crate) fn plain_band(ir: &Ir, band: &[ForOp]) -> Verdict<(ForOp, ForOp)> {
    if let Some(&carrier) = band.iter().find(|op| op.result_count(ir) > 0) {
        return Err(Obstacle::CarriedValue(*carrier));
    }
    band.iter().try_for_each(|&op| positive_step(ir, op).map(drop))?;
    let is_perfect = band.windows(2).all(|pair| only_op_in(ir, pair[0].block(ir)) == Some(*pair[1]));
    let ends = band.first().copied().zip(band.last().copied());
    ends.filter(|_| is_perfect).ok_or(Obstacle::Shape("the loops are not perfectly nested"))
}

/// Creates a loop with nothing in it, and goes on inside.
pub(crate) fn open_loop(b: &mut Builder<'_>, lower: &AppliedMap, upper: &AppliedMap, step: i64) -> ForOp {
    let op = ForOp::with_body(b, (lower, upper, step), &[], |_, _, _| Values::new());
    b.point = end_of(b, op.block(b));
    op
}

/// Just before the terminator of `body`.
pub(crate) fn end_of(ir: &Ir, body: Block) -> InsertPoint {
    body.last_op(ir).map_or(InsertPoint::End(body), InsertPoint::Before)
}

/// Moves all but the terminator of `body` to the builder's point.
pub(crate) fn move_contents(b: &mut Builder<'_>, body: Block) {
    for op in body.ops_without_terminator(b).collect::<Vec<_>>() {
        b.move_op(op, b.point);
    }
}
