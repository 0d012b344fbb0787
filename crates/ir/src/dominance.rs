//! Which ops and blocks are sure to have run before others.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::{Block, Definition, Ir, Op, Region, Value};

/// The dominator tree of the reachable blocks of one region.
pub struct DominatorTree {
    /// In depth-first order of the control-flow graph, so a block comes after its dominators.
    nodes: Vec<Node>,
    numbers: FxHashMap<Block, usize>,
}

struct Node {
    block: Block,
    parent: usize,
    children: Vec<usize>,
    /// The positions that the node and its descendants take in a pre-order walk of the tree.
    span: std::ops::Range<usize>,
}

impl DominatorTree {
    /// Computes the tree by the Semi-NCA algorithm, without recursion.
    pub fn new(ir: &Ir, region: Region) -> Self {
        let mut tree = Self { nodes: Vec::new(), numbers: FxHashMap::default() };
        let mut pending: Vec<_> = region.entry(ir).map(|entry| (entry, 0)).into_iter().collect();
        while let Some((block, parent)) = pending.pop() {
            if !tree.numbers.contains_key(&block) && block.parent_region(ir) == Some(region) {
                let number = tree.nodes.len();
                tree.numbers.insert(block, number);
                tree.nodes.push(Node { block, parent, children: Vec::new(), span: 0..1 });
                pending.extend(block.successors(ir).rev().map(|successor| (successor, number)));
            }
        }
        let semidominators = tree.semidominators(ir);
        let nodes = &mut tree.nodes;
        for node in 1..nodes.len() {
            let mut dominator = nodes[node].parent;
            while dominator > semidominators[node] {
                dominator = nodes[dominator].parent;
            }
            nodes[node].parent = dominator;
            nodes[dominator].children.push(node);
        }
        for node in (1..nodes.len()).rev() {
            let (parent, size) = (nodes[node].parent, nodes[node].span.len());
            nodes[parent].span.end += size;
        }
        for node in 0..nodes.len() {
            let mut start = nodes[node].span.start + 1;
            for position in 0..nodes[node].children.len() {
                let child = nodes[node].children[position];
                nodes[child].span = start..start + nodes[child].span.len();
                start = nodes[child].span.end;
            }
        }
        tree
    }

    /// Each node's semidominator, while `parent` still holds the depth-first spanning tree.
    fn semidominators(&self, ir: &Ir) -> Vec<usize> {
        let mut semi: Vec<_> = (0..self.nodes.len()).collect();
        // With path compression: the least semidominator between each node and its `ancestor`.
        let mut least = semi.clone();
        let mut ancestor: Vec<_> = self.nodes.iter().map(|node| node.parent).collect();
        let mut path = Vec::new();
        for node in (1..self.nodes.len()).rev() {
            for &source in
                self.nodes[node].block.predecessors(ir).filter_map(|block| self.numbers.get(&block))
            {
                let mut top = source;
                while top > node && ancestor[top] > node {
                    path.push(top);
                    top = ancestor[top];
                }
                while let Some(below) = path.pop() {
                    (least[below], ancestor[below]) = (least[below].min(least[top]), ancestor[top]);
                    top = below;
                }
                semi[node] = semi[node].min(least[source]);
            }
            least[node] = semi[node];
        }
        semi
    }

    /// Whether some path from the entry leads to `block`.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.numbers.contains_key(&block)
    }

    /// Whether every path from the entry to `block` passes `dominator`. True if there is no such path.
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let span = |block| self.numbers.get(&block).map(|&number| &self.nodes[number].span);
        span(block).is_none_or(|inner| span(dominator).is_some_and(|outer| outer.contains(&inner.start)))
    }

    /// The nearest block, other than itself, that dominates `block`.
    pub fn immediate_dominator(&self, block: Block) -> Option<Block> {
        let number = *self.numbers.get(&block).filter(|&&number| number > 0)?;
        Some(self.nodes[self.nodes[number].parent].block)
    }

    /// The blocks that `block` immediately dominates.
    pub fn children(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> {
        let children = self.numbers.get(&block).map(|&number| &self.nodes[number].children[..]);
        children.unwrap_or_default().iter().map(|&child| self.nodes[child].block)
    }

    /// The reachable blocks, each after those that dominate it.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> {
        self.nodes.iter().map(|node| node.block)
    }
}

/// Answers dominance questions across regions, computing each region's tree when it is first needed.
///
/// It stays right while ops are added, moved and erased, but not when blocks or branches change.
#[derive(Default)]
pub struct Dominance {
    trees: RefCell<FxHashMap<Region, Rc<DominatorTree>>>,
}

impl Dominance {
    /// An analysis that has computed nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The tree of `region`.
    pub fn tree(&self, ir: &Ir, region: Region) -> Rc<DominatorTree> {
        Rc::clone(
            self.trees.borrow_mut().entry(region).or_insert_with(|| Rc::new(DominatorTree::new(ir, region))),
        )
    }

    /// Whether `block` can be reached from the entry of its region.
    #[inline]
    pub fn is_reachable(&self, ir: &Ir, block: Block) -> bool {
        block.is_entry(ir)
            || block.parent_region(ir).is_some_and(|region| self.tree(ir, region).is_reachable(block))
    }

    /// Whether `dominator` is `block`, or dominates it or the block that encloses it.
    pub fn block_dominates(&self, ir: &Ir, dominator: Block, block: Block) -> bool {
        let (region, mut block) = (dominator.parent_region(ir), block);
        while block.parent_region(ir) != region {
            let Some(parent) = block.parent_op(ir) else { return false };
            block = parent.parent_block(ir);
        }
        block == dominator || region.is_some_and(|region| self.is_above(ir, region, dominator, block))
    }

    /// Kept apart, since most questions are answered without a tree.
    #[inline(never)]
    fn is_above(&self, ir: &Ir, region: Region, dominator: Block, block: Block) -> bool {
        self.tree(ir, region).dominates(dominator, block)
    }

    /// Whether `first` runs before `second` on every path. An op dominates those in its own regions.
    pub fn properly_dominates(&self, ir: &Ir, first: Op, second: Op) -> bool {
        (first != second && first.contains(ir, second)) || self.comes_before(ir, first, second)
    }

    /// Whether `value` may be an operand of `user`.
    #[inline]
    pub fn is_available(&self, ir: &Ir, value: Value, user: Op) -> bool {
        match value.definition(ir) {
            Definition::Result(op, _) => self.comes_before(ir, op, user),
            Definition::Argument(block, _) if block == user.parent_block(ir) => true,
            Definition::Argument(block, _) => self.block_dominates(ir, block, user.parent_block(ir)),
        }
    }

    #[inline]
    fn comes_before(&self, ir: &Ir, first: Op, second: Op) -> bool {
        let block = first.parent_block(ir);
        if block == second.parent_block(ir) && first.is_before(ir, second) {
            return true;
        }
        let (region, mut second) = (block.parent_region(ir), second);
        while second.parent_region(ir) != region {
            let Some(parent) = second.parent_op(ir) else { return false };
            second = parent;
        }
        if second.parent_block(ir) == block {
            return first.is_before(ir, second) || region.is_some_and(|region| !region.has_dominance(ir));
        }
        region.is_some_and(|region| self.is_above(ir, region, block, second.parent_block(ir)))
    }
}
