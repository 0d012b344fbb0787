//! Loops over the stored entries of any tensor.

use std::collections::BTreeMap;

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::{Eq, Uge, Ult};
use terrace_arith::ConstantOp;
use terrace_sparse_tensor::{LevelFormat, SparseFormat};
use terrace_tensor::{DimOp, ExtractOp};

use crate::storage::{Part, level_parts, to_dims};
use crate::{Emit, Levels, Storage};

/// Builds the body of a loop, once. It takes coordinates, a value and the carried values, and gives the next ones.
pub type Visit<'v> = &'v mut dyn FnMut(&mut Builder<'_>, &[Value], Value, &[Value]) -> Values;

/// The size of each dimension of a ranked tensor.
pub fn sizes_of(b: &mut Builder<'_>, tensor: Value) -> Values {
    let ty = tensor.ty(b);
    if SparseFormat::describes(ty) {
        return Storage::of(b, tensor).sizes;
    }
    let size = |dim| {
        let dim = b.index(dim as i64);
        b.scalar(DimOp::def(), &[tensor, dim], Type::INDEX)
    };
    (0..ty.rank().unwrap_or(0)).map(size).collect()
}

/// How many entries [`for_entries`] visits at most, unless it visits every element of a dense tensor.
pub fn stored_count(b: &mut Builder<'_>, tensor: Value) -> Option<Value> {
    if SparseFormat::describes(tensor.ty(b)) {
        let values = Storage::of(b, tensor).levels(b).values;
        return Some(b.length(values));
    }
    let (_, values) = listed_entries(b, tensor)?;
    Some(b.index(values.len() as i64))
}

/// Whether several stored entries may have the same coordinates, and so add up.
pub fn may_repeat(ty: Type) -> bool {
    SparseFormat::of(ty).is_some_and(|format| {
        let below = format.levels.iter().skip(1).map(|level| Some(level.format)).chain([None]);
        format
            .levels
            .iter()
            .zip(below)
            .any(|(level, below)| !level.is_unique && below != Some(LevelFormat::Singleton))
    })
}

/// The map to the coordinates by which [`for_entries`] is known to be in lexicographic order, if there is one.
pub fn walking_order(ty: Type) -> Option<AffineMap> {
    let Some(format) = SparseFormat::of(ty) else { return Some(AffineMap::identity(ty.rank()? as u32)) };
    (format.levels.iter().all(|level| level.is_ordered) && !may_repeat(ty)).then_some(format.dim_to_level)
}

/// Visits the entries of `tensor` in the order of its storage, with their coordinates in its dimensions.
pub fn for_entries(b: &mut Builder<'_>, tensor: Value, inits: &[Value], visit: Visit<'_>) -> Values {
    if SparseFormat::describes(tensor.ty(b)) {
        let storage = Storage::of(b, tensor);
        let (levels, root) = (storage.levels(b), b.index(0));
        return for_stored(b, &levels, &[], root, inits, &mut |b, coordinates, value, carried| {
            let (dims, is_shown) = shown_coordinates(b, &storage, coordinates);
            b.update_if(is_shown, carried, |b| visit(b, &dims, value, carried))
        });
    }
    if let Some([coordinates, values]) = constant_lists(b, tensor) {
        let &[count, rank] = coordinates.ty(b).shape().unwrap_or_default() else { return inits.into() };
        return b.for_range(0, count, inits, |b, entry, carried| {
            let coordinate = |dim| {
                let dim = b.index(dim);
                ExtractOp::build(b, coordinates, &[entry, dim]).result(b)
            };
            let dims: Values = (0..rank).map(coordinate).collect();
            let value = ExtractOp::build(b, values, &[entry]).result(b);
            visit(b, &dims, value, carried)
        });
    }
    let sizes = sizes_of(b, tensor);
    for_elements(b, tensor, &sizes, &[], inits, visit)
}

/// Visits what lies under the position `parent`, whose coordinates are `above`, with its level coordinates.
pub fn for_stored(
    b: &mut Builder<'_>,
    levels: &Levels,
    above: &[Value],
    parent: Value,
    inits: &[Value],
    visit: Visit<'_>,
) -> Values {
    let level = above.len();
    if level == levels.sizes.len() {
        let value = b.load(levels.values, parent);
        return visit(b, above, value, inits);
    }
    let [start, end] = levels.range(b, level, parent);
    b.for_range(start, end, inits, |b, position, carried| {
        let coordinate = levels.coordinate_from(b, level, position, start);
        for_stored(b, levels, &[above, &[coordinate]].concat(), position, carried, visit)
    })
}

fn for_elements(
    b: &mut Builder<'_>,
    tensor: Value,
    sizes: &[Value],
    above: &[Value],
    inits: &[Value],
    visit: Visit<'_>,
) -> Values {
    let Some(&size) = sizes.get(above.len()) else {
        let value = ExtractOp::build(b, tensor, above).result(b);
        return visit(b, above, value, inits);
    };
    b.for_range(0, size, inits, |b, coordinate, carried| {
        for_elements(b, tensor, sizes, &[above, &[coordinate]].concat(), carried, visit)
    })
}

/// The coordinates of a stored entry in the tensor, and whether it has any: it may lie outside a slice, or be padding.
fn shown_coordinates(b: &mut Builder<'_>, storage: &Storage, levels: &[Value]) -> (Values, Option<Value>) {
    let (mut dims, mut conditions) = (to_dims(b, &storage.format, levels), Values::new());
    for ((coordinate, window), &size) in dims.iter_mut().zip(&storage.windows).zip(&storage.sizes) {
        conditions.push(narrow(b, coordinate, [window.offset, size, window.stride]));
    }
    for ((dim, part), level) in level_parts(&storage.format).zip(&storage.format.levels) {
        let known = storage.ty.dim_size(dim).filter(|&size| size != DYNAMIC);
        let is_padded = match (part, level.format) {
            (Part::Within(block), _) => known.is_none_or(|size| size % block != 0),
            (_, LevelFormat::Structured { n, .. }) => known.is_none_or(|size| size < n.into()),
            _ => false,
        };
        if is_padded {
            conditions.push(b.compare(Ult, dims[dim], storage.sizes[dim]));
        }
    }
    (dims, b.all(conditions))
}

/// Turns `coordinate` into that in a slice, and tells whether it lies there.
pub fn narrow(b: &mut Builder<'_>, coordinate: &mut Value, [offset, size, stride]: [Value; 3]) -> Value {
    let (is_after, distance) = (b.compare(Uge, *coordinate, offset), b.sub(*coordinate, offset));
    let rest = b.rem(distance, stride);
    *coordinate = b.div(distance, stride);
    let (is_on_step, is_before) = (b.compare(Eq, rest, 0), b.compare(Ult, *coordinate, size));
    let is_between = b.and(is_after, is_before);
    b.and(is_between, is_on_step)
}

/// The coordinates and the values of a `sparse<...>` constant.
fn listed_entries(ir: &Ir, tensor: Value) -> Option<(Elements, Elements)> {
    let &AttrKind::Sparse { indices, values, .. } = tensor.constant(ir)?.kind() else { return None };
    Some((indices.as_elements()?, values.as_elements()?))
}

/// The entries of a `sparse<...>` constant, in order, as a matrix of coordinates and a list of values.
fn constant_lists(b: &mut Builder<'_>, tensor: Value) -> Option<[Value; 2]> {
    let ((indices, values), rank) = (listed_entries(b, tensor)?, tensor.ty(b).rank()?);
    let subscripts: Vec<i64> = indices.i64s()?.collect();
    // Of entries with the same coordinates, the first counts.
    let entries: BTreeMap<&[i64], usize> =
        (0..values.len()).rev().map(|entry| (&subscripts[entry * rank..][..rank], entry)).collect();
    let count = entries.len() as i64;
    let coordinates: Vec<_> =
        entries.keys().flat_map(|&dims| dims).map(|&number| Attr::index(number)).collect();
    let lists = [
        Attr::dense_from_attrs(Type::tensor(&[count, rank as i64], Type::INDEX), &coordinates),
        values.gather(Type::tensor(&[count], values.element_type()), entries.into_values())?,
    ];
    Some(lists.map(|list| ConstantOp::of(b, list)))
}
