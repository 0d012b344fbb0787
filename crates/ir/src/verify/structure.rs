//! Rules that hold for all IR, whatever its dialects.

use terrace_source::{Diagnostic, Result, ensure};

use crate::{Block, Dominance, Ir, Op, Traits};

/// Lets each dialect check the discardable attributes that carry its prefix.
#[inline]
pub(super) fn check_dialect_attributes(ir: &Ir, op: Op) -> Result {
    for &(name, value) in op.discardable_attrs(ir) {
        let verify = name
            .as_str()
            .split_once('.')
            .and_then(|(prefix, _)| ir.context().dialect(prefix)?.verify_attribute);
        verify.map_or(Ok(()), |verify| verify(op, ir, name, value))?;
    }
    Ok(())
}

pub(super) fn check_regions(ir: &Ir, op: Op) -> Result {
    for region in op.regions(ir) {
        let Some(entry) = region.entry(ir) else { continue };
        let position = region.position(ir);
        let is_graph = op.has(ir, Traits::GraphRegions);
        ensure!(
            !is_graph || entry.next(ir).is_none(),
            "region {position} is a graph, so it may have only one block"
        );
        ensure!(
            entry.uses(ir).next().is_none(),
            "the entry block of region {position} cannot be branched to"
        );
    }
    Ok(())
}

#[inline]
pub(super) fn check_position(ir: &Ir, op: Op) -> Result {
    if op.successor_count(ir) > 0 {
        ensure!(op.next(ir).is_none(), "an op with successors must be the last in its block");
        let region = op.parent_region(ir);
        ensure!(
            op.successors(ir).all(|block| block.parent_region(ir) == region),
            "branches to a block of another region"
        );
    }
    Ok(())
}

pub(super) fn check_block_end(ir: &Ir, block: Block) -> Result {
    let Some((region, parent)) = block.parent_region(ir).zip(block.parent_op(ir)) else { return Ok(()) };
    if block.terminator(ir).is_some()
        || (region.only_block(ir).is_some() && parent.might_have(ir, Traits::NoTerminator))
    {
        return Ok(());
    }
    Err(match block.last_op(ir) {
        Some(last) => {
            last.error(ir, format_args!("ends a block of {}, but is not a terminator", parent.name(ir)))
        }
        None => parent.error(ir, "has an empty block, which needs a terminator"),
    })
}

#[inline]
pub(super) fn check_operands_dominate(ir: &Ir, dominance: &Dominance, op: Op) -> Result {
    match op.iter_operands(ir).position(|value| !dominance.is_available(ir, value, op)) {
        None => Ok(()),
        Some(index) => Err(undominated(ir, op, index)),
    }
}

#[cold]
fn undominated(ir: &Ir, op: Op, index: usize) -> Diagnostic {
    let definition = op.operand(ir, index).location(ir).place(ir);
    op.error(ir, format_args!("operand {index} is not defined on every path that leads here"))
        .with_note(definition, "it is defined here")
}
