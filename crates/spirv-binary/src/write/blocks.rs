//! Which blocks of a region are written, and in which order.

use crate::prelude::*;

/// One block of a binary, or several if it holds selections or loops.
#[derive(Clone, Copy)]
pub enum Step {
    Block(Block),
    /// The merge block of the `spirv.mlir.diverge` in this block, which has been erased as unreachable.
    LostMerge(Block),
}

/// The `spirv.mlir.diverge` that makes `block` a header, with the merge block if that still exists.
pub fn divergence(ir: &Ir, block: Block) -> Option<(DivergeOp, Option<Block>)> {
    let diverge = block.last_op(ir)?.previous(ir)?.cast::<DivergeOp>(ir)?;
    Some((diverge, diverge.users(ir).next().map(|converge| converge.parent_block(ir))))
}

/// The blocks that `entry` leads to, depth first, and then those of `last` in turn, whether or not anything leads to
/// them. So a block comes after all that dominate it, and a merge block after its construct.
pub fn order(ir: &Ir, entry: Block, last: &[Block]) -> Vec<Step> {
    enum Task {
        Visit(Block),
        Release(Step),
    }
    let mut taken: FxHashSet<_> = last.iter().copied().collect();
    let mut tasks: Vec<_> = last.iter().rev().map(|&block| Task::Release(Step::Block(block))).collect();
    let (mut steps, mut written) = (Vec::new(), FxHashSet::default());
    tasks.push(Task::Visit(entry));
    while let Some(task) = tasks.pop() {
        let block = match task {
            Task::Visit(block) if !taken.insert(block) => continue,
            Task::Visit(block) | Task::Release(Step::Block(block)) => block,
            Task::Release(lost) => {
                steps.push(lost);
                continue;
            }
        };
        if !written.insert(block) {
            continue;
        }
        steps.push(Step::Block(block));
        if let Some((_, merge)) = divergence(ir, block) {
            taken.extend(merge);
            tasks.push(Task::Release(merge.map_or(Step::LostMerge(block), Step::Block)));
        }
        tasks.extend(block.successors(ir).rev().map(Task::Visit));
    }
    steps
}

/// The block of a selection whose branch decides, which is the header unless that only jumps on.
pub fn deciding_block(ir: &Ir, header: Block, merge: Block) -> Option<Block> {
    let only_successor = |block: &Block| {
        let next = block.last_op(ir)?.cast::<BranchOp>(ir)?.successor(ir, 0);
        (next != merge && next.single_predecessor(ir).is_some()).then_some(next)
    };
    let last = std::iter::successors(Some(header), only_successor).last()?;
    let branch = last.last_op(ir)?;
    (branch.is::<BranchConditionalOp>(ir) || branch.is::<SwitchOp>(ir)).then_some(last)
}
