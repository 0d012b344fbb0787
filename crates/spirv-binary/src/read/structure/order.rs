//! The order of the blocks in each region, which is the one that MLIR prints.

use std::collections::VecDeque;

use super::tree::{FUNCTION, Tree};
use crate::prelude::*;

pub struct Order<'a> {
    tree: &'a Tree,
    /// The construct that each header starts.
    headed: FxHashMap<Block, usize>,
    /// For each construct, the one whose region its blocks go in: itself, unless it is left early.
    homes: Vec<usize>,
    /// Whether the constructs around each one count it as a single block.
    is_opaque: Vec<bool>,
}

impl<'a> Order<'a> {
    /// MLIR nests the constructs whose headers it need not split, `is_unsplit`, before the others.
    pub fn new(tree: &'a Tree, is_unsplit: &[bool]) -> Self {
        let headed = tree.constructs.iter().enumerate().map(|(index, it)| (it.header.block, index)).collect();
        let (mut homes, mut is_opaque, mut is_covered) = (Vec::new(), Vec::new(), Vec::<bool>::new());
        for (index, construct) in tree.constructs.iter().enumerate() {
            let outer_home = homes.get(construct.parent).copied().unwrap_or(FUNCTION);
            homes.push(if construct.is_left_early { outer_home } else { index });
            let (is_early, is_inside) = (is_unsplit[index], is_covered.get(construct.parent) == Some(&true));
            is_opaque.push(is_early && !is_inside);
            is_covered.push(is_early || is_inside);
        }
        Self { tree, headed, homes, is_opaque }
    }

    /// The blocks of the region of the construct at `index`, breadth first from its header.
    pub fn blocks(&self, ir: &Ir, index: usize) -> Vec<Block> {
        let construct = &self.tree.constructs[index];
        let (mut found, mut seen) =
            (vec![construct.header.block], FxHashSet::from_iter([construct.header.block]));
        // Merge blocks and continue targets belong to the structure even if no branch leads to them.
        let mut structural = VecDeque::new();
        let mut add = |mut block: Block, found: &mut Vec<Block>| {
            if !self.tree.contains(index, block) || !seen.insert(block) {
                return;
            }
            if let Some(&inner) = self.headed.get(&block).filter(|&&inner| self.is_opaque[inner]) {
                block = self.tree.constructs[inner].header.merge;
                seen.insert(block);
            }
            found.push(block);
        };
        let mut next = 0;
        loop {
            if let Some(&block) = found.get(next) {
                next += 1;
                block.successors(ir).for_each(|target| add(target, &mut found));
                if let Some(header) =
                    self.headed.get(&block).map(|&inner| &self.tree.constructs[inner].header)
                {
                    structural.extend(header.continue_target.into_iter().chain([header.merge]));
                }
            } else if let Some(block) = structural.pop_front() {
                add(block, &mut found);
            } else {
                break;
            }
        }
        found.retain(|block| {
            self.homes[self.tree.owners[block]] == index && Some(*block) != construct.back_edge
        });
        found.extend(construct.back_edge);
        found
    }
}
