//! Canonicalizations of `scf.while`.

use terrace_api::prelude::*;
use terrace_arith::{CmpIOp, ConstantOp};

use super::{does_nothing, rebuild_with_results, replace_all_uses, replace_uses_in, splice_block};
use crate::{IfOp, WhileOp};

/// Each value that the condition passes on, with the argument of the second region that receives it.
fn passed_values(ir: &Ir, op: WhileOp) -> impl Iterator<Item = (Value, Value)> {
    op.condition_op(ir).iter_operands(ir).skip(1).zip(op.after_block(ir).iter_arguments(ir))
}

/// The condition is true wherever the second region receives it.
pub fn propagate_true_condition(op: WhileOp, b: &mut Builder<'_>) -> Option<()> {
    let condition = op.condition_op(b).condition(b);
    let copies = passed_values(b, op).filter(|&(value, copy)| value == condition && !copy.is_unused(b));
    let copies: Values = copies.map(|(_, copy)| copy).collect();
    let truth = (!copies.is_empty()).then(|| ConstantOp::bool(b, true))?;
    copies.into_iter().for_each(|copy| b.replace_uses(copy, truth));
    Some(())
}

/// Decides a comparison in the second region that repeats the condition, or its opposite.
pub fn decide_repeated_comparison(op: WhileOp, b: &mut Builder<'_>) -> Option<()> {
    let test = op.condition_op(b).condition(b).defined_by::<CmpIOp>(b)?;
    let (predicate, mut decided) = (test.predicate(b), Vec::new());
    for (value, argument) in passed_values(b, op) {
        for side in (0..2).filter(|&side| test.operand(b, side) == value) {
            let users =
                argument.uses(b).filter(|one| one.index == side).filter_map(|one| one.op.cast::<CmpIOp>(b));
            for repeat in users.filter(|repeat| repeat.operand(b, 1 - side) == test.operand(b, 1 - side)) {
                if [predicate, predicate.inverted()].contains(&repeat.predicate(b)) {
                    decided.push((repeat, repeat.predicate(b) == predicate));
                }
            }
        }
    }
    for &(repeat, outcome) in &decided {
        b.location = repeat.location(b);
        let constant = ConstantOp::bool(b, outcome);
        b.replace_op(repeat, &[constant]);
    }
    (!decided.is_empty()).then_some(())
}

/// Passes the first region's arguments on in their own order, if they are passed on in another.
pub fn align_passed_values(op: WhileOp, b: &mut Builder<'_>) -> Option<()> {
    let (before, after, condition) = (op.before_block(b), op.after_block(b), op.condition_op(b));
    (op.result_count(b) == before.argument_count(b)).then_some(())?;
    let position = |(value, _): (Value, _)| (value.argument_of(b) == Some(before)).then(|| value.position(b));
    let positions: SmallVec<[usize; 4]> = passed_values(b, op).map(position).collect::<Option<_>>()?;
    (!positions.is_sorted() && FxHashSet::from_iter(&positions).len() == positions.len()).then_some(())?;

    let types = before.argument_types(b);
    condition.set_values(b, &before.arguments(b));
    let new = rebuild_with_results(b, *op, types.clone());
    let old_arguments = after.arguments(b);
    let arguments: Values = types.into_iter().map(|ty| b.add_argument(after, ty)).collect();
    let permuted = |values: &[Value]| positions.iter().map(|&position| values[position]).collect::<Values>();
    replace_all_uses(b, &old_arguments, &permuted(&arguments));
    b.erase_arguments(after, |index| index < old_arguments.len());
    b.replace_op(op, &permuted(&new.results(b)));
    Some(())
}

/// Moves work that is done just before going on, and only then, to the start of the second region.
pub fn sink_guarded_work(op: WhileOp, b: &mut Builder<'_>) -> Option<()> {
    let (before, after, condition) = (op.before_block(b), op.after_block(b), op.condition_op(b));
    let guard = condition.previous(b)?.cast::<IfOp>(b)?;
    (guard.condition(b) == condition.condition(b)).then_some(())?;
    guard.else_block(b).is_none_or(|block| does_nothing(b, block)).then_some(())?;

    // The results of the loop see what the `else` yields, and the second region sees what the work yields.
    let (work, then_values) = (guard.then_block(b), guard.then_values(b));
    let passed = passed_values(b, op).filter(|(value, _)| value.defining_op(b) == Some(*guard));
    let (receivers, yielded): (Values, Values) =
        passed.map(|(value, argument)| (argument, then_values[value.position(b)])).unzip();
    replace_all_uses(b, &guard.results(b), &guard.else_values(b));
    b.set_operands(work.last_op(b)?, &yielded);

    let mut needed = guard.then_region(b).captured_values(b);
    needed.retain(|value| value.parent_block(b) == before);
    let all_passed: Values = condition.values(b).into_iter().chain(needed.iter().copied()).collect();
    condition.set_values(b, &all_passed);
    let new = rebuild_with_results(b, *op, types_of(b, &all_passed));
    for value in needed {
        let argument = b.add_argument(after, value.ty(b));
        replace_uses_in(b, guard.then_region(b), value, argument);
    }
    let yielded = b.at(InsertPoint::start(b, after), |b| splice_block(b, work, &[]));
    replace_all_uses(b, &receivers, &yielded);
    b.erase_op(guard);
    b.replace_op(op, &new.results(b)[..op.result_count(b)]);
    Some(())
}
