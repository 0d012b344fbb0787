//! Where the values that are stored to a slot meet.

use rustc_hash::{FxHashMap, FxHashSet};
use terrace_ir::{Block, DominatorTree, Ir, Region};

/// What placing block arguments needs to know of a region. It is shared by all the region's slots.
pub(super) struct Flow {
    pub tree: DominatorTree,
    /// The position of each reachable block in a pre-order walk of the tree.
    ranks: FxHashMap<Block, usize>,
    /// For each block, the nearest ones that it leads to but does not strictly dominate.
    frontiers: FxHashMap<Block, Vec<Block>>,
}

impl Flow {
    pub fn new(ir: &Ir, region: Region) -> Self {
        let tree = DominatorTree::new(ir, region);
        let (mut ranks, mut frontiers) = (FxHashMap::default(), FxHashMap::<Block, Vec<Block>>::default());
        let mut pending = Vec::from_iter(region.entry(ir));
        while let Some(block) = pending.pop() {
            ranks.insert(block, ranks.len());
            pending.extend(tree.children(block));
            let dominator = tree.immediate_dominator(block);
            for predecessor in block.predecessors(ir).filter(|&other| tree.is_reachable(other)) {
                let upwards =
                    std::iter::successors(Some(predecessor), |&below| tree.immediate_dominator(below));
                for passed in upwards.take_while(|&passed| Some(passed) != dominator) {
                    let frontier = frontiers.entry(passed).or_default();
                    if frontier.last() == Some(&block) {
                        break;
                    }
                    frontier.push(block);
                }
            }
        }
        Self { tree, ranks, frontiers }
    }

    /// A key that sorts each block after those that dominate it, and unreachable ones last.
    pub fn rank(&self, block: Block) -> (usize, usize) {
        (self.ranks.get(&block).copied().unwrap_or(usize::MAX), block.number())
    }

    /// The blocks at which values from different `writers` meet, and one is read before the next write.
    ///
    /// `readers` are the blocks that read before they write.
    pub fn merge_points(
        &self,
        ir: &Ir,
        writers: &FxHashSet<Block>,
        mut readers: Vec<Block>,
    ) -> FxHashSet<Block> {
        let mut live = FxHashSet::default();
        while let Some(block) = readers.pop() {
            if live.insert(block) {
                readers.extend(block.predecessors(ir).filter(|other| !writers.contains(other)));
            }
        }
        let (mut merges, mut pending) = (FxHashSet::default(), Vec::from_iter(writers.iter().copied()));
        while let Some(block) = pending.pop() {
            let frontier = self.frontiers.get(&block).into_iter().flatten().copied();
            pending.extend(frontier.filter(|&other| live.contains(&other) && merges.insert(other)));
        }
        merges
    }
}
