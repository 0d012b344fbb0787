//! Canonicalizations of broadcasts, shape casts, transposes and shuffles.

use terrace_api::prelude::*;

use super::{replace, replace_by_broadcast, replace_by_shape_cast};
use crate::positions::Indices;
use crate::producers::{broadcast_source, common_splat_source, shape_cast_source};
use crate::*;

pub fn merge_broadcasts(op: BroadcastOp, b: &mut Builder<'_>) -> Option<()> {
    let input = broadcast_source(b, op.source(b)).filter(|&input| input != op.source(b))?;
    replace_by_broadcast(b, op, input)
}

/// Neighbouring dimensions of a broadcast that all repeat the source, or that all step through it.
#[derive(PartialEq)]
struct Run {
    repeats: bool,
    size: i64,
    scalable_dims: usize,
}

/// The runs of a broadcast, innermost first. They decide the row-major order of its elements.
fn runs(source: Type, result: Type) -> Option<SmallVec<[Run; 4]>> {
    let from = dims_of(source).into_iter().rev().chain(std::iter::repeat(Dim::UNIT));
    let mut runs = SmallVec::<[Run; 4]>::new();
    for (to, from) in dims_of(result).into_iter().rev().zip(from).filter(|&(to, _)| to != Dim::UNIT) {
        let new = Run { repeats: from != to, size: to.size, scalable_dims: to.is_scalable.into() };
        match runs.last_mut().filter(|last| last.repeats == new.repeats) {
            Some(last) => {
                last.size = last.size.checked_mul(new.size)?;
                last.scalable_dims += new.scalable_dims;
            }
            None => runs.push(new),
        }
    }
    Some(runs)
}

pub fn shape_cast_of_broadcast(op: ShapeCastOp, b: &mut Builder<'_>) -> Option<()> {
    let (input, ty) = (broadcast_source(b, op.source(b))?, op.result(b).ty(b));
    let old = runs(input.ty(b), op.source(b).ty(b))?;
    if input.ty(b).is_vector() && old.iter().all(|run| !run.repeats) {
        return replace_by_shape_cast(b, op, input);
    }
    (can_broadcast(input.ty(b), ty) && runs(input.ty(b), ty)? == old)
        .then(|| replace_by_broadcast(b, op, input))?
}

pub fn transpose_of_shape_cast(op: TransposeOp, b: &mut Builder<'_>) -> Option<()> {
    replace_by_shape_cast(b, op, shape_cast_source(b, op.vector(b)).filter(|_| op.keeps_order(b))?)
}

pub fn merge_transposes(op: TransposeOp, b: &mut Builder<'_>) -> Option<()> {
    let inner = op.vector(b).defined_by::<TransposeOp>(b).filter(|inner| inner.vector(b) != op.vector(b))?;
    let permutation: Indices =
        op.permutation(b).iter().map(|&from| inner.permutation(b)[from as usize]).collect();
    replace(b, op, |b, ty| TransposeOp::build(b, ty, inner.vector(b), &permutation))
}

/// A transpose that only exchanges neighbouring dimensions that repeat is part of the broadcast.
pub fn transpose_of_broadcast(op: TransposeOp, b: &mut Builder<'_>) -> Option<()> {
    let (input, permutation) = (broadcast_source(b, op.vector(b))?, op.permutation(b));
    let dims = dims_of(input.ty(b));
    let stays =
        |at: usize| permutation[at] == at as i64 && permutation[..at].iter().all(|&from| from < at as i64);
    let applies = (permutation.len() - dims.len()..).zip(dims).all(|(at, dim)| dim == Dim::UNIT || stays(at));
    applies.then(|| replace_by_broadcast(b, op, input))?
}

pub fn shuffle_of_splats(op: ShuffleOp, b: &mut Builder<'_>) -> Option<()> {
    replace_by_broadcast(b, op, common_splat_source(b, op.v1(b), op.v2(b))?)
}

pub fn interleaving_shuffle(op: ShuffleOp, b: &mut Builder<'_>) -> Option<()> {
    let (first, second) = (op.v1(b), op.v2(b));
    let length = match *sizes_of(first.ty(b)) {
        [] => 1,
        [length] => length,
        _ => return None,
    };
    let alternates = op.mask(b).iter().copied().eq((0..length).flat_map(|index| [index, index + length]));
    (alternates && first.ty(b) == second.ty(b))
        .then(|| replace(b, op, |b, _| InterleaveOp::build(b, first, second)))?
}

pub fn shuffle_of_rank_0(op: ShuffleOp, b: &mut Builder<'_>) -> Option<()> {
    let (&[], &[index]) = (sizes_of(op.v1(b).ty(b)), op.mask(b)) else { return None };
    replace_by_broadcast(b, op, if index == 0 { op.v1(b) } else { op.v2(b) })
}
