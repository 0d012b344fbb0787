//! Folds and canonicalizations, and the steps that they share.

pub mod conditional;
pub mod for_loop;
pub mod grid;
pub mod lanes;
pub mod regions;
pub mod shared_tensors;
pub mod while_loop;

use terrace_api::prelude::*;

use crate::YieldOp;

/// From this many ops on, a row is rewritten at once. One by one, each step would copy what the others made.
const LONG_RUN: usize = 32;

/// Moves the ops of `block` to the insertion point, and returns what its terminator passed on.
fn splice_block(b: &mut Builder<'_>, block: Block, arguments: &[Value]) -> Values {
    let terminator = block.last_op(b);
    b.inline_block(block, b.point, arguments);
    let Some(terminator) = terminator else { return Values::new() };
    let values = terminator.operands(b);
    b.erase_op(terminator);
    values
}

/// Replaces `op` by one run of its `block`.
fn replace_with_block(b: &mut Builder<'_>, op: Op, block: Block, arguments: &[Value]) {
    let values = splice_block(b, block, arguments);
    b.replace_op(op, &values);
}

/// Gives `block` a new `scf.yield` of `values` in place of the one that it has.
fn replace_yield(b: &mut Builder<'_>, block: Block, values: &[Value]) {
    let old = block.last_op(b);
    b.at(InsertPoint::End(block), |b| {
        b.location = old.map_or(b.location, |old| old.location(b));
        YieldOp::build(b, values)
    });
    old.into_iter().for_each(|old| b.erase_op(old));
}

/// Creates a copy of `op` with other result types, and hands it the blocks of `op`.
fn rebuild_with_results(b: &mut Builder<'_>, op: Op, result_types: Types) -> Op {
    let new = b.create(&OpSpec { result_types, ..OpSpec::of(b, op) });
    for index in 0..op.region_count(b) {
        b.move_blocks(op.region(b, index), new.region(b, index), None);
    }
    new
}

/// Replaces `op` by a copy without the results, which must be unused, that `is_removed` chooses.
fn remove_results(b: &mut Builder<'_>, op: Op, is_removed: &[bool]) {
    let kept = without(&op.results(b), is_removed);
    let new = rebuild_with_results(b, op, types_of(b, &kept));
    replace_all_uses(b, &kept, &new.results(b));
    b.erase_op(op);
}

/// The items that `is_removed` does not choose. Those past its end are kept.
fn without<T: Copy>(items: &[T], is_removed: &[bool]) -> SmallVec<[T; 4]> {
    let is_kept = |index: usize| is_removed.get(index) != Some(&true);
    items.iter().enumerate().filter(|&(index, _)| is_kept(index)).map(|(_, &item)| item).collect()
}

fn replace_all_uses(b: &mut Builder<'_>, old: &[Value], new: &[Value]) {
    old.iter().zip(new).for_each(|(&old, &new)| b.replace_uses(old, new));
}

/// The uses of `value` in `region`, at any depth.
fn uses_in(ir: &Ir, value: Value, region: Region) -> Vec<Use> {
    value.uses_among(ir, region.pre_order(ir), |user| region.ancestor_of(ir, user).is_some())
}

fn replace_uses_in(b: &mut Builder<'_>, region: Region, old: Value, new: Value) {
    uses_in(b, old, region).into_iter().for_each(|one| b.set_operand(one.op, one.index, new));
}

/// Whether `block` has nothing but its terminator.
fn does_nothing(ir: &Ir, block: Block) -> bool {
    block.only_op(ir).is_some()
}

/// The op of type `T` that is all there is to `block` but for its terminator.
fn only_work<T: OpKind>(ir: &Ir, block: Block) -> Option<T> {
    block.first_op(ir).filter(|first| first.next(ir) == block.last_op(ir))?.cast(ir)
}
