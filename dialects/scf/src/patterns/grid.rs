//! Canonicalizations of the dimensions of `scf.parallel` and `scf.forall`.

use terrace_api::prelude::*;
use terrace_arith::materialize_index;

use super::shared_tensors::{inline_only_iteration, writes_only_slices};
use super::{only_work, replace_all_uses, splice_block, without};
use crate::trip_count::Counter;
use crate::{ForallOp, ParallelOp};

/// The lower bound of each dimension that is known to have exactly one point.
type Singles = SmallVec<[Option<ValueOrAttr>; 4]>;

fn dimensions(ir: &Ir, grid: impl LoopLike) -> SmallVec<[Counter; 4]> {
    let lists = [grid.loop_lower_bounds(ir), grid.loop_upper_bounds(ir), grid.loop_steps(ir)];
    let [lower, upper, step] = lists.map(Option::unwrap_or_default);
    let ranges = lower.into_iter().zip(upper).zip(step);
    ranges.map(|((lower, upper), step)| Counter { lower, upper, step, is_unsigned: false }).collect()
}

fn single_points(ir: &Ir, dimensions: &[Counter]) -> Singles {
    dimensions.iter().map(|counter| (counter.trip_count(ir) == Some(1)).then_some(counter.lower)).collect()
}

/// What is left of a grid without its dimensions of one point.
enum Remainder {
    /// It has no points at all.
    Nothing,
    /// No dimension is left.
    OnePoint,
    /// The dimensions that are not marked here.
    Without(SmallVec<[bool; 4]>),
}

/// Removes the induction variables of one value from `body`. Returns `None` if there is nothing to simplify.
fn drop_counters(b: &mut Builder<'_>, grid: impl LoopLike, body: Block) -> Option<Remainder> {
    let dimensions = dimensions(b, grid);
    if dimensions.iter().any(|counter| counter.trip_count(b) == Some(0)) {
        return Some(Remainder::Nothing);
    }
    let singles = single_points(b, &dimensions);
    let is_single: SmallVec<_> = singles.iter().map(Option::is_some).collect();
    (is_single.is_empty() || is_single.contains(&true)).then_some(())?;
    replace_counters(b, body, &singles);
    b.erase_arguments(body, |index| is_single.get(index) == Some(&true));
    Some(if is_single.contains(&false) { Remainder::Without(is_single) } else { Remainder::OnePoint })
}

/// Replaces the uses of induction variables by their only values, and returns whether there were any.
fn replace_counters(b: &mut Builder<'_>, body: Block, singles: &Singles) -> bool {
    let mut changed = false;
    for (counter, &only) in body.arguments(b).into_iter().zip(singles) {
        if let Some(only) = only.filter(|_| !counter.is_unused(b)) {
            let value = materialize_index(b, only);
            b.replace_uses(counter, value);
            changed = true;
        }
    }
    changed
}

/// Drops the dimensions of one point, and the loop itself if it has one point or none.
pub fn drop_parallel_dimensions(op: ParallelOp, b: &mut Builder<'_>) -> Option<()> {
    match drop_counters(b, op, op.block(b))? {
        Remainder::Nothing => b.replace_op(op, &op.inits(b)),
        Remainder::OnePoint => {
            let reduce = op.reduce_op(b);
            b.inline_block(op.block(b), b.point, &[]);
            let reductions: Vec<_> = reduce.regions(b).filter_map(|region| region.entry(b)).collect();
            let operands = op.inits(b).into_iter().zip(reduce.values(b));
            let combine = |(block, (init, value))| splice_block(b, block, &[init, value]);
            let results: Values = reductions.into_iter().zip(operands).flat_map(combine).collect();
            b.erase_op(reduce);
            b.replace_op(op, &results);
        }
        Remainder::Without(dropped) => {
            for field in ParallelOp::RANGES {
                b.set_values_of(op, field, &without(&op.values_of(b, field), &dropped));
            }
        }
    }
    Some(())
}

/// Joins a loop with one that is all it does, where neither reduces.
pub fn merge_nested_parallel(op: ParallelOp, b: &mut Builder<'_>) -> Option<()> {
    let outer_body = op.block(b);
    let inner = only_work::<ParallelOp>(b, outer_body)?;
    (op.result_count(b) + inner.result_count(b) == 0).then_some(())?;
    inner.iter_operands(b).all(|bound| bound.argument_of(b) != Some(outer_body)).then_some(())?;
    let [lower, upper, steps] =
        ParallelOp::RANGES.map(|field| [op.values_of(b, field), inner.values_of(b, field)].concat());
    let merged = ParallelOp::build(b, &[], &lower, &upper, &steps, &[]);
    let body = b.append_block(merged.body(b), &vec![Type::INDEX; steps.len()]);
    let counters = body.arguments(b);
    let (outer_counters, inner_counters) = counters.split_at(outer_body.argument_count(b));
    b.inline_block(inner.block(b), InsertPoint::End(body), inner_counters);
    replace_all_uses(b, &outer_body.arguments(b), outer_counters);
    b.erase_op(op);
    Some(())
}

/// Stores constant bounds and steps as attributes.
pub fn fold_constant_ranges(op: ForallOp, b: &mut Builder<'_>) -> Option<()> {
    let mut changed = false;
    for list in ForallOp::RANGES {
        let mut entries = list.get(b, op);
        if fold_mixed(b, &mut entries, |_| true) {
            list.set(b, op, &entries);
            changed = true;
        }
    }
    changed.then_some(())
}

/// [`drop_parallel_dimensions`] for a `forall` whose dimensions are not mapped to processing units.
pub fn drop_forall_dimensions(op: ForallOp, b: &mut Builder<'_>) -> Option<()> {
    op.mapping(b).is_none_or(|mapping| mapping.len() == 0).then_some(())?;
    writes_only_slices(b, op).then_some(())?;
    match drop_counters(b, op, op.block(b))? {
        Remainder::Nothing => b.replace_op(op, &op.inits(b)),
        Remainder::OnePoint => inline_only_iteration(b, op),
        Remainder::Without(dropped) => {
            for list in ForallOp::RANGES {
                list.set(b, op, &without(&list.get(b, op), &dropped));
            }
        }
    }
    Some(())
}

/// Replaces the induction variables of one value, even where their dimensions have to stay.
pub fn replace_single_counters(op: ForallOp, b: &mut Builder<'_>) -> Option<()> {
    replace_counters(b, op.block(b), &single_points(b, &dimensions(b, op))).then_some(())
}
