//! Shortening the lists of `bufferization.dealloc`.

use terrace_api::prelude::*;
use terrace_arith::{ConstantOp, OrIOp};
use terrace_memref::ExtractStridedMetadataOp;

use crate::DeallocOp;

/// Each buffer with its condition.
fn entries(ir: &Ir, op: DeallocOp) -> Vec<(Value, Value)> {
    op.memrefs(ir).into_iter().zip(op.conditions(ir)).collect()
}

/// Gives `op` other entries, unless they are the ones that it has.
fn set_entries(b: &mut Builder<'_>, op: DeallocOp, new: Vec<(Value, Value)>) -> Option<()> {
    (new != entries(b, op)).then_some(())?;
    let (buffers, conditions): (Values, Values) = new.into_iter().unzip();
    b.set_values_of(op, DeallocOp::MEMREFS, &buffers);
    b.set_values_of(op, DeallocOp::CONDITIONS, &conditions);
    Some(())
}

fn is_allocation(ir: &Ir, buffer: Value) -> bool {
    let effects = buffer.defining_op(ir).and_then(|op| own_effects(ir, op)).unwrap_or_default();
    effects.iter().any(|effect| effect.is_allocation() && effect.on == Some(buffer))
}

/// Lists each buffer once, to be freed if any of its conditions holds.
pub fn merge_duplicate_buffers(op: DeallocOp, b: &mut Builder<'_>) -> Option<()> {
    let (mut merged, mut positions) = (Vec::new(), FxHashMap::default());
    for (buffer, condition) in entries(b, op) {
        let position = *positions.entry(buffer).or_insert_with(|| {
            merged.push((buffer, condition));
            merged.len() - 1
        });
        if merged[position].1 != condition {
            merged[position].1 = OrIOp::build(b, merged[position].1, condition).result(b);
        }
    }
    set_entries(b, op, merged)
}

/// Retains each memref once.
pub fn merge_duplicate_retained(op: DeallocOp, b: &mut Builder<'_>) -> Option<()> {
    let (retained, mut distinct, mut positions) = (op.retained(b), Values::new(), FxHashMap::default());
    for &memref in &retained {
        positions.entry(memref).or_insert_with(|| {
            distinct.push(memref);
            distinct.len() - 1
        });
    }
    (distinct.len() < retained.len()).then_some(())?;
    let merged = DeallocOp::build(b, &op.memrefs(b), &op.conditions(b), &distinct).results(b);
    b.replace_op(op, &retained.iter().map(|memref| merged[positions[memref]]).collect::<Values>());
    Some(())
}

/// With nothing to free, no retained memref is owned.
pub fn erase_empty(op: DeallocOp, b: &mut Builder<'_>) -> Option<()> {
    op.memrefs(b).is_empty().then_some(())?;
    let unowned = ConstantOp::bool(b, false);
    b.replace_op(op, &vec![unowned; op.result_count(b)]);
    Some(())
}

/// Drops the buffers whose condition is false.
pub fn drop_unowned(op: DeallocOp, b: &mut Builder<'_>) -> Option<()> {
    let mut kept = entries(b, op);
    kept.retain(|&(_, condition)| !b.is_zero(condition));
    set_entries(b, op, kept)
}

/// Frees an allocation in place of its underlying buffer.
pub fn free_allocation_itself(op: DeallocOp, b: &mut Builder<'_>) -> Option<()> {
    let mut simpler = entries(b, op);
    for (buffer, _) in &mut simpler {
        let source = buffer.defined_by::<ExtractStridedMetadataOp>(b).map(|metadata| metadata.source(b));
        *buffer = source.filter(|&source| is_allocation(b, source)).unwrap_or(*buffer);
    }
    set_entries(b, op, simpler)
}

/// Erases the allocations that are only freed.
pub fn erase_unused_allocations(op: DeallocOp, b: &mut Builder<'_>) -> Option<()> {
    let only_allocates = |op: Op| op.result_count(b) == 1 && has_only_effects(b, op, Effect::is_allocation);
    let (unused, kept): (Vec<_>, Vec<_>) = entries(b, op).into_iter().partition(|&(buffer, _)| {
        buffer.has_one_use(b) && is_allocation(b, buffer) && buffer.defining_op(b).is_some_and(only_allocates)
    });
    set_entries(b, op, kept)?;
    let allocations: Vec<_> = unused.iter().filter_map(|(buffer, _)| buffer.defining_op(b)).collect();
    b.erase_ops(&allocations);
    Some(())
}
