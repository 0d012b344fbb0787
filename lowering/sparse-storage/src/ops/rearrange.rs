//! The ops that move entries to other coordinates or into another format.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::Ult;
use terrace_arith::{ConstantOp, materialize_index, materialize_indices};
use terrace_linalg::FillOp;
use terrace_memref::{AllocOp, LoadOp, StoreOp};
use terrace_shaped::{Groups, Slice};
use terrace_sparse_tensor::SparseFormat;
use terrace_tensor::{CastOp, CollapseShapeOp, ExpandShapeOp, ExtractOp, ExtractSliceOp, PadOp, ReshapeOp};

use crate::entries::{Entries, Supply};
use crate::helpers::Helpers;
use crate::lists::own_entries;
use crate::pack::{Repeats, check_allocation, checked_product};
use crate::transpose::{is_transposition, transpose};
use crate::walk::{may_repeat, narrow, sizes_of, walking_order};
use crate::{Emit, Scalars, Storage, Window};

/// A tensor of type `ty`, sparse or dense, with the entries of `supplies`, which do not overlap.
fn gather(
    b: &mut Builder<'_>,
    helpers: &mut Helpers,
    ty: Type,
    sizes: &[Value],
    supplies: &[Supply<'_>],
) -> Value {
    let repeats = supplies.iter().any(|supply| may_repeat(supply.tensor.ty(b)));
    if !SparseFormat::describes(ty) {
        return scatter(b, ty, sizes, supplies, repeats);
    }
    let storage = Storage::unfilled(b, ty, sizes);
    let kind = (storage.format.levels.len(), ty.element_or_self());
    let unmoved = if let &[Supply { tensor, place: None, .. }] = supplies { Some(tensor) } else { None };
    let mut by_list = |b: &mut Builder<'_>| {
        let mut entries = unmoved
            .and_then(|tensor| own_entries(b, tensor, &storage))
            .unwrap_or_else(|| Entries::collect(b, supplies, kind, |b, dims| storage.locate(b, dims)));
        if unmoved.and_then(|tensor| walking_order(tensor.ty(b))) == Some(storage.format.dim_to_level) {
            entries.is_sorted = ConstantOp::bool(b, true);
        }
        storage.pack(b, helpers, entries, if repeats { Repeats::Sum } else { Repeats::Absent })
    };
    match supplies {
        &[Supply { tensor, place: None, drops_zeros: false }] if is_transposition(tensor.ty(b), &storage) => {
            transpose(b, tensor, &storage, by_list)
        }
        _ => by_list(b),
    }
}

fn scatter(b: &mut Builder<'_>, ty: Type, sizes: &[Value], supplies: &[Supply<'_>], repeats: bool) -> Value {
    let (shape, element, one) = (ty.shape().unwrap_or_default(), ty.element_or_self(), b.index(1));
    let count = sizes.iter().fold(one, |count, &size| checked_product(b, count, size));
    let dynamic: Values =
        shape.iter().zip(sizes).filter(|(size, _)| **size == DYNAMIC).map(|(_, &size)| size).collect();
    let buffer = AllocOp::build(b, Type::memref(shape, element), &dynamic, &[]).memref(b);
    check_allocation(b, buffer, count);
    let zero = b.zero(element);
    FillOp::of(b, zero, buffer);
    for supply in supplies {
        supply.visit(b, &[], &mut |b, dims, value, _| {
            let mut value = b.convert(value, element);
            if repeats {
                let old = LoadOp::build(b, buffer, dims).result(b);
                value = b.sum(old, value);
            }
            StoreOp::build(b, value, buffer, dims);
            Values::new()
        });
    }
    let dense = b.freeze(buffer);
    if dense.ty(b) == ty { dense } else { CastOp::build(b, ty, dense).dest(b) }
}

/// `source` as a tensor of type `ty`, which has the same sizes.
pub fn convert(b: &mut Builder<'_>, helpers: &mut Helpers, source: Value, ty: Type) -> Value {
    let (from, sizes) = (source.ty(b), sizes_of(b, source));
    let layout = |ty: Type| {
        let format = SparseFormat::of(ty)?;
        Some((SparseFormat { explicit_value: None, implicit_value: None, ..format }, ty.element_type()))
    };
    if layout(ty).is_some() && layout(ty) == layout(from) {
        let (old, new) = (Storage::of(b, source), Storage::unfilled(b, ty, &sizes));
        return Storage { arrays: old.arrays, windows: old.windows, ..new }.tensor(b);
    }
    gather(b, helpers, ty, &sizes, &[Supply::whole(source)])
}

/// Joins the operands of `op` along `dimension`.
pub fn concatenate(b: &mut Builder<'_>, helpers: &mut Helpers, op: Op, dimension: usize) -> Value {
    let (inputs, ty) = (op.operands(b), op.result(b, 0).ty(b));
    let (mut sizes, mut end) = (sizes_of(b, inputs[0]), b.index(0));
    let placement = |&input: &Value| {
        let (start, size) = (end, sizes_of(b, input)[dimension]);
        end = b.add(start, size);
        move |b: &mut Builder<'_>, dims: &[Value]| {
            let mut dims = Values::from_slice(dims);
            dims[dimension] = b.add(dims[dimension], start);
            (dims, None)
        }
    };
    let placements: Vec<_> = inputs.iter().map(placement).collect();
    sizes[dimension] = end;
    let drops_zeros = SparseFormat::describes(ty);
    let supplies = inputs.iter().zip(&placements).map(|(&tensor, place)| Supply {
        tensor,
        place: Some(place),
        drops_zeros,
    });
    gather(b, helpers, ty, &sizes, &supplies.collect::<Vec<_>>())
}

/// Pads with zeros. Any other padding makes a dense tensor.
pub fn pad(b: &mut Builder<'_>, helpers: &mut Helpers, op: PadOp) -> Option<Value> {
    let padding = op.uniform_padding(b)?.constant(b)?;
    (Some(padding) == Attr::number(op.result(b).ty(b).element_or_self(), 0)).then_some(())?;
    let [low, high] = op.amounts(b).map(|amounts| materialize_indices(b, &amounts));
    let (tensor, ty) = (op.source(b), op.result(b).ty(b));
    let shift = |b: &mut Builder<'_>, numbers: &[Value], by: &[Value]| -> Values {
        numbers.iter().zip(by).map(|(&number, &by)| b.add(number, by)).collect()
    };
    let (old_sizes, margins) = (sizes_of(b, tensor), shift(b, &low, &high));
    let sizes = shift(b, &old_sizes, &margins);
    let may_cut =
        low.iter().chain(&high).any(|&amount| b.constant_i64(amount).is_none_or(|amount| amount < 0));
    let place = |b: &mut Builder<'_>, dims: &[Value]| {
        let dims = shift(b, dims, &low);
        let bounds = dims.iter().zip(&sizes).filter(|_| may_cut);
        let inside: Values = bounds.map(|(&at, &size)| b.compare(Ult, at, size)).collect();
        (dims, b.all(inside))
    };
    Some(gather(b, helpers, ty, &sizes, &[Supply { tensor, place: Some(&place), drops_zeros: false }]))
}

/// Views the source's arrays if the result is a slice in the same format, and otherwise copies the entries.
pub fn extract_slice(b: &mut Builder<'_>, helpers: &mut Helpers, op: ExtractSliceOp) -> Option<Value> {
    let (tensor, ty, slice) = (op.source(b), op.result(b).ty(b), Slice::of(b, &op));
    let [offsets, sizes, strides] =
        [slice.offsets, slice.sizes, slice.strides].map(|list| materialize_indices(b, &list));
    let whole = |ty| SparseFormat::of(ty).map(|format| SparseFormat { slices: Vec::new(), ..format });
    let is_slice = SparseFormat::of(ty).is_some_and(|format| !format.slices.is_empty());
    if is_slice && whole(ty) == whole(tensor.ty(b)) {
        let (old, mut new) = (Storage::of(b, tensor), Storage::unfilled(b, ty, &sizes));
        let windows = (0..sizes.len()).map(|dim| {
            let own = Window { offset: offsets[dim], stride: strides[dim], stored_size: old.sizes[dim] };
            old.windows.get(dim).map_or(own, |outer| Window {
                offset: b.mul_add(own.offset, outer.stride, outer.offset),
                stride: b.mul(own.stride, outer.stride),
                ..*outer
            })
        });
        let windows: Vec<_> = windows.collect();
        let fits = |stated: Option<i64>, value| stated.is_none() || stated == b.constant_i64(value);
        let mut pairs = new.format.slices.iter().zip(&windows);
        if pairs.all(|(slice, window)| fits(slice.offset, window.offset) && fits(slice.stride, window.stride))
        {
            (new.arrays, new.windows) = (old.arrays, windows);
            return Some(new.tensor(b));
        }
    }
    strides.iter().all(|&stride| b.constant_i64(stride).is_none_or(|stride| stride > 0)).then_some(())?;
    let kept = op.kept_dims(b)?;
    let place = |b: &mut Builder<'_>, dims: &[Value]| {
        let mut dims = Values::from_slice(dims);
        let inside: Values = (0..dims.len())
            .map(|dim| narrow(b, &mut dims[dim], [offsets[dim], sizes[dim], strides[dim]]))
            .collect();
        (kept.select(&dims), b.all(inside))
    };
    let sizes: Values = kept.select(&sizes);
    Some(gather(b, helpers, ty, &sizes, &[Supply { tensor, place: Some(&place), drops_zeros: false }]))
}

pub fn reshape(b: &mut Builder<'_>, helpers: &mut Helpers, op: ReshapeOp) -> Option<Value> {
    let (from, to) = (op.source(b).ty(b).rank()?, op.result(b).ty(b).shape()?);
    let size = |(dim, &known): (i64, &i64)| {
        if known != DYNAMIC {
            return b.index(known);
        }
        let dim = b.index(dim);
        let stated = ExtractOp::build(b, op.shape(b), &[dim]).result(b);
        b.cast_index(stated, Type::INDEX)
    };
    let sizes: Values = (0..).zip(to).map(size).collect();
    Some(regroup(b, helpers, *op, &sizes, [from, to.len()].map(|rank| std::iter::once(0..rank).collect())))
}

pub fn expand_shape(b: &mut Builder<'_>, helpers: &mut Helpers, op: ExpandShapeOp) -> Value {
    let stated = join_mixed(op.static_output_shape(b), &op.output_shape(b));
    let sizes: Values = stated.into_iter().map(|size| materialize_index(b, size)).collect();
    let groups = op.reassociation(b);
    regroup(b, helpers, *op, &sizes, [singles(groups.len()), groups])
}

pub fn collapse_shape(b: &mut Builder<'_>, helpers: &mut Helpers, op: CollapseShapeOp) -> Value {
    let (old_sizes, groups) = (sizes_of(b, op.src(b)), op.reassociation(b));
    let sizes: Values = groups.iter().map(|group| b.product(&old_sizes[group.clone()])).collect();
    regroup(b, helpers, *op, &sizes, [groups, singles(sizes.len())])
}

fn singles(count: usize) -> Groups {
    (0..count).map(|dim| dim..dim + 1).collect()
}

/// Reshapes the first operand of `op`, so that each group of its dimensions becomes a group of the result's.
fn regroup(
    b: &mut Builder<'_>,
    helpers: &mut Helpers,
    op: Op,
    sizes: &[Value],
    [from, to]: [Groups; 2],
) -> Value {
    let (tensor, ty) = (op.operand(b, 0), op.result(b, 0).ty(b));
    let (old_sizes, zero) = (sizes_of(b, tensor), b.index(0));
    let place = |b: &mut Builder<'_>, dims: &[Value]| {
        let mut new: Values = smallvec![zero; sizes.len()];
        for (from, to) in from.iter().zip(&to) {
            let linear = from.clone().fold(zero, |above, dim| b.mul_add(above, old_sizes[dim], dims[dim]));
            new[to.clone()].copy_from_slice(&b.delinearize(linear, &sizes[to.clone()]));
        }
        (new, None)
    };
    gather(b, helpers, ty, sizes, &[Supply { tensor, place: Some(&place), drops_zeros: false }])
}
