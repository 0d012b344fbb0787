//! Masks, and the lane numbers from which they are computed.

use terrace_api::prelude::*;
use terrace_conversion::Converter;
use terrace_llvm::{self as llvm, ICmpPredicate};
use terrace_vector::{self as vector, sizes_of};

use super::rows::{Rows, repeat, row_type};
use crate::Extent;
use crate::build::{apply, compare, emit, splat};

/// The index of each lane of a row like `row`.
pub fn lane_numbers(c: &mut Converter<'_>, row: Type) -> Value {
    let ty = row.with_element(c.ty(Type::INDEX));
    if ty.is_scalable() {
        return emit(c, llvm::StepVectorOp::def(), &[], ty);
    }
    constant_row(c, ty, |lane| lane)
}

fn constant_row(c: &mut Converter<'_>, ty: Type, element: impl Fn(i64) -> i64) -> Value {
    let value = Attr::dense_from_i64s(ty, (0..ty.dim_size(0).unwrap_or(1)).map(element));
    c.once(value, |c| llvm::ConstantOp::build(c, ty, value).result(c))
}

/// The mask for a row like `row` that is true in the lanes before `bound`.
pub fn lanes_before(c: &mut Converter<'_>, row: Type, bound: Extent) -> Value {
    if let (Extent::Static(bound), false) = (bound, row.is_scalable()) {
        return constant_row(c, row.with_element(Type::I1), |lane| (lane < bound).into());
    }
    let (numbers, bound) = (lane_numbers(c, row), bound.value(c));
    let bounds = repeat(c, bound, numbers.ty(c));
    compare(c, ICmpPredicate::Slt, numbers, bounds)
}

/// The mask for a row like `row` that says in every lane whether `index` is less than `bound`.
pub fn all_if_before(c: &mut Converter<'_>, row: Type, index: Extent, bound: Extent) -> Value {
    let ty = row.with_element(Type::I1);
    if let (Extent::Static(index), Extent::Static(bound)) = (index, bound) {
        return splat(c, ty, (index < bound).into());
    }
    let (index, bound) = (index.value(c), bound.value(c));
    let is_before = compare(c, ICmpPredicate::Slt, index, bound);
    repeat(c, is_before, ty)
}

/// The lanes that are true in all of `masks`, if there are any masks.
pub fn intersect(c: &mut Converter<'_>, masks: impl IntoIterator<Item = Value>) -> Option<Value> {
    masks.into_iter().reduce(|lhs, rhs| {
        match [lhs, rhs].map(|mask| c.constant_int(mask).map(|bit| bit.is_zero())) {
            [Some(true), _] | [_, Some(false)] => lhs,
            [Some(false), _] | [_, Some(true)] => rhs,
            _ => apply(c, llvm::AndOp::def(), &[lhs, rhs]),
        }
    })
}

fn bounded(c: &mut Converter<'_>, ty: Type, bounds: &[Extent]) -> Option<Values> {
    let (row, (&last, outer_bounds)) = (row_type(c, ty), bounds.split_last()?);
    let lanes = lanes_before(c, row, last);
    let rows = Rows::build(c, sizes_of(ty), |c, position| {
        let limits = position.iter().zip(outer_bounds);
        let masks: Values =
            limits.map(|(&index, &bound)| all_if_before(c, row, Extent::Static(index), bound)).collect();
        intersect(c, masks.into_iter().chain([lanes])).unwrap_or(lanes)
    });
    Some(smallvec![rows.pack(c, ty)])
}

pub fn create(op: vector::CreateMaskOp, c: &mut Converter<'_>) -> Option<Values> {
    let bounds = Extent::list(c, &op.bounds(c));
    bounded(c, op.result(c).ty(c), &bounds)
}

pub fn constant(op: vector::ConstantMaskOp, c: &mut Converter<'_>) -> Option<Values> {
    let ty = op.result(c).ty(c);
    let mut bounds: Vec<_> = op.mask_dim_sizes(c).iter().map(|&bound| Extent::Static(bound)).collect();
    // A scalable dimension is all false or all true.
    if let Some(last) = bounds.last_mut().filter(|last| ty.is_scalable() && **last != Extent::Static(0)) {
        *last = Extent::Static(i32::MAX.into());
    }
    bounded(c, ty, &bounds)
}

pub fn step(op: vector::StepOp, c: &mut Converter<'_>) -> Option<Values> {
    Some(smallvec![lane_numbers(c, op.result(c).ty(c))])
}
