//! Removing block arguments together with the operands that feed them.

use terrace_interfaces::Branch;
use terrace_ir::{Block, Builder, Ir, Region, Value};

/// Whether every branch to `block` is one whose operands can be changed.
pub(super) fn has_known_branches(ir: &Ir, block: Block) -> bool {
    block.uses(ir).all(|edge| edge.op.implements::<dyn Branch>(ir))
}

/// Makes the branches to `block` stop passing values for the arguments that `is_dropped` marks.
pub(super) fn stop_forwarding(b: &mut Builder<'_>, block: Block, is_dropped: &[bool]) {
    for edge in block.uses(b).collect::<Vec<_>>() {
        let Some(branch) = edge.op.interface::<dyn Branch>(b) else { continue };
        let forwarded = &is_dropped[branch.successor_operands(b, edge.index).produced..];
        let mut end = forwarded.len();
        for run in forwarded.chunk_by(PartialEq::eq).rev() {
            if run[0] {
                branch.splice_forwarded(b, edge.index, end - run.len()..end, &[]);
            }
            end -= run.len();
        }
    }
}

/// Replaces each block argument that every branch gives the same value. Returns whether there were any.
pub(super) fn erase_redundant(b: &mut Builder<'_>, region: Region) -> bool {
    let mut changed = false;
    for block in region.blocks(b).skip(1).collect::<Vec<_>>() {
        let mut is_dropped = vec![false; block.argument_count(b)];
        for (position, argument) in block.arguments(b).into_iter().enumerate() {
            let common = only_incoming_value(b, block, position);
            if let Some(value) = common.filter(|&value| value != argument && value.ty(b) == argument.ty(b)) {
                b.replace_uses(argument, value);
                is_dropped[position] = true;
            }
        }
        if is_dropped.contains(&true) {
            stop_forwarding(b, block, &is_dropped);
            b.erase_arguments(block, |position| is_dropped[position]);
            changed = true;
        }
    }
    changed
}

fn only_incoming_value(ir: &Ir, block: Block, position: usize) -> Option<Value> {
    let mut incoming = block
        .uses(ir)
        .map(|edge| edge.op.interface::<dyn Branch>(ir)?.value_for_argument(ir, edge.index, position));
    let first = incoming.next()?;
    first.filter(|_| incoming.all(|other| other == first))
}
