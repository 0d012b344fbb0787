//! Subscripts, slices, casts and copies.

use terrace_affine::{Access, ApplyOp};
use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::{Ne, Sge, Ule, Ult};
use terrace_arith::{self as arith, ConstantOp, materialize_indices};
use terrace_bufferization as bufferization;
use terrace_memref as memref;
use terrace_tensor as tensor;

use super::{Guard, lanes, out_of_bounds};

/// Gives `None` if the op is of no kind that is checked here.
pub fn check(g: &mut Guard<'_>) -> Option<()> {
    let (op, operands) = (g.op, g.op.operands(g));
    macro_rules! is {
        ($($kind:ty),*) => { $(op.is::<$kind>(g))||* };
    }
    if is!(memref::LoadOp, memref::GenericAtomicRMWOp, tensor::ExtractOp) {
        subscripts(g, operands[0], &operands[1..]);
    } else if is!(memref::StoreOp, memref::AtomicRMWOp, tensor::InsertOp) {
        subscripts(g, operands[1], &operands[2..]);
    } else if let Some(access) = Access::of(g, op) {
        affine_access(g, &access);
    } else if is!(memref::SubViewOp, tensor::ExtractSliceOp) {
        slice(g, operands[0]);
    } else if is!(tensor::InsertSliceOp, tensor::ParallelInsertSliceOp) {
        inserted_slice(g, operands[0], operands[1]);
    } else if is!(memref::ReinterpretCastOp) {
        reinterpretation(g, operands[0]);
    } else if is!(memref::ViewOp) {
        view(g, operands[0], operands[1]);
    } else if is!(memref::CastOp, tensor::CastOp) {
        cast(g, operands[0], op.result(g, 0).ty(g));
    } else if is!(memref::CopyOp, bufferization::MaterializeInDestinationOp) {
        same_sizes(g, operands[0], operands[1], None);
    } else if let Some(concatenation) = op.cast::<tensor::ConcatOp>(g) {
        let joined = Some(concatenation.dim(g) as usize);
        operands[1..].iter().for_each(|&part| same_sizes(g, operands[0], part, joined));
    } else if is!(memref::DimOp, tensor::DimOp) {
        let rank = rank(g, operands[0]);
        let holds = g.compare(operands[1], Ult, rank);
        g.require(holds, "there is no such dimension");
    } else if is!(memref::AllocLikeOp, tensor::EmptyOp, tensor::GenerateOp) {
        let count = op.result(g, 0).ty(g).dynamic_dim_count();
        operands[..count].iter().for_each(|&size| not_negative(g, size));
    } else if is!(arith::DivSIOp, arith::DivUIOp, arith::RemSIOp, arith::RemUIOp)
        || is!(arith::CeilDivSIOp, arith::CeilDivUIOp, arith::FloorDivSIOp)
    {
        let ty = Some(operands[1].ty(g)).filter(|ty| ty.is_scalar())?;
        let zero = ConstantOp::integer(g, ty, 0);
        let holds = g.compare(operands[1], Ne, zero);
        g.require(holds, "division by zero");
    } else {
        return None;
    }
    Some(())
}

fn subscripts(g: &mut Guard<'_>, array: Value, indices: &[Value]) {
    for (dimension, &index) in indices.iter().enumerate() {
        let holds = g.is_within(index, array, dimension);
        g.require(holds, out_of_bounds(dimension));
    }
}

fn affine_access(g: &mut Guard<'_>, access: &Access) {
    let (map, operands) = (access.subscripts.map, &access.subscripts.operands);
    let apply =
        |&result| ApplyOp::build(g, operands, AffineMap::new(map.dims(), map.symbols(), &[result])).result(g);
    let indices: Values = map.results().iter().map(apply).collect();
    lanes::block(g, access.memref, &indices, access.value.ty(g), None);
}

fn not_negative(g: &mut Guard<'_>, size: Value) {
    let zero = g.index(0);
    let holds = g.compare(size, Sge, zero);
    g.require(holds, "a size is negative");
}

/// The offsets, sizes and strides of the op.
fn slice_lists(g: &mut Guard<'_>) -> [Values; 3] {
    let slice = g.op.interface::<dyn OffsetSizeStride>(g).expect("the op takes a slice");
    [slice.mixed_offsets(g), slice.mixed_sizes(g), slice.mixed_strides(g)]
        .map(|list| materialize_indices(g, &list))
}

fn slice(g: &mut Guard<'_>, array: Value) {
    let [offsets, sizes, strides] = slice_lists(g);
    for (dimension, &size) in sizes.iter().enumerate() {
        not_negative(g, size);
        let (is_empty, steps) = (g.is_zero(size), g.decrement(size));
        let reach = g.multiply(steps, strides[dimension]);
        let last = g.add(offsets[dimension], reach);
        g.require_range([offsets[dimension], last], is_empty, array, dimension);
    }
}

fn inserted_slice(g: &mut Guard<'_>, source: Value, destination: Value) {
    slice(g, destination);
    let stated =
        g.op.interface::<dyn OffsetSizeStride>(g).map(|slice| slice.mixed_sizes(g)).unwrap_or_default();
    let shape = source.ty(g).shape().unwrap_or_default();
    let dynamic = (0..shape.len()).filter(|&dimension| shape[dimension] == DYNAMIC);
    for (dimension, wanted) in dynamic.zip(stated.into_iter().filter_map(ValueOrAttr::as_value)) {
        let found = g.size(source, dimension);
        g.require_equal(
            found,
            wanted,
            format_args!("dimension {dimension} of the source differs from the slice"),
        );
    }
}

/// A descriptor does not say how large its buffer is, so this needs to see where the buffer is made.
fn reinterpretation(g: &mut Guard<'_>, source: Value) -> Option<()> {
    let buffer = viewed_buffer(g, source);
    let (origin, ty) = (buffer.defining_op(g)?, buffer.ty(g));
    let is_whole = origin.is::<memref::AllocLikeOp>(g) || origin.is::<memref::GetGlobalOp>(g);
    (is_whole && ty.has_identity_layout() && ty.element_type() == source.ty(g).element_type())
        .then_some(())?;
    let ([offsets, sizes, strides], zero) = (slice_lists(g), g.index(0));
    let mut ends = [offsets[0]; 2];
    for (&size, &stride) in sizes.iter().zip(&strides) {
        let steps = g.decrement(size);
        let reach = g.multiply(steps, stride);
        for (end, choose) in ends.iter_mut().zip([arith::MinSIOp::def(), arith::MaxSIOp::def()]) {
            let part = g.create_folded(choose, &[reach, zero], Type::INDEX);
            *end = g.add(*end, part);
        }
    }
    let whole = g.sizes(buffer);
    let (capacity, count) = (g.product(&whole), g.product(&sizes));
    let ([first, last], is_empty) = (ends.map(|end| g.compare(end, Ult, capacity)), g.is_zero(count));
    let fits = g.and(first, last);
    let holds = g.or(fits, is_empty);
    g.require(holds, "the result reaches out of its buffer");
    Some(())
}

fn view(g: &mut Guard<'_>, bytes: Value, shift: Value) -> Option<()> {
    let ty = g.op.result(g, 0).ty(g);
    let element = ty.element_type()?;
    let width = element.element_or_self().storage_bytes()? as i64;
    let width = g.index(width.checked_mul(element.element_count().unwrap_or(1))?);
    let sizes = join_mixed(ty.shape()?, &g.op.operands(g)[2..]);
    let mut factors = materialize_indices(g, &sizes);
    factors.iter().for_each(|&size| not_negative(g, size));
    factors.push(width);
    let (length, capacity) = (g.product(&factors), g.size(bytes, 0));
    let end = g.add(shift, length);
    let [starts, ends] = [shift, end].map(|offset| g.compare(offset, Ule, capacity));
    let holds = g.and(starts, ends);
    g.require(holds, "the result reaches out of its buffer");
    Some(())
}

fn rank(g: &mut Guard<'_>, array: Value) -> Value {
    let def = if array.ty(g).is_memref() { memref::RankOp::def() } else { tensor::RankOp::def() };
    g.create_folded(def, &[array], Type::INDEX)
}

fn cast(g: &mut Guard<'_>, source: Value, ty: Type) -> Option<()> {
    let expect = |g: &mut Guard<'_>, found: Value, wanted: i64, what: &str| {
        if wanted != DYNAMIC {
            let constant = g.index(wanted);
            g.require_equal(found, constant, format_args!("{what} is not {wanted}"));
        }
    };
    let (shape, found) = (ty.shape()?, rank(g, source));
    expect(g, found, shape.len() as i64, "the rank");
    for (dimension, &wanted) in shape.iter().enumerate() {
        let found = g.size(source, dimension);
        expect(g, found, wanted, &format!("the size of dimension {dimension}"));
    }
    let from = Some(source.ty(g)).filter(|from| from.is_ranked_memref() && from.is_strided())?;
    let (strides, offset) = ty.strides_and_offset().filter(|_| from.layout() != ty.layout())?;
    let metadata = memref::ExtractStridedMetadataOp::build(g, source);
    expect(g, metadata.offset(g), offset, "the offset");
    for (dimension, (found, wanted)) in metadata.strides(g).into_iter().zip(strides).enumerate() {
        // Nothing steps along a dimension of one element.
        if shape[dimension] != 1 {
            expect(g, found, wanted, &format!("the stride of dimension {dimension}"));
        }
    }
    Some(())
}

fn same_sizes(g: &mut Guard<'_>, first: Value, second: Value, except: Option<usize>) {
    let rank = first.ty(g).rank().or(second.ty(g).rank()).unwrap_or(0);
    for dimension in (0..rank).filter(|&dimension| Some(dimension) != except) {
        let [left, right] = [first, second].map(|array| g.size(array, dimension));
        g.require_equal(
            left,
            right,
            format_args!("the operands differ in the size of dimension {dimension}"),
        );
    }
}
