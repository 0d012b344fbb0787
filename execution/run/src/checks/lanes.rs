//! The accesses of the vector dialect. A lane that is masked off may lie anywhere.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::{Sge, Uge, Ule};
use terrace_arith::{ConstantOp, ExtUIOp, IndexCastOp};
use terrace_vector::{self as vector, CombiningKind, Transfer};

use super::{Guard, out_of_bounds};

/// How far an access runs along one dimension of its array.
#[derive(Clone, Copy)]
struct Run {
    dimension: usize,
    length: i64,
    /// Whether lanes past the end are left out by the op itself.
    is_clipped: bool,
}

pub fn check(g: &mut Guard<'_>) -> Option<()> {
    let op = g.op;
    if let Some(load) = op.cast::<vector::LoadOp>(g) {
        block(g, load.base(g), &load.indices(g), load.result(g).ty(g), None)
    } else if let Some(store) = op.cast::<vector::StoreOp>(g) {
        block(g, store.base(g), &store.indices(g), store.value_to_store(g).ty(g), None)
    } else if let Some(load) = op.cast::<vector::MaskedLoadOp>(g) {
        block(g, load.base(g), &load.indices(g), load.pass_thru(g).ty(g), Some(load.mask(g)))
    } else if let Some(store) = op.cast::<vector::MaskedStoreOp>(g) {
        block(g, store.base(g), &store.indices(g), store.value_to_store(g).ty(g), Some(store.mask(g)))
    } else if let Some(read) = op.cast::<vector::TransferReadOp>(g) {
        transfer(g, read)
    } else if let Some(write) = op.cast::<vector::TransferWriteOp>(g) {
        transfer(g, write)
    } else if let Some(load) = op.cast::<vector::ExpandLoadOp>(g) {
        packed(g, load.base(g), &load.indices(g), load.mask(g))
    } else if let Some(store) = op.cast::<vector::CompressStoreOp>(g) {
        packed(g, store.base(g), &store.indices(g), store.mask(g))
    } else if let Some(gather) = op.cast::<vector::GatherOp>(g) {
        scattered(g, gather.base(g), &gather.offsets(g), gather.indices(g), gather.mask(g))
    } else if let Some(scatter) = op.cast::<vector::ScatterOp>(g) {
        scattered(g, scatter.base(g), &scatter.offsets(g), scatter.indices(g), scatter.mask(g))
    } else if let Some(extract) = op.cast::<vector::ExtractOp>(g) {
        position(g, extract.source(g), &extract.dynamic_position(g))
    } else {
        let insert = op.cast::<vector::InsertOp>(g)?;
        position(g, insert.dest(g), &insert.dynamic_position(g))
    }
}

/// An access to a value of the type `ty`: one element, or a vector that runs along the last dimensions.
pub fn block(
    g: &mut Guard<'_>,
    array: Value,
    indices: &[Value],
    ty: Type,
    mask: Option<Value>,
) -> Option<()> {
    let shape = if array.ty(g).element_type() == Some(ty) { &[] } else { fixed_shape(ty)? };
    let runs = (0..indices.len()).rev().zip(shape.iter().rev()).rev();
    let runs: Vec<_> =
        runs.map(|(dimension, &length)| Run { dimension, length, is_clipped: false }).collect();
    along(g, array, indices, &runs, mask)
}

fn transfer(g: &mut Guard<'_>, op: impl Transfer) -> Option<()> {
    let (shape, flags) = (fixed_shape(op.vector_type(g))?, op.in_bounds_flags(g));
    let run = |(lane, result): (usize, &AffineExpr)| {
        Some(Run { dimension: result.as_dim()? as usize, length: shape[lane], is_clipped: !flags[lane] })
    };
    let mut runs: Vec<_> = op.transfer_map(g).results().iter().enumerate().filter_map(run).collect();
    runs.sort_by_key(|run| run.dimension);
    let mask = op.transfer_mask(g).or_else(|| outer_mask(g));
    along(g, op.transfer_base(g), &op.transfer_indices(g), &runs, mask)
}

/// `runs` are in the order of the array's dimensions, as are the dimensions of the `mask`.
fn along(
    g: &mut Guard<'_>,
    array: Value,
    indices: &[Value],
    runs: &[Run],
    mask: Option<Value>,
) -> Option<()> {
    let is_idle = mask.map(|mask| none_of(g, mask)).unwrap_or_else(|| ConstantOp::bool(g, false));
    for (dimension, &start) in indices.iter().enumerate() {
        let Some(axis) = runs.iter().position(|run| run.dimension == dimension) else {
            g.require_range([start; 2], is_idle, array, dimension);
            continue;
        };
        let Run { length, is_clipped, .. } = runs[axis];
        if let Some(mask) = mask {
            let (active, ty) = (active_along(g, mask, axis)?, Type::vector(&[length], Type::INDEX));
            let (steps, size) = (g.create_folded(vector::StepOp::def(), &[], ty), g.size(array, dimension));
            let end = if is_clipped { g.index(i64::MAX) } else { size };
            let holds = stay_below(g, start, steps, active, end);
            g.require(holds, out_of_bounds(dimension));
        } else if is_clipped {
            let zero = g.index(0);
            let holds = g.compare(start, Sge, zero);
            g.require(holds, out_of_bounds(dimension));
        } else {
            let reach = g.index(length - 1);
            let last = g.add(start, reach);
            g.require_range([start, last], is_idle, array, dimension);
        }
    }
    Some(())
}

/// As many neighbours as `mask` has lanes set.
fn packed(g: &mut Guard<'_>, array: Value, indices: &[Value], mask: Value) -> Option<()> {
    let (&start, leading) = indices.split_last()?;
    along(g, array, leading, &[], Some(mask));
    let ones = g.create_folded(ExtUIOp::def(), &[mask], mask.ty(g).with_element(Type::I64));
    let count = reduce(g, CombiningKind::Add, ones);
    let count = g.create_folded(IndexCastOp::def(), &[count], Type::INDEX);
    let (is_empty, reach) = (g.is_zero(count), g.decrement(count));
    let last = g.add(start, reach);
    g.require_range([start, last], is_empty, array, leading.len());
    Some(())
}

/// The `steps` count elements from `offsets` on, and may cross the end of a row.
fn scattered(
    g: &mut Guard<'_>,
    array: Value,
    offsets: &[Value],
    mut steps: Value,
    mask: Value,
) -> Option<()> {
    let ty = Type::vector(fixed_shape(steps.ty(g))?, Type::INDEX);
    if steps.ty(g) != ty {
        steps = g.create_folded(IndexCastOp::def(), &[steps], ty);
    }
    let (sizes, mut start) = (g.sizes(array), g.index(0));
    for (&size, &offset) in sizes.iter().zip(offsets) {
        let rows = g.multiply(start, size);
        start = g.add(rows, offset);
    }
    let (mask, end) = (outer_mask(g).map_or(mask, |outer| g.and(mask, outer)), g.product(&sizes));
    let holds = stay_below(g, start, steps, mask, end);
    g.require(holds, "a lane is out of bounds");
    Some(())
}

fn position(g: &mut Guard<'_>, vector: Value, dynamic: &[Value]) -> Option<()> {
    let (shape, stated) = (fixed_shape(vector.ty(g))?, g.op.attr(g, "static_position")?.as_dense_array()?);
    for (dimension, index) in join_mixed(stated, dynamic).into_iter().enumerate() {
        if let Some(index) = index.as_value() {
            let last = g.index(shape[dimension] - 1);
            let holds = g.compare(index, Ule, last);
            g.require(holds, out_of_bounds(dimension));
        }
    }
    Some(())
}

fn fixed_shape(ty: Type) -> Option<&'static [i64]> {
    ty.shape().filter(|_| !ty.is_scalable())
}

fn outer_mask(g: &Guard<'_>) -> Option<Value> {
    Some(g.op.parent_op(g)?.cast::<vector::MaskOp>(g)?.mask(g))
}

/// Whether `start + steps` is from 0 up to `end` in each lane of `mask`.
fn stay_below(g: &mut Guard<'_>, start: Value, steps: Value, mask: Value, end: Value) -> Value {
    let [start, end] =
        [start, end].map(|scalar| g.create_folded(vector::BroadcastOp::def(), &[scalar], steps.ty(g)));
    let places = g.add(start, steps);
    let is_outside = g.compare(places, Uge, end);
    let is_faulty = g.and(is_outside, mask);
    none_of(g, is_faulty)
}

/// Which positions along `axis` have some lane of `mask` set.
fn active_along(g: &mut Guard<'_>, mask: Value, axis: usize) -> Option<Value> {
    let shape = mask.ty(g).shape()?;
    let ty = Type::vector(&[*shape.get(axis)?], Type::I1);
    let others: Vec<_> = (0..shape.len() as i64).filter(|&other| other != axis as i64).collect();
    if others.is_empty() {
        return Some(mask);
    }
    let none = ConstantOp::of(g, Attr::splat(ty, Attr::FALSE));
    Some(vector::MultiDimReductionOp::build(g, mask, none, CombiningKind::Or, &others).dest(g))
}

fn none_of(g: &mut Guard<'_>, mask: Value) -> Value {
    let any = reduce(g, CombiningKind::Or, mask);
    g.is_zero(any)
}

fn reduce(g: &mut Guard<'_>, kind: CombiningKind, lanes: Value) -> Value {
    let ty = lanes.ty(g);
    let row = g.create_folded(
        vector::ShapeCastOp::def(),
        &[lanes],
        ty.with_shape(&[ty.element_count().unwrap_or(1)]),
    );
    vector::ReductionOp::build(g, row, None, kind).dest(g)
}
