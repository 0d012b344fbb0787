//! Folds of `vector.extract`, most of which look past the producer of its source.

use terrace_api::prelude::*;

use super::slices::{constant_slice, fold_position};
use super::{poison_of, unchanged};
use crate::positions::{Indices, Window, indices_at};
use crate::producers::{MAX_CHAIN, inserted_around, repeated_source, shape_cast_source};
use crate::*;

/// A vector, and the position in it of what an op extracts.
type Origin = (Value, Indices);

pub fn extract(op: ExtractOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (source, ty) = (op.source(b), op.result(b).ty(b));
    if op.static_position(b).is_empty() && source.ty(b) == ty {
        return unchanged(b, *op);
    }
    if let Some(poison) = poison_of(b, source) {
        return Some(poison);
    }
    let in_place = fold_position(b, *op, ExtractOp::POSITION, source.ty(b));
    let position = op.static_position(b);
    if position.contains(&POISON_INDEX) {
        return Some(terrace_ub::poison().into());
    }
    if !op.has_plain_type(b) {
        return in_place;
    }
    if let Some(constant) = constant_slice(b, source, position, ty) {
        return Some(constant.into());
    }
    if position.contains(&DYNAMIC) {
        return from_broadcast(op, b).or(in_place);
    }
    let moved = |b: &mut Builder<'_>, find: fn(&Ir, Value, &[i64]) -> Option<Origin>| {
        let (origin, position) = find(b, source, position).filter(|origin| origin.0 != source)?;
        if origin.ty(b) == ty {
            return Some(origin.into());
        }
        (part_type(origin.ty(b), position.len()) == ty).then(|| {
            op.set_source(b, origin);
            op.set_static_position(b, &position);
            Folded::InPlace
        })
    };
    (moved(b, in_extracted).or_else(|| moved(b, before_inserts_and_transposes)))
        .or_else(|| from_broadcast(op, b))
        .or_else(|| {
            [in_shuffled, in_reshaped, in_sliced, in_inserted_slice, in_elements]
                .into_iter()
                .find_map(|find| moved(b, find))
        })
        .or(in_place)
}

fn is_plain(position: &[i64]) -> bool {
    position.iter().all(|&index| index >= 0)
}

fn in_extracted(ir: &Ir, vector: Value, position: &[i64]) -> Option<Origin> {
    let outer = vector.defined_by::<ExtractOp>(ir).filter(|outer| outer.has_plain_type(ir))?;
    let start = outer.static_position(ir);
    is_plain(start).then(|| (outer.source(ir), start.iter().chain(position).copied().collect()))
}

/// Looks past transposes, and past inserts that are elsewhere, or into the insert that covers the position.
fn before_inserts_and_transposes(ir: &Ir, mut vector: Value, position: &[i64]) -> Option<Origin> {
    // A dimension that is extracted whole holds its own negative number, to show where it has moved.
    let whole: Indices = (position.len()..sizes_of(vector.ty(ir)).len()).map(|dim| -1 - dim as i64).collect();
    let mut indices: Indices = position.iter().chain(&whole).copied().collect();
    let origin =
        |vector, indices: &[i64]| Some((vector, Indices::from_slice(indices.strip_suffix(&whole[..])?)));
    for _ in 0..MAX_CHAIN {
        if let Some(transpose) = vector.defined_by::<TransposeOp>(ir) {
            for (&from, index) in transpose.permutation(ir).iter().zip(indices.clone()) {
                indices[from as usize] = index;
            }
            vector = transpose.vector(ir);
        } else if let Some(insert) = vector.defined_by::<InsertOp>(ir) {
            let at = insert.static_position(ir);
            if let Some(rest) = indices.strip_prefix(at).filter(|_| is_plain(at)) {
                return origin(insert.value_to_store(ir), rest);
            }
            at.iter()
                .zip(&indices)
                .find(|&(&written, &read)| written >= 0 && read >= 0 && written != read)?;
            vector = insert.dest(ir);
        } else {
            return origin(vector, &indices);
        }
    }
    None
}

fn from_broadcast(op: ExtractOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (vector, ty) = (op.source(b), op.result(b).ty(b));
    let input = repeated_source(b, vector).filter(|&input| input != vector)?;
    if input.ty(b) == ty {
        return Some(input.into());
    }
    let dims = dims_of(input.ty(b));
    let indexed = dims.strip_suffix(&dims_of(ty)[..])?;
    let old = ExtractOp::POSITION.get(b, op);
    let new: MixedValues = (indexed.iter().zip(&old[old.len() - indexed.len()..]))
        .map(|(&dim, &index)| if dim == Dim::UNIT { Attr::index(0).into() } else { index })
        .collect();
    op.set_source(b, input);
    ExtractOp::POSITION.set(b, op, &new);
    Some(Folded::InPlace)
}

fn in_shuffled(ir: &Ir, vector: Value, position: &[i64]) -> Option<Origin> {
    let shuffle = vector.defined_by::<ShuffleOp>(ir)?;
    let (&[length], &[position]) = (sizes_of(shuffle.v1(ir).ty(ir)), position) else { return None };
    let index = shuffle.mask(ir)[position as usize];
    Some(if index < length {
        (shuffle.v1(ir), smallvec![index])
    } else {
        (shuffle.v2(ir), smallvec![index - length])
    })
}

fn in_reshaped(ir: &Ir, vector: Value, position: &[i64]) -> Option<Origin> {
    let source = shape_cast_source(ir, vector)?;
    let (from, to) = (dims_of(source.ty(ir)), dims_of(vector.ty(ir)));
    let leading = from.strip_suffix(&to[position.len()..])?;
    // Rows that scale would shift the positions after them.
    if leading.iter().skip(1).chain(to[..position.len()].iter().skip(1)).any(|dim| dim.is_scalable) {
        return None;
    }
    element_count(sizes_of(vector.ty(ir)))?;
    let flat = row_major_position(&sizes_of(vector.ty(ir))[..position.len()], position)?;
    Some((source, indices_at(&sizes_of(source.ty(ir))[..leading.len()], flat as i64)))
}

fn in_sliced(ir: &Ir, vector: Value, position: &[i64]) -> Option<Origin> {
    let slice = vector.defined_by::<ExtractStridedSliceOp>(ir)?;
    let offsets = slice.offsets(ir).chain(std::iter::repeat(0));
    Some((slice.source(ir), position.iter().zip(offsets).map(|(index, offset)| index + offset).collect()))
}

fn in_inserted_slice(ir: &Ir, vector: Value, position: &[i64]) -> Option<Origin> {
    vector.defined_by::<InsertStridedSliceOp>(ir)?;
    let ty = vector.ty(ir);
    let window = Window::new(ty, position.iter().copied(), part_type(ty, position.len()));
    let (value, offsets) = inserted_around(ir, vector, &window)?;
    let leading = offsets.len() - sizes_of(value.ty(ir)).len();
    Some((value, Indices::from_slice(offsets.get(leading..position.len())?)))
}

fn in_elements(ir: &Ir, vector: Value, position: &[i64]) -> Option<Origin> {
    let (elements, sizes) = (vector.defined_by::<FromElementsOp>(ir)?, sizes_of(vector.ty(ir)));
    let flat = row_major_position(sizes, position).filter(|_| position.len() == sizes.len())?;
    Some((elements.operand(ir, flat), Indices::new()))
}
