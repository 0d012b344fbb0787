//! Tidying that looks at whole regions: dead blocks, ops and arguments, and blocks that are alike.

mod arguments;
mod liveness;
mod merge;

use terrace_interfaces::RequiredBlocks;
use terrace_ir::{Block, Builder, Ir, Op, Region, Traits};

use crate::for_each_body;
use crate::marks::Marks;

/// How far regions are tidied.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum RegionSimplification {
    /// Not at all.
    Disabled,
    /// Unreachable blocks go, as do ops and block arguments that nothing observable depends on.
    Normal,
    /// Besides, blocks that are alike merge, and arguments that always get one value go.
    Aggressive,
}

crate::choices!(RegionSimplification { Disabled = "disabled", Normal = "normal", Aggressive = "aggressive" });

/// Tidies all regions in `root`, and returns whether anything changed.
pub fn simplify_regions(ir: &mut Ir, root: Op, level: RegionSimplification) -> bool {
    let simplify = |ir: &mut Ir, root| {
        let mut contents = Contents::pre_order(ir, root);
        simplify_body(&mut ir.builder(), &mut contents, level)
    };
    level != RegionSimplification::Disabled && for_each_body(ir, root, simplify).contains(&true)
}

/// [`simplify_regions`] for one body. `contents` is in pre-order, and stays so but for erased ops.
pub(crate) fn simplify_body(
    b: &mut Builder<'_>,
    contents: &mut Contents,
    level: RegionSimplification,
) -> bool {
    let mut changed = erase_unreachable(b, contents);
    if changed {
        contents.ops.retain(|op| !op.is_erased(b));
    }
    changed |= liveness::erase_dead_code(b, contents);
    if level == RegionSimplification::Aggressive {
        for region in contents.branching_regions(b) {
            let owner = region.parent_op(b).and_then(|op| op.interface::<dyn RequiredBlocks>(b));
            changed |=
                owner.is_none_or(|owner| owner.may_merge_blocks(b)) && merge::merge_alike_blocks(b, region);
        }
        for region in contents.branching_regions(b) {
            changed |= arguments::erase_redundant(b, region);
        }
    }
    changed
}

/// What is nested in an op, short of the regions of other isolated ops.
#[derive(Default)]
pub(crate) struct Contents {
    pub ops: Vec<Op>,
    /// The entry of each region with several blocks.
    branching: Vec<Block>,
    has_graph_region: bool,
}

impl Contents {
    pub fn pre_order(ir: &Ir, root: Op) -> Self {
        Self::of::<true>(ir, root)
    }

    pub fn post_order(ir: &Ir, root: Op) -> Self {
        Self::of::<false>(ir, root)
    }

    fn of<const OUTER_FIRST: bool>(ir: &Ir, root: Op) -> Self {
        let mut contents = Self { ops: Vec::with_capacity(root.size_estimate(ir)), ..Self::default() };
        contents.add_inside::<OUTER_FIRST>(ir, root);
        contents
    }

    fn add_inside<const OUTER_FIRST: bool>(&mut self, ir: &Ir, parent: Op) {
        self.has_graph_region |= parent.might_have(ir, Traits::GraphRegions);
        for region in parent.regions(ir) {
            self.branching.extend(region.entry(ir).filter(|entry| entry.next(ir).is_some()));
            for block in region.blocks(ir) {
                for op in block.ops(ir) {
                    if OUTER_FIRST {
                        self.ops.push(op);
                    }
                    if op.get_region(ir, 0).is_some_and(|region| region.arena() == op.arena()) {
                        self.add_inside::<OUTER_FIRST>(ir, op);
                    }
                    if !OUTER_FIRST {
                        self.ops.push(op);
                    }
                }
            }
        }
    }

    /// Whether there are no branches, and no value can depend on itself.
    pub fn is_straight_line(&self) -> bool {
        self.branching.is_empty() && !self.has_graph_region
    }

    /// The regions that had several blocks and still exist.
    fn branching_regions(&self, ir: &Ir) -> Vec<Region> {
        let entries = self.branching.iter().filter(|entry| !entry.is_erased(ir));
        entries.filter_map(|entry| entry.parent_region(ir)).collect()
    }
}

/// Erases the blocks in `root` that no path from their region's entry leads to. Other isolated ops are left alone.
pub fn erase_unreachable_blocks(b: &mut Builder<'_>, root: Op) {
    let contents = Contents::pre_order(b, root);
    erase_unreachable(b, &contents);
}

/// [`erase_unreachable_blocks`] for known `contents`. Returns whether anything changed.
pub(crate) fn erase_unreachable(b: &mut Builder<'_>, contents: &Contents) -> bool {
    let (mut reached, mut changed) = (Marks::default(), false);
    for &entry in &contents.branching {
        if entry.is_erased(b) {
            continue;
        }
        let mut pending = vec![entry];
        while let Some(block) = pending.pop() {
            pending.extend(block.successors(b).filter(|successor| reached.insert(successor.number())));
        }
        let others = std::iter::successors(entry.next(b), |block| block.next(b));
        let mut unreachable: Vec<_> = others.filter(|block| !reached.contains(block.number())).collect();
        if !unreachable.is_empty()
            && let Some(owner) = entry.parent_op(b).and_then(|op| op.interface::<dyn RequiredBlocks>(b))
        {
            let required: Vec<_> = unreachable.extract_if(.., |block| owner.is_required(b, *block)).collect();
            for block in required {
                changed |= owner.reduce(b, block);
            }
        }
        changed |= !unreachable.is_empty();
        b.erase_blocks(&unreachable);
    }
    changed
}
