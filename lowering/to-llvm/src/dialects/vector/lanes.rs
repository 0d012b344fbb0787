//! Ops that move elements without changing them.

use num_integer::Integer;
use terrace_api::prelude::*;
use terrace_conversion::Converter;
use terrace_llvm::{self as llvm, ICmpPredicate};
use terrace_vector::{self as vector, dims_of, sizes_of};

use super::rows::{Lane, Position, Rows, extract_lane, fit, flatten, insert_lane, outer, repeat, row_type};
use crate::Extent;
use crate::build::{apply, compare, emit, member, poison, select};

/// What stands for `result`, which has the lane that `pick` names at each position.
///
/// If it is scalable, each of its rows must be a whole row of a source.
fn rearranged(c: &mut Converter<'_>, result: Value, pick: impl Fn(&[i64]) -> Lane) -> Option<Values> {
    let ty = result.ty(c);
    Some(smallvec![Rows::gather(c, sizes_of(ty), pick).pack(c, ty)])
}

pub fn broadcast(op: vector::BroadcastOp, c: &mut Converter<'_>) -> Option<Values> {
    let (source, ty) = (op.source(c), op.vector(c).ty(c));
    let (whole, row) = (c.value(source), row_type(c, ty));
    let stretch = |sizes: &[i64], position: &[i64]| -> Position {
        let trailing = &position[position.len() - sizes.len()..];
        trailing.iter().zip(sizes).map(|(&index, &size)| index.min(size - 1)).collect()
    };
    let mut rows = match source.ty(c).is_vector() {
        true => Rows::of(c, source),
        false => Rows { sizes: smallvec![], rows: vec![repeat(c, whole, row)] },
    };
    for narrow in &mut rows.rows {
        if narrow.ty(c) != row {
            let scalar = extract_lane(c, (*narrow, 0));
            *narrow = repeat(c, scalar, row);
        }
    }
    let result = Rows::build(c, sizes_of(ty), |_, position| rows.row(&stretch(outer(&rows.sizes), position)));
    Some(smallvec![result.pack(c, ty)])
}

pub fn shape_cast(op: vector::ShapeCastOp, c: &mut Converter<'_>) -> Option<Values> {
    let (ty, source) = (op.result(c).ty(c), Rows::of(c, op.source(c)));
    if row_type(c, ty) == source.rows[0].ty(c) {
        return Some(smallvec![Rows { sizes: sizes_of(ty).into(), ..source }.pack(c, ty)]);
    }
    if ty.is_scalable() {
        return Some(smallvec![regrouped(c, &source, ty)?.pack(c, ty)]);
    }
    rearranged(c, op.result(c), |position| source.nth_lane(flatten(sizes_of(ty), position)))
}

/// The scalable rows of `source`, cut and joined into those of `ty`.
fn regrouped(c: &mut Converter<'_>, source: &Rows, ty: Type) -> Option<Rows> {
    let (old, new) = (source.rows[0].ty(c), row_type(c, ty));
    let (old_width, width) = (old.dim_size(0)?, new.dim_size(0)?);
    let bits = old_width.max(width) * i64::from(new.element_or_self().bit_width().unwrap_or(0));
    (bits as u64 <= llvm::MAX_SUBVECTOR_BITS).then_some(())?;
    let step = old_width.gcd(&width);
    Some(Rows::build(c, sizes_of(ty), |c, position| {
        let (start, empty) = (flatten(outer(sizes_of(ty)), position) * width, poison(c, new));
        (0..width).step_by(step as usize).fold(empty, |row, place| {
            let (mut piece, lane) = source.nth_lane(start + place);
            if step < old_width {
                piece = llvm::VectorExtractOp::build(c, new.with_shape(&[step]), piece, lane).result(c);
            }
            if step < width { llvm::VectorInsertOp::build(c, row, piece, place).result(c) } else { piece }
        })
    }))
}

pub fn transpose(op: vector::TransposeOp, c: &mut Converter<'_>) -> Option<Values> {
    let (source, permutation) = (Rows::of(c, op.vector(c)), op.permutation(c));
    rearranged(c, op.result(c), |position| {
        let mut original = Position::from(position);
        permutation.iter().zip(position).for_each(|(&dim, &index)| original[dim as usize] = index);
        source.lane(&original)
    })
}

pub fn shuffle(op: vector::ShuffleOp, c: &mut Converter<'_>) -> Option<Values> {
    let ([first, second], mask) = ([op.v1(c), op.v2(c)].map(|source| Rows::of(c, source)), op.mask(c));
    let length = first.sizes.first().copied().unwrap_or(1);
    rearranged(c, op.vector(c), |position| match mask[position[0] as usize] {
        ..0 => (first.rows[0], -1),
        index if index < length => first.lane(&[&[index], &position[1..]].concat()),
        index => second.lane(&[&[index - length], &position[1..]].concat()),
    })
}

pub fn interleave(op: vector::InterleaveOp, c: &mut Converter<'_>) -> Option<Values> {
    let (ty, sources) = (op.result(c).ty(c), [op.lhs(c), op.rhs(c)].map(|source| Rows::of(c, source)));
    if ty.is_scalable() {
        let row = row_type(c, ty);
        let rows = Rows::build(c, sizes_of(ty), |c, position| {
            emit(c, llvm::VectorInterleave2Op::def(), &sources.each_ref().map(|rows| rows.row(position)), row)
        });
        return Some(smallvec![rows.pack(c, ty)]);
    }
    rearranged(c, op.result(c), |position| {
        let lane = position[position.len() - 1];
        (sources[lane as usize % 2].row(outer(position)), lane / 2)
    })
}

pub fn deinterleave(op: vector::DeinterleaveOp, c: &mut Converter<'_>) -> Option<Values> {
    let (source, results) = (Rows::of(c, op.source(c)), op.results(c));
    let ty = results[0].ty(c);
    if ty.is_scalable() {
        let pair = *llvm::LLVMStructType::literal(&[row_type(c, ty); 2]);
        let pairs = Rows::build(c, sizes_of(ty), |c, position| {
            emit(c, llvm::VectorDeinterleave2Op::def(), &[source.row(position)], pair)
        });
        let half =
            |parity| Rows::build(c, sizes_of(ty), |c, row| member(c, pairs.row(row), &[parity])).pack(c, ty);
        return Some((0..2).map(half).collect());
    }
    let half = |(parity, result): (i64, Value)| {
        let pick =
            |position: &[i64]| (source.row(outer(position)), 2 * position[position.len() - 1] + parity);
        rearranged(c, result, pick)?.pop()
    };
    (0..).zip(results).map(half).collect()
}

/// Passes unless taking the slice `part` at `offsets` would cut the rows of a scalable `whole`.
fn require_whole_rows(part: Type, whole: Type, offsets: &[i64]) -> Option<()> {
    let dims = dims_of(whole);
    let is_uncut = dims_of(part).last() == dims.last()
        && offsets.iter().skip(dims.len().saturating_sub(1)).all(|&start| start == 0);
    (is_uncut || !whole.is_scalable() && !part.is_scalable()).then_some(())
}

pub fn extract_slice(op: vector::ExtractStridedSliceOp, c: &mut Converter<'_>) -> Option<Values> {
    let offsets: Position = op.offsets(c).collect();
    require_whole_rows(op.result(c).ty(c), op.source(c).ty(c), &offsets)?;
    let source = Rows::of(c, op.source(c));
    rearranged(c, op.result(c), |position| {
        let mut original = Position::from(position);
        original.iter_mut().zip(&offsets).for_each(|(index, offset)| *index += offset);
        source.lane(&original)
    })
}

pub fn insert_slice(op: vector::InsertStridedSliceOp, c: &mut Converter<'_>) -> Option<Values> {
    let offsets: Position = op.offsets(c).collect();
    require_whole_rows(op.value_to_store(c).ty(c), op.dest(c).ty(c), &offsets)?;
    let (part, whole) = (Rows::of(c, op.value_to_store(c)), Rows::of(c, op.dest(c)));
    rearranged(c, op.result(c), |position| {
        let shifted: Position = position.iter().zip(&offsets).map(|(index, offset)| index - offset).collect();
        let (leading, inner) = shifted.split_at(shifted.len() - part.sizes.len());
        let is_inside = leading.iter().all(|&index| index == 0)
            && inner.iter().zip(&part.sizes).all(|(index, &size)| (0..size).contains(index));
        if is_inside { part.lane(inner) } else { whole.lane(position) }
    })
}

pub fn to_elements(op: vector::ToElementsOp, c: &mut Converter<'_>) -> Option<Values> {
    let source = (!op.source(c).ty(c).is_scalable()).then(|| Rows::of(c, op.source(c)))?;
    let element = |number| {
        let element = extract_lane(c, source.nth_lane(number));
        c.spare(element)
    };
    Some((0..source.sizes.iter().product()).map(element).collect())
}

pub fn from_elements(op: vector::FromElementsOp, c: &mut Converter<'_>) -> Option<Values> {
    let (ty, mut elements) = (op.dest(c).ty(c), c.operands(op).into_iter());
    let row = row_type(c, ty);
    let (empty, width) = (poison(c, row), row.dim_size(0)?);
    let rows = Rows::build(c, sizes_of(ty), |c, _| {
        (0..width).zip(&mut elements).fold(empty, |row, (lane, element)| insert_lane(c, (row, lane), element))
    });
    Some(smallvec![rows.pack(c, ty)])
}

pub fn insert_into_scalable(op: vector::ScalableInsertOp, c: &mut Converter<'_>) -> Option<Values> {
    let (part, whole, position) = (c.value(op.value_to_store(c)), c.value(op.dest(c)), op.pos(c));
    Some(llvm::VectorInsertOp::build(c, whole, part, position).results(c))
}

/// The place that a `vector.extract` or `vector.insert` names.
struct Place {
    /// The members of the outer arrays that it may be in, each with the condition for that.
    candidates: Vec<(Position, Option<Value>)>,
    lane: Option<Value>,
}

impl Place {
    /// There is none if an index is known to be outside the vector.
    fn new(c: &mut Converter<'_>, vector: Type, position: &[ValueOrAttr]) -> Option<Self> {
        let (sizes, position) = (sizes_of(vector), Extent::list(c, position));
        let (members, lane) = position.split_at(position.len().min(outer(sizes).len()));
        let mut candidates = vec![(Position::new(), None)];
        for (&index, &size) in members.iter().zip(sizes) {
            let choices: Vec<_> = match index {
                Extent::Static(index) => vec![((0..size).contains(&index).then_some(index)?, None)],
                Extent::Dynamic(index) => (0..size)
                    .map(|choice| {
                        let number = Extent::Static(choice).value(c);
                        (choice, Some(compare(c, ICmpPredicate::Eq, index, number)))
                    })
                    .collect(),
            };
            let pairs =
                candidates.iter().flat_map(|candidate| choices.iter().map(move |choice| (candidate, choice)));
            let longer = pairs.map(|((prefix, condition), &(index, is_chosen))| {
                let conditions = [*condition, is_chosen].into_iter().flatten();
                let both = conditions.reduce(|lhs, rhs| apply(c, llvm::AndOp::def(), &[lhs, rhs]));
                (prefix.iter().copied().chain([index]).collect(), both)
            });
            candidates = longer.collect();
        }
        Some(Self { candidates, lane: lane.first().map(|lane| lane.value(c)) })
    }
}

fn part_at(c: &mut Converter<'_>, whole: Value, position: &[i64]) -> Value {
    if position.is_empty() { whole } else { member(c, whole, position) }
}

pub fn extract(op: vector::ExtractOp, c: &mut Converter<'_>) -> Option<Values> {
    let (ty, whole) = (c.result_types(op)[0], c.value(op.source(c)));
    let position = join_mixed(op.static_position(c), &op.dynamic_position(c));
    let Some(place) = Place::new(c, op.source(c).ty(c), &position) else {
        return Some(smallvec![poison(c, ty)]);
    };
    let mut part = part_at(c, whole, &place.candidates[0].0);
    for (position, condition) in &place.candidates[1..] {
        let other = part_at(c, whole, position);
        part = select(c, (*condition)?, other, part);
    }
    let part = place.lane.map_or(part, |lane| llvm::ExtractElementOp::build(c, part, lane).result(c));
    Some(smallvec![fit(c, part, ty)])
}

pub fn insert(op: vector::InsertOp, c: &mut Converter<'_>) -> Option<Values> {
    let (value, old) = (c.value(op.value_to_store(c)), c.value(op.dest(c)));
    let (ty, position) = (old.ty(c), join_mixed(op.static_position(c), &op.dynamic_position(c)));
    let Some(place) = Place::new(c, op.dest(c).ty(c), &position) else {
        return Some(smallvec![poison(c, ty)]);
    };
    let mut whole = old;
    for (position, condition) in &place.candidates {
        let before = part_at(c, old, position);
        let part = match place.lane {
            Some(lane) => {
                let scalar = fit(c, value, before.ty(c).element_or_self());
                llvm::InsertElementOp::build(c, before, scalar, lane).result(c)
            }
            None => fit(c, value, before.ty(c)),
        };
        let part = condition.map_or(part, |condition| select(c, condition, part, before));
        whole = if position.is_empty() {
            part
        } else {
            llvm::InsertValueOp::build(c, whole, part, position).result(c)
        };
    }
    Some(smallvec![whole])
}
