//! Merging blocks that do the same. Operands in which they differ become block arguments.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;
use terrace_interfaces::{Branch, feeds_affine_operand, is_top_of_affine_scope};
use terrace_ir::{Block, Builder, Definition, Ir, Op, Region, Use, Value, Values};

use super::arguments::has_known_branches;
use crate::equivalence::{are_same_kind, hash_kind};

/// Merges until no two blocks of `region` are alike, and returns whether any were.
pub(super) fn merge_alike_blocks(b: &mut Builder<'_>, region: Region) -> bool {
    let mut changed = false;
    loop {
        let mut candidates: Vec<_> = region.blocks(b).collect();
        let ranks: FxHashMap<Block, usize> = candidates.iter().copied().zip(0..).collect();
        let mut leaders = merge_among(b, &candidates);
        if leaders.is_empty() {
            return changed;
        }
        changed = true;
        // A merge makes branches alike, so two long chains zip up without a sweep for each link.
        while !leaders.is_empty() {
            candidates = leaders.iter().flat_map(|leader| leader.predecessors(b)).collect();
            candidates.sort_unstable_by_key(|block| ranks[block]);
            candidates.dedup();
            leaders = merge_among(b, &candidates);
        }
    }
}

/// Merges each candidate into the first that is like it, and returns those that took in others.
fn merge_among(b: &mut Builder<'_>, candidates: &[Block]) -> Vec<Block> {
    let mut groups: Vec<SmallVec<[Block; 2]>> = Vec::new();
    let mut group_of_shape = FxHashMap::default();
    for &block in candidates.iter().filter(|&&block| is_self_contained(b, block)) {
        let group = *group_of_shape.entry(shape_hash(b, block)).or_insert(groups.len());
        groups.resize_with(groups.len().max(group + 1), SmallVec::new);
        groups[group].push(block);
    }
    let mut leaders = Vec::new();
    for group in groups.into_iter().filter(|group| group.len() > 1) {
        let mut clusters: Vec<Cluster> = Vec::new();
        for block in group {
            if !clusters.iter_mut().any(|cluster| cluster.take_in(b, block)) {
                clusters.push(Cluster { blocks: vec![block], differences: BTreeSet::new() });
            }
        }
        leaders.extend(clusters.into_iter().filter_map(|cluster| cluster.merge(b)));
    }
    leaders
}

/// Whether the block is a branch target without nested code, whose values are used only in it.
fn is_self_contained(ir: &Ir, block: Block) -> bool {
    let stays_inside = |value: Value| value.users(ir).all(|user| user.parent_block(ir) == block);
    let is_plain =
        |op: Op| op.regions(ir).all(|region| region.is_empty(ir)) && op.iter_results(ir).all(stays_inside);
    !block.is_entry(ir) && block.iter_arguments(ir).all(stays_inside) && block.ops(ir).all(is_plain)
}

/// Where an operand comes from, in terms that two blocks can share.
#[derive(PartialEq, Eq, Hash)]
enum Origin {
    Outside(terrace_ir::Type),
    Argument(usize),
    /// The position of the op in the block, and of the value among its results.
    Result(usize, usize),
}

/// The origin of every operand in the block, in order.
fn origins(ir: &Ir, block: Block) -> impl Iterator<Item = Origin> {
    let positions: FxHashMap<Op, usize> =
        block.ops(ir).zip(0..).filter(|(op, _)| !op.is_unused(ir)).collect();
    block.ops(ir).flat_map(|op| op.iter_operands(ir)).map(move |value| match value.definition(ir) {
        Definition::Argument(owner, position) if owner == block => Origin::Argument(position),
        Definition::Result(op, position) if positions.contains_key(&op) => {
            Origin::Result(positions[&op], position)
        }
        _ => Origin::Outside(value.ty(ir)),
    })
}

fn shape_hash(ir: &Ir, block: Block) -> u64 {
    let mut hasher = FxHasher::default();
    block.argument_types(ir).hash(&mut hasher);
    block.successors(ir).for_each(|successor| successor.hash(&mut hasher));
    block.ops(ir).for_each(|op| hash_kind(ir, op, &mut hasher));
    origins(ir, block).for_each(|origin| origin.hash(&mut hasher));
    hasher.finish()
}

/// Blocks that are alike. The first is the one that stays.
struct Cluster {
    blocks: Vec<Block>,
    /// The operands in which some block differs from the first, as positions of op and operand.
    differences: BTreeSet<(usize, usize)>,
}

impl Cluster {
    fn take_in(&mut self, ir: &Ir, block: Block) -> bool {
        let leader = self.blocks[0];
        let pairs = || leader.ops(ir).zip(block.ops(ir));
        let is_alike = leader.argument_types(ir) == block.argument_types(ir)
            && leader.successors(ir).eq(block.successors(ir))
            && leader.ops(ir).count() == block.ops(ir).count()
            && pairs().all(|(ours, theirs)| are_same_kind(ir, ours, theirs))
            && origins(ir, leader).eq(origins(ir, block));
        if !is_alike {
            return false;
        }
        let mut differences = Vec::new();
        for (position, (op, twin)) in pairs().enumerate() {
            for (index, (ours, theirs)) in op.iter_operands(ir).zip(twin.iter_operands(ir)).enumerate() {
                if ours != theirs && ours.parent_block(ir) != leader {
                    if !is_top_of_affine_scope(ir, leader) && feeds_affine_operand(ir, [Use { op, index }]) {
                        return false;
                    }
                    differences.push((position, index));
                }
                if ours != theirs && !(can_be_passed(ir, ours, leader) && can_be_passed(ir, theirs, block)) {
                    return false;
                }
            }
        }
        self.differences.extend(differences);
        self.blocks.push(block);
        true
    }

    /// Returns the block that stays, unless nothing could be merged.
    fn merge(self, b: &mut Builder<'_>) -> Option<Block> {
        let (&leader, others) = self.blocks.split_first().filter(|(_, others)| !others.is_empty())?;
        if !self.differences.is_empty() {
            self.blocks
                .iter()
                .all(|&block| has_known_branches(b, block))
                .then(|| self.pass_differences(b))??;
        }
        others.iter().for_each(|&block| b.replace_block_uses(block, leader));
        b.erase_blocks(others);
        Some(leader)
    }

    /// Gives the first block an argument for each distinct difference, and has all branches fill them.
    ///
    /// Fails and changes nothing if an op refuses an argument, as one does that needs a constant.
    fn pass_differences(&self, b: &mut Builder<'_>) -> Option<()> {
        let ops: Vec<Vec<Op>> = self.blocks.iter().map(|block| block.ops(b).collect()).collect();
        let mut arguments: FxHashMap<Values, Value> = FxHashMap::default();
        let mut passed = vec![Values::new(); ops.len()];
        let (old_count, mut replaced) = (self.blocks[0].argument_count(b), Vec::new());
        for &(position, index) in &self.differences {
            let values: Values = ops.iter().map(|ops| ops[position].operand(b, index)).collect();
            replaced.push((Use { op: ops[0][position], index }, values[0]));
            let argument = *arguments.entry(values).or_insert_with_key(|values| {
                passed.iter_mut().zip(values).for_each(|(passed, &value)| passed.push(value));
                b.location = values[0].location(b);
                b.add_argument(self.blocks[0], values[0].ty(b))
            });
            b.set_operand(ops[0][position], index, argument);
        }
        if !replaced.chunk_by(|one, next| one.0.op == next.0.op).all(|uses| accepts_operands(b, uses[0].0.op))
        {
            replaced.into_iter().for_each(|(one, value)| b.set_operand(one.op, one.index, value));
            b.erase_arguments(self.blocks[0], |position| position >= old_count);
            return None;
        }
        for (block, passed) in self.blocks.iter().zip(passed) {
            for edge in block.uses(b).collect::<Vec<_>>() {
                let branch = edge.op.interface::<dyn Branch>(b).expect("the branches are known");
                branch.append_forwarded(b, edge.index, &passed);
            }
        }
        Some(())
    }
}

/// A branch is not asked, since it may lead to the block whose new arguments it does not fill yet.
fn accepts_operands(ir: &Ir, op: Op) -> bool {
    op.successor_count(ir) > 0 || op.def(ir).verifiers.iter().all(|check| check(op, ir).is_ok())
}

/// A branch cannot pass on its own result.
fn can_be_passed(ir: &Ir, value: Value, block: Block) -> bool {
    value.defining_op(ir).is_none_or(|op| op.successors(ir).all(|successor| successor != block))
}
