//! Erasing what nothing observable depends on, cycles of ops and block arguments included.

use terrace_interfaces::{Branch, would_be_trivially_dead};
use terrace_ir::{Block, Builder, Definition, Ir, Op, Value};

use super::{Contents, arguments};
use crate::marks::Marks;

/// Returns whether there was dead code. `contents` is in pre-order, and has no unreachable blocks.
pub(super) fn erase_dead_code(b: &mut Builder<'_>, contents: &Contents) -> bool {
    let live = Liveness::compute(b, contents);
    let regions = contents.branching_regions(b);
    let targets: Vec<Block> = regions.iter().flat_map(|region| region.blocks(b).skip(1)).collect();
    let mut trimmed = Vec::new();
    for block in targets {
        let is_dead: Vec<_> =
            block.iter_arguments(b).map(|value| !live.arguments.contains(value.number())).collect();
        if is_dead.contains(&true) {
            arguments::stop_forwarding(b, block, &is_dead);
            trimmed.push((block, is_dead));
        }
    }
    let dead_ops = live.outermost_dead_ops(b, &contents.ops);
    b.erase_ops(&dead_ops);
    trimmed.retain(|(block, _)| !block.is_erased(b));
    for (block, is_dead) in &trimmed {
        b.erase_arguments(*block, |position| is_dead[position]);
    }
    !dead_ops.is_empty() || !trimmed.is_empty()
}

#[derive(Default)]
struct Liveness {
    ops: Marks,
    arguments: Marks,
    /// Values that were found to be needed, and whose definitions are yet to be marked.
    pending: Vec<Value>,
}

impl Liveness {
    fn compute(ir: &Ir, contents: &Contents) -> Self {
        let mut live = Self::default();
        if contents.is_straight_line() {
            // Users come after what they use, so one sweep backwards decides.
            for &op in contents.ops.iter().rev() {
                if op.users(ir).any(|user| live.ops.contains(user.number()))
                    || !would_be_trivially_dead(ir, op)
                {
                    live.ops.insert(op.number());
                }
            }
            return live;
        }
        // Going backwards, most ops are marked by a user before their effects would be asked for.
        for &op in contents.ops.iter().rev() {
            if !live.ops.contains(op.number()) && !would_be_trivially_dead(ir, op) {
                live.mark_op(ir, op);
            }
            while let Some(value) = live.pending.pop() {
                match value.definition(ir) {
                    Definition::Result(op, _) => live.mark_op(ir, op),
                    Definition::Argument(block, position) => live.mark_argument(ir, value, block, position),
                }
            }
        }
        live
    }

    #[inline]
    fn mark_op(&mut self, ir: &Ir, op: Op) {
        if !self.ops.insert(op.number()) {
            return;
        }
        if op.successor_count(ir) == 0 {
            return self.pending.extend(op.iter_operands(ir));
        }
        // A forwarded operand is needed only if its argument is. Other arguments cannot be removed.
        let branch = op.interface::<dyn Branch>(ir);
        let mut is_forwarded = vec![false; op.operand_count(ir)];
        for (index, successor) in op.successors(ir).enumerate() {
            let mut fixed = usize::MAX;
            if let Some(branch) = &branch {
                is_forwarded[branch.forwarded_range(ir, index)].fill(true);
                fixed = branch.successor_operands(ir, index).produced;
            }
            self.pending.extend(successor.iter_arguments(ir).take(fixed));
        }
        let operands = op.iter_operands(ir).zip(is_forwarded);
        self.pending.extend(operands.filter_map(|(value, is_forwarded)| (!is_forwarded).then_some(value)));
    }

    fn mark_argument(&mut self, ir: &Ir, argument: Value, block: Block, position: usize) {
        if self.arguments.insert(argument.number()) {
            self.pending.extend(block.uses(ir).filter_map(|edge| {
                edge.op.interface::<dyn Branch>(ir)?.value_for_argument(ir, edge.index, position)
            }));
        }
    }

    /// The dead ones among `ops`, which are in pre-order, without those inside others that are dead.
    fn outermost_dead_ops(&self, ir: &Ir, ops: &[Op]) -> Vec<Op> {
        let (mut dead, mut doomed) = (Vec::new(), Marks::default());
        let mut any_doomed_regions = false;
        for &op in ops {
            let is_doomed = |parent: Op| parent.arena() == op.arena() && doomed.contains(parent.number());
            let is_inside_dead = any_doomed_regions && op.parent_op(ir).is_some_and(is_doomed);
            let is_dead = !self.ops.contains(op.number());
            if is_dead && !is_inside_dead {
                dead.push(op);
            }
            if (is_dead || is_inside_dead) && op.region_count(ir) > 0 {
                any_doomed_regions |= doomed.insert(op.number());
            }
        }
        dead
    }
}
