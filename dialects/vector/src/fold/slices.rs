//! Folds of ops that take or replace a part of a vector.

use terrace_api::prelude::*;
use terrace_shaped::reroute;

use super::{elements_of, number_of, unchanged};
use crate::positions::{Indices, Window, listable_count, slice_positions};
use crate::producers::inserted_around;
use crate::*;

/// The most elements of a constant that is updated although it has to be kept as well.
const MAX_COPIED_ELEMENTS: usize = 256;

/// Makes static each index into `vector` that is a constant within its dimension, or poison.
pub(super) fn fold_position(b: &mut Builder<'_>, op: Op, list: MixedList, vector: Type) -> Option<Folded> {
    op.iter_values_of(b, list.dynamics).next()?;
    let (mut position, mut changed) = (list.get(b, op), false);
    for (index, &size) in position.chunks_mut(1).zip(sizes_of(vector)) {
        changed |= fold_mixed(b, index, |index| (POISON_INDEX..size).contains(&index));
    }
    changed.then(|| {
        list.set(b, op, &position);
        Folded::InPlace
    })
}

/// The slice or element of type `part` at `offsets` in `vector`, if that is a constant.
pub(super) fn constant_slice(b: &Builder<'_>, vector: Value, offsets: &[i64], part: Type) -> Option<Attr> {
    let elements = elements_of(b, vector)?;
    let positions = if elements.is_splat() { vec![0] } else { slice_positions(vector.ty(b), offsets, part)? };
    if part.is_vector() { elements.gather(part, positions) } else { elements.get(positions[0]) }
}

/// `dest` with `value` written at `offsets`, if both are constants and the result is worth its size.
pub fn updated_constant(
    b: &Builder<'_>,
    value: Value,
    dest: Value,
    offsets: &[i64],
    is_shared: bool,
) -> Option<Attr> {
    let (old, ty) = (elements_of(b, dest)?, dest.ty(b));
    listable_count(ty).filter(|&count| count <= MAX_COPIED_ELEMENTS || !is_shared)?;
    let written = match elements_of(b, value) {
        Some(elements) => elements.iter().collect(),
        None => vec![number_of(b, value)?],
    };
    let mut new: Vec<Attr> = old.iter().collect();
    for (position, element) in slice_positions(ty, offsets, value.ty(b))?.into_iter().zip(written) {
        new[position] = element;
    }
    Some(Attr::dense_from_attrs(ty, &new))
}

pub fn insert(op: InsertOp, b: &mut Builder<'_>) -> Option<Folded> {
    if let Some(whole) = unchanged(b, *op) {
        return Some(whole);
    }
    let (value, dest) = (op.value_to_store(b), op.dest(b));
    let in_place = fold_position(b, *op, InsertOp::POSITION, dest.ty(b));
    let position = op.static_position(b);
    if let Some(earlier) = dest.defined_by::<InsertOp>(b)
        && earlier.static_position(b) == position
        && earlier.dynamic_position(b) == op.dynamic_position(b)
    {
        return reroute(b, *op, 1, earlier.dest(b)).or(in_place);
    }
    if position.contains(&POISON_INDEX) {
        return Some(terrace_ub::poison().into());
    }
    updated_constant(b, value, dest, position, !op.result(b).has_one_use(b)).map(Folded::from).or(in_place)
}

pub fn insert_strided_slice(op: InsertStridedSliceOp, b: &mut Builder<'_>) -> Option<Folded> {
    unchanged(b, *op)
}

pub fn extract_strided_slice(op: ExtractStridedSliceOp, b: &mut Builder<'_>) -> Option<Folded> {
    unchanged(b, *op).or_else(|| slice_of_inserted(op, b)).or_else(|| {
        let offsets: Indices = op.offsets(b).collect();
        constant_slice(b, op.source(b), &offsets, op.result(b).ty(b)).map(Folded::from)
    })
}

fn slice_of_inserted(op: ExtractStridedSliceOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (source, ty, count) = (op.source(b), op.result(b).ty(b), op.offsets(b).len());
    let (value, offsets) = inserted_around(b, source, &Window::new(source.ty(b), op.offsets(b), ty))?;
    if sizes_of(value.ty(b)).len() != sizes_of(ty).len() || value == source {
        return None;
    }
    op.set_source(b, value);
    op.set_offsets(b, &offsets[..count]);
    Some(Folded::InPlace)
}

pub fn shuffle(op: ShuffleOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (inputs, mask) = ([op.v1(b), op.v2(b)], op.mask(b));
    let (first, second) = (*sizes_of(inputs[0].ty(b)).first()?, *sizes_of(inputs[1].ty(b)).first()?);
    for (input, range) in inputs.into_iter().zip([0..first, first..first.checked_add(second)?]) {
        if mask.iter().copied().eq(range) {
            return Some(input.into());
        }
    }
    let constants = [b.constant(inputs[0])?, b.constant(inputs[1])?];
    if constants.into_iter().all(is_poison) {
        return Some(terrace_ub::poison().into());
    }
    let ty = op.vector(b).ty(b);
    if ty.rank() != Some(1) || constants.iter().any(|&attr| !is_poison(attr) && attr.as_elements().is_none())
    {
        return None;
    }
    // Any element may stand for poison.
    let elements = constants.map(Attr::as_elements);
    let filler = elements[0].or(elements[1])?.get(0)?;
    let pick = |index: i64| match index {
        POISON_INDEX => None,
        _ if index < first => elements[0]?.get(index as usize),
        _ => elements[1]?.get((index - first) as usize),
    };
    let picked: Vec<Attr> = mask.iter().map(|&index| pick(index).unwrap_or(filler)).collect();
    Some(Attr::dense_from_attrs(ty, &picked).into())
}
