//! The fold and the canonicalizations of `scf.if`.

use terrace_api::prelude::*;
use terrace_arith::{AndIOp, ConstantOp, SelectOp, XOrIOp};

use super::{LONG_RUN, does_nothing, only_work, replace_uses_in, replace_yield, without};
use crate::{IfOp, YieldOp};

/// The condition of which `value` is the opposite.
fn negated(ir: &Ir, value: Value) -> Option<Value> {
    let xor = value.defined_by::<XOrIOp>(ir)?;
    ir.is_one(xor.rhs(ir)).then(|| xor.lhs(ir))
}

/// Tests a condition rather than its opposite, with the branches exchanged.
pub fn swap_negated(op: IfOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (condition, else_block) = (negated(b, op.condition(b))?, op.else_block(b)?);
    op.set_condition(b, condition);
    b.move_block(op.then_block(b), op.else_region(b), None);
    b.move_block(else_block, op.then_region(b), None);
    Some(Folded::InPlace)
}

/// The regions of `op` that run if `condition` holds and if it does not, if that is what it tests.
fn regions_by(ir: &Ir, op: IfOp, condition: Value) -> Option<[Region; 2]> {
    let own = op.condition(ir);
    if own == condition {
        return Some([op.then_region(ir), op.else_region(ir)]);
    }
    let is_opposite = negated(ir, own) == Some(condition) || negated(ir, condition) == Some(own);
    is_opposite.then(|| [op.else_region(ir), op.then_region(ir)])
}

/// Joins adjacent ifs on the same condition, or on opposite ones.
pub fn join_with_previous(op: IfOp, b: &mut Builder<'_>) -> Option<()> {
    let first = op.previous(b)?.cast::<IfOp>(b)?;
    let condition = first.condition(b);
    regions_by(b, op, condition)?;
    (!gives_affine_symbol(b, first, |user| op.contains(b, user))).then_some(())?;
    let adjacent = std::iter::successors(Some(first), |op| op.next(b)?.cast(b));
    let mut run: Vec<_> = adjacent.map_while(|op| Some((op, regions_by(b, op, condition)?))).collect();
    if run.len() < LONG_RUN || run.iter().any(|&(op, _)| gives_affine_symbol(b, op, |_| true)) {
        run.truncate(2);
    }
    let results: Values = run.iter().flat_map(|(op, _)| op.iter_results(b)).collect();
    let joined = IfOp::build(b, &types_of(b, &results), condition);
    for branch in 0..2 {
        let region = joined.region(b, branch);
        let blocks: Vec<_> = run.iter().filter_map(|(_, regions)| regions[branch].entry(b)).collect();
        let Some(exit) = concatenate(b, &blocks, region) else { continue };
        for (index, &result) in results.iter().enumerate() {
            replace_uses_in(b, region, result, exit.operand(b, index));
        }
    }
    let mut new_results = joined.results(b).into_iter();
    for (op, _) in run {
        b.replace_op(op, &new_results.by_ref().take(op.result_count(b)).collect::<Values>());
    }
    Some(())
}

/// Whether one of the chosen users needs a result of `op` to be defined outside its regions.
fn gives_affine_symbol(ir: &Ir, op: IfOp, is_chosen: impl Fn(Op) -> bool) -> bool {
    let uses = op.iter_results(ir).flat_map(|result| result.uses(ir));
    is_top_of_affine_scope(ir, op.parent_block(ir))
        && feeds_affine_operand(ir, uses.filter(|one| is_chosen(one.op)))
}

/// Makes one block of `region` out of `blocks`, and returns its terminator, which yields all that they did.
fn concatenate(b: &mut Builder<'_>, blocks: &[Block], region: Region) -> Option<Op> {
    let (&block, rest) = blocks.split_first()?;
    b.move_block(block, region, None);
    if !rest.is_empty() {
        let exits: Vec<_> = blocks.iter().filter_map(|block| block.last_op(b)).collect();
        let values: Values = exits.iter().flat_map(|exit| exit.iter_operands(b)).collect();
        rest.iter().for_each(|&later| b.inline_block(later, InsertPoint::End(block), &[]));
        replace_yield(b, block, &values);
        b.erase_ops(&exits[..rest.len()]);
    }
    block.last_op(b)
}

/// Joins an if with one that is all it does, where neither does anything otherwise.
pub fn join_with_nested(op: IfOp, b: &mut Builder<'_>) -> Option<()> {
    let inner = only_work::<IfOp>(b, op.then_block(b))?;
    [op, inner].iter().all(|op| op.else_block(b).is_none_or(|block| does_nothing(b, block))).then_some(())?;
    let (mut then_values, else_values) = (op.then_values(b), op.else_values(b));
    let (inner_then, inner_else) = (inner.then_values(b), inner.else_values(b));
    // Results that do not come from the inner if depend on the outer condition alone.
    let mut selected = Vec::new();
    for (index, value) in then_values.iter_mut().enumerate() {
        match value.definition(b) {
            Definition::Result(owner, position) if owner == *inner => {
                (inner_else[position] == else_values[index]).then_some(())?;
                *value = inner_then[position];
            }
            _ => selected.push(index),
        }
    }
    let both = AndIOp::build(b, op.condition(b), inner.condition(b)).result(b);
    let joined = IfOp::build(b, &op.result_types(b), both);
    let mut results = joined.results(b);
    for index in selected {
        let (condition, point) = (op.condition(b), InsertPoint::before(joined));
        results[index] =
            b.at(point, |b| SelectOp::build(b, condition, then_values[index], else_values[index])).result(b);
    }
    let block = b.append_block(joined.then_region(b), &[]);
    b.inline_block(inner.then_block(b), InsertPoint::End(block), &[]);
    replace_yield(b, block, &then_values);
    if !else_values.is_empty() {
        b.fill_block(joined.else_region(b), &[], |b, _| YieldOp::build(b, &else_values));
    }
    b.replace_op(op, &results);
    Some(())
}

/// Makes the condition a constant inside each branch.
pub fn propagate_condition(op: IfOp, b: &mut Builder<'_>) -> Option<()> {
    let condition = op.condition(b);
    (!condition.has_one_use(b) && condition.constant(b).is_none()).then_some(())?;
    let uses = condition.uses_among(b, op.pre_order(b).skip(1), |user| user != *op && op.contains(b, user));
    let mut constants = [None; 2];
    for one in &uses {
        let branch = usize::from(op.else_region(b).ancestor_of(b, one.op).is_some());
        let constant = *constants[branch].get_or_insert_with(|| ConstantOp::bool(b, branch == 0));
        b.set_operand(one.op, one.index, constant);
    }
    (!uses.is_empty()).then_some(())
}

/// The two values that each result may be.
fn alternatives(ir: &Ir, op: IfOp) -> Option<impl Iterator<Item = (Value, Value)> + Clone> {
    (op.result_count(ir) > 0).then_some(())?;
    let (then_yield, else_yield) = (op.then_block(ir).last_op(ir)?, op.else_block(ir)?.last_op(ir)?);
    Some(then_yield.iter_operands(ir).zip(else_yield.iter_operands(ir)))
}

/// Turns each result that neither branch computes into a select.
pub fn select_outer_values(op: IfOp, b: &mut Builder<'_>) -> Option<()> {
    let pairs = alternatives(b, op)?;
    let blocks = [op.then_block(b), op.else_block(b)?];
    let is_outer =
        |(yes, no): (Value, Value)| yes.parent_block(b) != blocks[0] && no.parent_block(b) != blocks[1];
    pairs.clone().find(|&pair| is_outer(pair))?;
    let are_outer: Vec<bool> = pairs.map(is_outer).collect();
    let (condition, values) = (op.condition(b), [op.then_values(b), op.else_values(b)]);

    let rest = IfOp::build(b, &without(&op.result_types(b), &are_outer), condition);
    let mut remaining = rest.results(b).into_iter();
    let mut results = Values::new();
    for ((&yes, &no), &is_outer) in values[0].iter().zip(&values[1]).zip(&are_outer) {
        results.extend(match is_outer {
            false => remaining.next(),
            true if yes == no => Some(yes),
            true => {
                Some(b.at(InsertPoint::before(rest), |b| SelectOp::build(b, condition, yes, no)).result(b))
            }
        });
    }
    for (index, block) in blocks.into_iter().enumerate() {
        b.move_block(block, rest.region(b, index), None);
        replace_yield(b, block, &without(&values[index], &are_outer));
    }
    b.replace_op(op, &results);
    Some(())
}

/// Drops an `else` that does nothing.
pub fn remove_empty_else(op: IfOp, b: &mut Builder<'_>) -> Option<()> {
    (op.result_count(b) == 0 && does_nothing(b, op.else_block(b)?)).then_some(())?;
    let new = b.create(&OpSpec::of(b, op));
    b.move_blocks(op.then_region(b), new.region(b, 0), None);
    b.erase_op(op);
    Some(())
}

/// Replaces a result that is true in one branch and false in the other by the condition, or its opposite.
pub fn forward_condition(op: IfOp, b: &mut Builder<'_>) -> Option<()> {
    let truth = |value: Value| b.constant(value)?.as_bool();
    let pairs = op.iter_results(b).zip(alternatives(b, op)?).filter(|(result, _)| !result.is_unused(b));
    let outcomes = pairs.filter_map(|(result, (yes, no))| Some((result, truth(yes)?, truth(no)?)));
    let outcomes: Vec<_> = outcomes.filter(|(_, yes, no)| yes != no).collect();
    for &(result, is_condition, _) in &outcomes {
        let mut value = op.condition(b);
        if !is_condition {
            let one = ConstantOp::bool(b, true);
            value = XOrIOp::build(b, value, one).result(b);
        }
        b.replace_uses(result, value);
    }
    (!outcomes.is_empty()).then_some(())
}
