//! Canonicalizations that list the elements of a vector, or do away with such a list.

use terrace_api::prelude::*;

use super::{replace, replace_by_broadcast, replace_by_shape_cast};
use crate::positions::{broadcast_positions, listable_count, slice_positions, stepped_positions};
use crate::producers::broadcast_source;
use crate::*;

/// Replaces `op` by a vector of the operands of `packed` at `positions`.
fn repack(b: &mut Builder<'_>, op: Op, packed: FromElementsOp, positions: Vec<usize>) -> Option<()> {
    let elements: Values = positions.into_iter().map(|position| packed.operand(b, position)).collect();
    replace(b, op, |b, ty| FromElementsOp::build(b, ty, &elements))
}

pub fn extract_of_elements(op: ExtractOp, b: &mut Builder<'_>) -> Option<()> {
    let (source, ty) = (op.source(b), op.result(b).ty(b));
    let packed = source.defined_by(b).filter(|_| ty.is_vector() && op.has_plain_type(b))?;
    repack(b, *op, packed, slice_positions(source.ty(b), op.static_position(b), ty)?)
}

pub fn transpose_of_elements(op: TransposeOp, b: &mut Builder<'_>) -> Option<()> {
    let (packed, sizes) = (op.vector(b).defined_by(b)?, sizes_of(op.vector(b).ty(b)));
    let strides = row_major_strides(sizes);
    let steps = op.permutation(b).iter().map(|&from| (sizes[from as usize], strides[from as usize]));
    repack(b, *op, packed, stepped_positions(0, steps))
}

pub fn elements_of_broadcast(op: ToElementsOp, b: &mut Builder<'_>) -> Option<()> {
    let input = broadcast_source(b, op.source(b)).filter(|input| input.ty(b).is_vector())?;
    let positions = broadcast_positions(input.ty(b), op.source(b).ty(b))?;
    let unpacked = ToElementsOp::build(b, input);
    let elements: Values =
        positions.into_iter().map(|position| unpacked.as_op().result(b, position)).collect();
    b.replace_op(op, &elements);
    Some(())
}

pub fn equal_elements(op: FromElementsOp, b: &mut Builder<'_>) -> Option<()> {
    let first = op.iter_operands(b).next()?;
    let are_equal = op.iter_operands(b).all(|element| element == first);
    are_equal.then(|| replace_by_broadcast(b, op, first))?
}

/// A list of all the elements of a part of one vector, in order, is that part in another shape.
pub fn consecutive_elements(op: FromElementsOp, b: &mut Builder<'_>) -> Option<()> {
    let first = op.iter_operands(b).next()?.defined_by::<ExtractOp>(b)?;
    let (source, start, count) = (first.source(b), first.static_position(b), op.operand_count(b));
    let sizes = Some(sizes_of(source.ty(b))).filter(|sizes| sizes.len() == start.len())?;
    let depth = (0..sizes.len()).rfind(|&depth| element_count(&sizes[depth..]) == Some(count as i64))?;
    if source.ty(b).is_scalable() || start[depth..].iter().any(|&index| index != 0) {
        return None;
    }
    let position_of = |element: Value| {
        let extract = element.defined_by::<ExtractOp>(b).filter(|extract| extract.source(b) == source)?;
        row_major_position(sizes, extract.static_position(b))
    };
    let origin = row_major_position(sizes, start)?;
    if !op.iter_operands(b).map(position_of).eq((origin..origin + count).map(Some)) {
        return None;
    }
    let part = ExtractOp::at(b, source, &start[..depth]);
    let part = b.folded(part);
    replace_by_shape_cast(b, op, part)
}

/// The last of a chain of inserts that leaves nothing of its first destination is a list of elements.
pub fn complete_inserts(op: InsertOp, b: &mut Builder<'_>) -> Option<()> {
    let (result, ty) = (op.result(b), op.result(b).ty(b));
    let count = listable_count(ty)?;
    if result.users(b).any(|user| user.cast::<InsertOp>(b).is_some_and(|next| next.dest(b) == result)) {
        return None;
    }
    let mut chain = vec![op];
    // This ends even in a graph region: a cycle would give its first op a second use.
    while let Some(earlier) = chain.last()?.dest(b).defined_by::<InsertOp>(b) {
        chain.push(earlier.result(b).has_one_use(b).then_some(earlier)?);
    }
    let written = |insert: &InsertOp| listable_count(insert.value_to_store(b).ty(b)).unwrap_or(0);
    if chain.iter().map(written).sum::<usize>() < count
        || chain.iter().any(|insert| insert.operand_count(b) > 2)
    {
        return None;
    }
    let (mut is_set, mut missing, mut writes) = (vec![false; count], count, Vec::new());
    for insert in chain {
        let value = insert.value_to_store(b);
        let positions = slice_positions(ty, insert.static_position(b), value.ty(b))?;
        missing -= positions.iter().filter(|&&at| !std::mem::replace(&mut is_set[at], true)).count();
        writes.push((value, positions[0]));
        if missing == 0 {
            return replace(b, op, |b, ty| pack_writes(b, ty, count, writes));
        }
    }
    None
}

/// The vector of `count` elements that results from writing each value at its position, the last one first.
fn pack_writes(b: &mut Builder<'_>, ty: Type, count: usize, writes: Vec<(Value, usize)>) -> FromElementsOp {
    let mut elements = vec![writes[0].0; count];
    for (value, start) in writes.into_iter().rev() {
        let parts =
            if value.ty(b).is_vector() { ToElementsOp::build(b, value).results(b) } else { smallvec![value] };
        elements[start..start + parts.len()].copy_from_slice(&parts);
    }
    FromElementsOp::build(b, ty, &elements)
}
