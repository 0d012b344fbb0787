//! Finding the calls in some blocks, and what surrounds each.

use rustc_hash::FxHashMap;
use terrace_interfaces::{Call, LoopLike, RegionBranch};
use terrace_ir::{Block, Ir, Op, Traits, ValueOrAttr};

use super::call_graph::CallGraph;
use super::components::components;

/// Where in its function a block stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Surroundings {
    /// How many regions are between the block and the function's body.
    pub depth: usize,
    /// Whether the block may run again before the stack memory that it allocated is freed.
    pub is_in_loop: bool,
}

/// A call to a function of the call graph.
#[derive(Clone, Copy)]
pub(super) struct CallSite {
    pub call: Op,
    pub caller: usize,
    pub callee: usize,
    pub surroundings: Surroundings,
    /// The site whose inlining brought this call here.
    pub origin: Option<usize>,
}

/// Calls `found` with each call in `blocks`, which branch only to one another, and with its callee.
pub(super) fn find_calls(
    ir: &Ir,
    graph: &CallGraph,
    blocks: &[Block],
    around: Surroundings,
    mut found: impl FnMut(Op, usize, Surroundings),
) {
    let mut pending = Vec::new();
    push_blocks(ir, blocks, around, &mut pending);
    while let Some((block, around)) = pending.pop() {
        for op in block.ops(ir) {
            if let Some(call) = op.interface::<dyn Call>(ir) {
                // The references in a body from another symbol table would mean something else here.
                let is_near = !matches!(call.call_target(ir), ValueOrAttr::Attr(symbol) if symbol.as_flat_symbol().is_none());
                let callee = call.resolve_target(ir).filter(|_| is_near);
                if let Some(callee) = callee.and_then(|callee| graph.position_of(callee)) {
                    found(op, callee, around);
                }
            } else if op.region_count(ir) > 0 && graph.position_of(op).is_none() {
                for (index, region) in op.regions(ir).enumerate() {
                    let is_in_loop = !frees_stack(ir, op) && (around.is_in_loop || may_repeat(ir, op, index));
                    let inside = Surroundings { depth: around.depth + 1, is_in_loop };
                    push_blocks(ir, &region.blocks(ir).collect::<Vec<_>>(), inside, &mut pending);
                }
            }
        }
    }
}

/// Whether stack memory that is allocated in `op` is gone when it ends.
///
/// Loops claim that too, but once they are lowered to branches nothing frees it.
pub(super) fn frees_stack(ir: &Ir, op: Op) -> bool {
    op.has(ir, Traits::AutomaticAllocationScope)
        && (0..op.region_count(ir)).all(|index| !may_repeat(ir, op, index))
}

fn may_repeat(ir: &Ir, op: Op, region: usize) -> bool {
    op.implements::<dyn LoopLike>(ir)
        || op.interface::<dyn RegionBranch>(ir).is_none_or(|branch| branch.is_repetitive(ir, region))
}

fn push_blocks(ir: &Ir, blocks: &[Block], around: Surroundings, pending: &mut Vec<(Block, Surroundings)>) {
    let first = pending.len();
    pending.extend(blocks.iter().map(|&block| (block, around)));
    if blocks.len() < 2 || around.is_in_loop {
        return;
    }
    let positions: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
    let successors =
        |block: &Block| block.successors(ir).filter_map(|next| positions.get(&next).copied()).collect();
    let edges: Vec<Vec<usize>> = blocks.iter().map(successors).collect();
    for component in components(blocks.len(), |block| &edges[block]) {
        let is_cycle = component.len() > 1 || edges[component[0]].contains(&component[0]);
        component.into_iter().for_each(|block| pending[first + block].1.is_in_loop = is_cycle);
    }
}
