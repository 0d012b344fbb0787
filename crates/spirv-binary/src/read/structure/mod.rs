//! Turns the selections and loops of a function's plain blocks into ops with regions.
//!
//! Each such op goes at the start of its merge block, which takes over the branches to its header. A selection that is
//! left early keeps its blocks in the region around it, where every pass sees the branches as they are.

mod order;
mod tree;

use self::order::Order;
use self::tree::Tree;
use super::words::at_word;
use crate::prelude::*;

/// What a merge instruction says.
#[derive(Clone, Copy)]
pub struct Header {
    pub block: Block,
    pub merge: Block,
    /// Only a loop has one.
    pub continue_target: Option<Block>,
    pub control: Attr,
    pub parameters: Option<Attr>,
    pub offset: usize,
    pub location: Location,
}

/// In a kernel, merge instructions are only hints, which are dropped if they do not hold.
pub fn nest(b: &mut Builder<'_>, function: Region, headers: &[Header], is_shader: bool) -> Result {
    let (Some(entry), Some(first)) = (function.entry(b), headers.first()) else { return Ok(()) };
    let mut tree = match Tree::new(b, entry, headers) {
        Err(_) if !is_shader => return Ok(()),
        tree => tree?,
    };
    erase_strays(b, function, &tree).map_err(|error| at_word(first.offset, error))?;
    let is_unsplit = split_headers(b, &mut tree);
    separate_merges(b, &mut tree);
    let continue_targets: Vec<_> =
        (0..tree.constructs.len()).map(|index| continue_target_to_mark(b, &tree, index)).collect();

    let order = Order::new(&tree, &is_unsplit);
    let mut regions = Vec::new();
    for (index, construct) in tree.constructs.iter().enumerate() {
        regions.push((!construct.is_left_early).then(|| {
            let region = b.create_detached_region(function.arena());
            order.blocks(b, index).into_iter().for_each(|block| b.move_block(block, region, None));
            region
        }));
    }
    for index in std::mem::take(&mut tree.inner_first) {
        let header = tree.constructs[index].header;
        b.location = header.location;
        if let Some(target) = continue_targets[index] {
            b.at(InsertPoint::start(b, target), ContinueTargetOp::build);
        }
        match regions[index] {
            Some(region) => enclose(b, &mut tree, index, region),
            None => mark(b, &header),
        }
    }
    Ok(())
}

fn terminator(ir: &Ir, block: Block) -> Op {
    block.last_op(ir).expect("every block has ended")
}

/// Erases the blocks that neither a branch nor a merge instruction leads to, since they belong in no region. A merge
/// block or a continue target that never runs may use their values, and gets undefined ones.
fn erase_strays(b: &mut Builder<'_>, function: Region, tree: &Tree) -> Result {
    let strays: Vec<_> = function.blocks(b).filter(|block| !tree.owners.contains_key(block)).collect();
    let values = strays
        .iter()
        .flat_map(|block| block.iter_arguments(b).chain(block.ops(b).flat_map(|op| op.iter_results(b))));
    let kept_uses: Vec<_> = values
        .flat_map(|value| value.uses(b))
        .filter(|one| tree.owners.contains_key(&block_of(b, one.op)))
        .collect();
    let dominance = Dominance::new();
    let is_needed = kept_uses.iter().any(|one| dominance.is_reachable(b, block_of(b, one.op)));
    ensure!(!is_needed, "the function uses a value from a block that nothing leads to");
    for one in kept_uses {
        let ty = one.op.operand(b, one.index).ty(b);
        let undefined = b.at(InsertPoint::Before(one.op), |b| UndefOp::build(b, ty).result(b));
        b.set_operand(one.op, one.index, undefined);
    }
    b.erase_blocks(&strays);
    Ok(())
}

/// The block of the binary that `op` is in.
fn block_of(ir: &Ir, op: Op) -> Block {
    let wrapper = op.parent_op(ir).filter(|parent| parent.is::<SpecConstantOperationOp>(ir));
    wrapper.unwrap_or(op).parent_block(ir)
}

/// Moves the branch that ends `block` to a new block of the construct at `index`.
fn split_off_branch(b: &mut Builder<'_>, tree: &mut Tree, index: usize, block: Block) -> Block {
    b.location = tree.constructs[index].header.location;
    let tail = b.split_block(InsertPoint::Before(terminator(b, block)));
    b.at(InsertPoint::End(block), |b| BranchOp::build(b, &[], tail));
    tree.owners.insert(tail, index);
    tail
}

/// Leaves each selection a header that only branches, and gives each loop a block besides its header. Says which
/// constructs with regions have kept their headers.
fn split_headers(b: &mut Builder<'_>, tree: &mut Tree) -> Vec<bool> {
    let headers = tree.constructs.iter().map(|construct| construct.header);
    let with_roles: FxHashSet<_> =
        headers.flat_map(|header| header.continue_target.into_iter().chain([header.merge])).collect();
    let mut is_unsplit = Vec::new();
    for index in 0..tree.constructs.len() {
        let tree::Construct { header: Header { block, .. }, parent, is_left_early, back_edge, .. } =
            tree.constructs[index];
        let is_bare = block.only_op(b).is_some() && !with_roles.contains(&block);
        is_unsplit.push(!is_left_early && (back_edge.is_some() || is_bare));
        if back_edge == Some(block) {
            tree.constructs[index].back_edge = Some(split_off_branch(b, tree, index, block));
        } else if back_edge.is_none()
            && !is_left_early
            && (!is_bare || block.is_entry(b) || block.argument_count(b) > 0)
        {
            tree.constructs[index].header.block = split_off_branch(b, tree, index, block);
            tree.owners.insert(block, parent);
        }
    }
    is_unsplit
}

/// Gives a new merge block to each construct whose own has another role, or is also entered from outside it.
fn separate_merges(b: &mut Builder<'_>, tree: &mut Tree) {
    for index in 0..tree.constructs.len() {
        let tree::Construct { header: Header { merge, location, .. }, parent, .. } = tree.constructs[index];
        let (inner, outer): (Vec<_>, Vec<_>) =
            merge.uses(b).partition(|edge| tree.contains(index, edge.op.parent_block(b)));
        let outer_target = tree.constructs.get(parent).and_then(|outer| outer.header.continue_target);
        if outer.is_empty() && outer_target != Some(merge) {
            continue;
        }
        let region = merge.parent_region(b).expect("no block has moved yet");
        b.location = location;
        let fresh = b.fill_block(region, &merge.argument_types(b), |b, values| {
            BranchOp::build(b, values, merge).parent_block(b)
        });
        b.move_block(fresh, region, Some(merge));
        inner.into_iter().for_each(|edge| b.set_successor(edge.op, edge.index, fresh));
        tree.owners.insert(fresh, parent);
        tree.constructs[index].header.merge = fresh;
    }
}

/// The continue target of a loop, unless the block that branches back can take its role.
fn continue_target_to_mark(ir: &Ir, tree: &Tree, index: usize) -> Option<Block> {
    let construct = &tree.constructs[index];
    let target = construct.header.continue_target.filter(|&target| target != construct.header.block)?;
    let owner = &tree.constructs[tree.owners[&target]];
    if owner.header.block == target && owner.back_edge.is_some() {
        return Some(owner.header.merge);
    }
    let is_passed_through = target.single_predecessor(ir).is_some_and(|source| {
        tree.owners[&source] == index
            && (source == construct.header.block || source.successors(ir).count() == 1)
    });
    (!is_passed_through && construct.back_edge != Some(target)).then_some(target)
}

fn mark(b: &mut Builder<'_>, header: &Header) {
    b.point = InsertPoint::Before(terminator(b, header.block));
    let control = SelectionControl::from_attr(header.control).expect("only a selection is left early");
    let selection = DivergeOp::build(b, control).selection(b);
    b.point = InsertPoint::start(b, header.merge);
    ConvergeOp::build(b, selection);
}

/// Creates the op for the construct at `index`, whose blocks are in `region`.
fn enclose(b: &mut Builder<'_>, tree: &mut Tree, index: usize, region: Region) {
    let tree::Construct { header, back_edge, .. } = tree.constructs[index];
    let outer = header.merge;
    let escaping = escaping_values(b, tree, index, region);
    let inner = b.append_block(region, &outer.argument_types(b));
    b.replace_block_uses(outer, inner);
    let entries: Vec<_> =
        header.block.uses(b).filter(|edge| Some(edge.op.parent_block(b)) != back_edge).collect();
    entries.into_iter().for_each(|edge| b.set_successor(edge.op, edge.index, outer));
    let yielded: Values = inner.iter_arguments(b).chain(escaping.iter().copied()).collect();
    b.at(InsertPoint::End(inner), |b| MergeOp::build(b, &yielded));
    tree.owners.insert(inner, index);

    let mut spec = OpSpec::new(if back_edge.is_some() { LoopOp::def() } else { SelectionOp::def() });
    spec.set_attr_of(
        if back_edge.is_some() { LoopOp::LOOP_CONTROL } else { SelectionOp::SELECTION_CONTROL },
        header.control,
    );
    spec.set_attrs(header.parameters.map(|parameters| (Name::new(LOOP_PARAMETERS), parameters)));
    (spec.result_types, spec.regions) = (types_of(b, &yielded), smallvec![region]);
    let op = b.at(InsertPoint::start(b, outer), |b| b.create(&spec));
    for (old, new) in outer.arguments(b).into_iter().chain(escaping).zip(op.results(b)) {
        b.replace_uses_if(old, new, |ir, one| {
            old.argument_of(ir) == Some(outer) || !tree.contains(index, block_of(ir, one.op))
        });
    }
    b.erase_arguments(outer, |_| true);

    if back_edge.is_some() {
        let values: Values =
            header.block.argument_types(b).into_iter().map(|ty| b.add_argument(outer, ty)).collect();
        let entry =
            b.fill_block(region, &[], |b, _| BranchOp::build(b, &values, header.block).parent_block(b));
        b.move_block(entry, region, Some(header.block));
        tree.owners.insert(entry, index);
    }
}

/// The values of `region` that are used outside the construct at `index`.
fn escaping_values(ir: &Ir, tree: &Tree, index: usize, region: Region) -> Vec<Value> {
    let values = region
        .blocks(ir)
        .flat_map(|block| block.ops(ir).flat_map(|op| op.iter_results(ir)).chain(block.iter_arguments(ir)));
    values.filter(|value| value.users(ir).any(|user| !tree.contains(index, block_of(ir, user)))).collect()
}
