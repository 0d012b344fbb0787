//! Spreads the regions of one op over the region around it.

use terrace_api::prelude::*;
use terrace_arith::{AddIOp, CmpIPredicate, IndexCastOp};
use terrace_cf::{BranchOp, CondBranchOp, SwitchOp};
use terrace_scf::{ExecuteRegionOp, ForOp, IfOp, IndexSwitchOp, WhileOp, YieldOp};

use crate::arithmetic::Arithmetic;

/// Ends the block of `op` with it, and returns a new block with the ops that followed.
fn split_after(b: &mut Builder<'_>, op: Op) -> Block {
    b.split_block(InsertPoint::after(b, op))
}

fn region_of(ir: &Ir, block: Block) -> Region {
    block.parent_region(ir).expect("the block is in a region")
}

/// Moves the blocks of `region` to just before `next`.
fn hoist(b: &mut Builder<'_>, region: Region, next: Block) {
    b.move_blocks(region, region_of(b, next), Some(next));
}

/// Turns each `scf.yield` of `region` into a branch to `exit`, hoists the region, and returns where it starts.
fn hoist_towards(b: &mut Builder<'_>, region: Region, exit: Block) -> Block {
    let entry = region.entry(b).unwrap_or(exit);
    let yields: SmallVec<[YieldOp; 1]> =
        region.blocks(b).filter_map(|block| block.last_op(b)?.cast(b)).collect();
    for end in yields {
        let values = end.values(b);
        b.at(InsertPoint::before(end), |b| BranchOp::build(b, &values, exit));
        b.erase_op(end);
    }
    hoist(b, region, exit);
    entry
}

/// Replaces `op` by new arguments of `block`.
fn replace_by_arguments(b: &mut Builder<'_>, op: Op, block: Block) {
    let arguments: Values = op.result_types(b).into_iter().map(|ty| b.add_argument(block, ty)).collect();
    b.replace_op(op, &arguments);
}

/// LLVM reads the hints for a loop from the branch that closes it.
fn pass_on_loop_hints(b: &mut Builder<'_>, from: Op, latch: Op) {
    let is_hint = |(_, value): &(Name, Attr)| value.def().is_some_and(|def| def.dialect == "llvm");
    let hints: Vec<_> = from.discardable_attrs(b).iter().copied().filter(is_hint).collect();
    if !hints.is_empty() {
        b.set_discardable_dictionary(latch, Attr::dictionary(hints));
    }
}

pub fn lower_for(b: &mut Builder<'_>, op: ForOp) {
    let (header, counter, end) = (op.block(b), op.induction_variable(b), op.yield_op(b));
    let exit = split_after(b, *op);
    let body = b.split_block(InsertPoint::start(b, header));
    hoist(b, op.body(b), exit);

    let latch = b.at(InsertPoint::before(end), |b| {
        let mut next = end.values(b);
        next.insert(0, b.binary(AddIOp::def(), counter, op.step(b)));
        BranchOp::build(b, &next, header)
    });
    pass_on_loop_hints(b, *op, *latch);
    b.erase_op(end);

    let mut first = op.inits(b);
    first.insert(0, op.lower_bound(b));
    BranchOp::build(b, &first, header);

    b.point = InsertPoint::End(header);
    let goes_on = is_in_range(b, op, counter);
    CondBranchOp::build(b, goes_on, &[], &[], body, exit);
    b.replace_op(op, &header.arguments(b)[1..]);
}

fn is_in_range(b: &mut Builder<'_>, op: ForOp, counter: Value) -> Value {
    let below = if op.unsigned_cmp(b) { CmpIPredicate::Ult } else { CmpIPredicate::Slt };
    b.compare(below, counter, op.upper_bound(b))
}

/// Each iteration takes one branch, where a loop that is tested at its start takes two.
pub fn lower_rotated_for(b: &mut Builder<'_>, op: ForOp) {
    let (body, end, exit) = (op.block(b), op.yield_op(b), split_after(b, *op));
    let enter_or_leave = |b: &mut Builder<'_>, counter: Value, carried: Values| {
        let arguments: Values = [counter].into_iter().chain(carried).collect();
        let goes_on = is_in_range(b, op, counter);
        CondBranchOp::build(b, goes_on, &arguments, &arguments[1..], body, exit)
    };
    let (counter, first, inits, next) =
        (op.induction_variable(b), op.lower_bound(b), op.inits(b), end.values(b));
    hoist(b, op.body(b), exit);
    let latch = b.at(InsertPoint::before(end), |b| {
        let following = b.binary(AddIOp::def(), counter, op.step(b));
        enter_or_leave(b, following, next)
    });
    pass_on_loop_hints(b, *op, *latch);
    b.erase_op(end);
    enter_or_leave(b, first, inits);
    replace_by_arguments(b, *op, exit);
}

/// Like [`lower_rotated_for`]. The first region, which is written twice, must hold no other.
pub fn lower_rotated_while(b: &mut Builder<'_>, op: WhileOp) {
    let (before, body, test, end) =
        (op.before_block(b), op.after_block(b), op.condition_op(b), op.yield_op(b));
    let (ops, exit) = (before.ops_without_terminator(b).collect::<Vec<_>>(), split_after(b, *op));
    let enter_or_leave = |b: &mut Builder<'_>, carried: Values| {
        let mut mapping = Mapping::new();
        mapping.map_all(&before.arguments(b), &carried);
        ops.iter().for_each(|&op| _ = b.clone_op(op, &mut mapping));
        let passed: Values = test.values(b).into_iter().map(|value| mapping.value(value)).collect();
        let goes_on = mapping.value(test.condition(b));
        CondBranchOp::build(b, goes_on, &passed, &passed, body, exit)
    };
    let (inits, next) = (op.inits(b), end.values(b));
    hoist(b, op.after(b), exit);
    let latch = b.at(InsertPoint::before(end), |b| enter_or_leave(b, next));
    pass_on_loop_hints(b, *op, *latch);
    b.erase_op(end);
    enter_or_leave(b, inits);
    replace_by_arguments(b, *op, exit);
}

pub fn lower_if(b: &mut Builder<'_>, op: IfOp) {
    while b.fold(op).is_some() {}
    let mut exit = split_after(b, *op);
    if op.result_count(b) > 0 {
        let join = b.create_detached_block(exit.arena());
        b.move_block(join, region_of(b, exit), Some(exit));
        b.at(InsertPoint::End(join), |b| BranchOp::build(b, &[], exit));
        exit = join;
    }
    let [then, otherwise] =
        [op.then_region(b), op.else_region(b)].map(|region| hoist_towards(b, region, exit));
    let condition = op.condition(b);
    CondBranchOp::build(b, condition, &[], &[], then, otherwise);
    replace_by_arguments(b, *op, exit);
}

pub fn lower_while(b: &mut Builder<'_>, op: WhileOp) {
    let (before, after, test, end) =
        (op.before_block(b), op.after_block(b), op.condition_op(b), op.yield_op(b));
    let (inits, condition, passed, next) = (op.inits(b), test.condition(b), test.values(b), end.values(b));
    let exit = split_after(b, *op);
    hoist(b, op.before(b), exit);
    BranchOp::build(b, &inits, before);

    // A second region that only hands its arguments back needs no block.
    let is_do_while = after.only_op(b).is_some() && next == after.arguments(b);
    b.point = InsertPoint::before(test);
    let mut latch =
        *CondBranchOp::build(b, condition, &passed, &[], if is_do_while { before } else { after }, exit);
    b.erase_op(test);
    if !is_do_while {
        hoist(b, op.after(b), exit);
        b.point = InsertPoint::before(end);
        latch = *BranchOp::build(b, &next, before);
        b.erase_op(end);
    }
    pass_on_loop_hints(b, *op, latch);
    b.replace_op(op, &passed);
}

/// The selector keeps all its 64 bits. Cut to fewer, it could equal a case that it differs from.
pub fn lower_switch(b: &mut Builder<'_>, op: IndexSwitchOp) {
    let exit = split_after(b, *op);
    let regions: Vec<_> = op.regions(b).skip(1).collect();
    let blocks: Vec<_> = regions.into_iter().map(|region| hoist_towards(b, region, exit)).collect();
    let default = hoist_towards(b, op.default_region(b), exit);
    let selector = op.selector(b);
    let flag = IndexCastOp::build(b, Type::I64, selector).result(b);
    let cases: Vec<_> = op.cases(b).iter().map(|&case| Attr::i64(case)).collect();
    let switch = SwitchOp::build(b, flag, &[], &vec![&[][..]; blocks.len()], default, &blocks);
    b.set_attr_of(switch, SwitchOp::CASE_VALUES, switch_case_values(Type::I64, &cases));
    replace_by_arguments(b, *op, exit);
}

pub fn lower_region(b: &mut Builder<'_>, op: ExecuteRegionOp) {
    let exit = split_after(b, *op);
    let entry = hoist_towards(b, op.body(b), exit);
    BranchOp::build(b, &[], entry);
    replace_by_arguments(b, *op, exit);
}
