//! Parts of composites, and bit casts.

use terrace_api::prelude::*;

use super::free_operands;
use crate::*;

/// How many insertions an extraction looks past, which keeps long chains linear.
const MOST_INSERTIONS_SKIPPED: usize = 256;

pub fn bitcast(op: BitcastOp, b: &mut Builder<'_>) -> Option<Folded> {
    let inner = op.operand(b).defined_by::<BitcastOp>(b).filter(|&inner| inner != op)?;
    let source = inner.operand(b);
    if source.ty(b) == op.result(b).ty(b) {
        return Some(source.into());
    }
    b.set_operand(op, 0, source);
    Some(Folded::InPlace)
}

pub fn extract(op: CompositeExtractOp, b: &mut Builder<'_>) -> Option<Folded> {
    let [whole] = free_operands(op, b)?;
    let indices: SmallVec<[i32; 4]> = op.indices(b).collect();
    let mut source = whole;
    for _ in 0..MOST_INSERTIONS_SKIPPED {
        let Some(insertion) = source.defined_by::<CompositeInsertOp>(b) else { break };
        if insertion.indices(b).zip(&indices).all(|(inserted, &wanted)| inserted == wanted) {
            // The parts overlap, so only the very same one says what the result is.
            return (insertion.indices(b).len() == indices.len()).then(|| insertion.object(b).into());
        }
        source = insertion.composite(b);
    }
    if let (Some(construction), &[index]) = (source.defined_by::<CompositeConstructOp>(b), &indices[..])
        && Members::of(source.ty(b))?.count() == Some(construction.operand_count(b) as u64)
    {
        return Some(Op::operand(*construction, b, index as usize).into());
    }
    constant_part(b.constant(whole)?, whole.ty(b), &indices).map(Folded::from)
}

/// The part at `indices` of a constant of type `ty`.
fn constant_part(mut value: Attr, mut ty: Type, mut indices: &[i32]) -> Option<Attr> {
    while let (Some(items), [index, rest @ ..]) = (value.as_array(), indices) {
        (value, ty, indices) = (*items.get(*index as usize)?, type_at(ty, [*index]).ok()?, rest);
    }
    if indices.is_empty() {
        return Some(value);
    }
    // Dense elements list the scalars of nested arrays in order, whatever their own shape.
    let (elements, mut position) = (value.as_elements()?, 0);
    for &index in indices {
        let members = Members::of(ty)?;
        (position, ty) = (position * members.count()? + index as u64, members.get(index.into())?);
    }
    elements.get(position as usize).filter(|_| ty == elements.element_type())
}
