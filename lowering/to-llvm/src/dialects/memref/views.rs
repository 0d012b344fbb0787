//! Ops that read a descriptor, or make another for the same buffer.

use terrace_api::prelude::*;
use terrace_conversion::Converter;
use terrace_llvm::{self as llvm, ICmpPredicate};
use terrace_memref as memref;

use super::pointers_of;
use crate::build::{
    address_as_index, advance, apply, compare, in_address_space, load, region_with_branches, resize, select,
    split_here,
};
use crate::types::pointer_into;
use crate::{Extent, Layout, MemRef, UnrankedMemRef};

pub fn dim(op: memref::DimOp, c: &mut Converter<'_>) -> Option<()> {
    let (source, dim) = (op.source(c), Extent::of(c, op.index(c)));
    let size = if let Some(ranked) = MemRef::of(c, source) {
        let rank = source.ty(c).rank()?;
        match dim {
            Extent::Static(dim) if (0..rank as i64).contains(&dim) => ranked.size(c, dim as usize).value(c),
            _ => {
                let (dim, first) = (dim.value(c), ranked.size(c, 0).value(c));
                (1..rank).fold(first, |chosen, other| {
                    let (number, size) =
                        (Extent::Static(other as i64).value(c), ranked.size(c, other).value(c));
                    let is_meant = compare(c, ICmpPredicate::Eq, dim, number);
                    select(c, is_meant, size, chosen)
                })
            }
        }
    } else {
        let (address, index) = (UnrankedMemRef::of(c, source)?.size_address(c, dim), c.ty(Type::INDEX));
        load(c, index, address)
    };
    c.replace(op, &[size]);
    Some(())
}

pub fn rank(op: memref::RankOp, c: &mut Converter<'_>) -> Option<()> {
    let rank = match op.memref(c).ty(c).rank() {
        Some(rank) => Extent::Static(rank as i64).value(c),
        None => UnrankedMemRef::of(c, op.memref(c))?.rank,
    };
    c.replace(op, &[rank]);
    Some(())
}

pub fn aligned_pointer(op: memref::ExtractAlignedPointerAsIndexOp, c: &mut Converter<'_>) -> Option<()> {
    let [_, aligned] = pointers_of(c, op.source(c))?;
    let address = address_as_index(c, aligned);
    c.replace(op, &[address]);
    Some(())
}

pub fn metadata(op: memref::ExtractStridedMetadataOp, c: &mut Converter<'_>) -> Option<()> {
    let source = MemRef::of(c, op.source(c))?;
    let (pointers, Layout { offset, sizes, strides }) = (source.pointers(c), source.layout(c));
    let base = Layout::row_major(c, smallvec![]).pack(c, op.base_buffer(c).ty(c), pointers);
    let extents = [offset].into_iter().chain(sizes).chain(strides).map(|extent| extent.value(c));
    let results: Values = [base].into_iter().chain(extents).collect();
    c.replace(op, &results);
    Some(())
}

pub fn cast(op: memref::CastOp, c: &mut Converter<'_>) -> Option<()> {
    let (source, ty) = (op.source(c), op.dest(c).ty(c));
    let descriptor = match (source.ty(c).is_unranked(), ty.is_unranked()) {
        (false, true) => UnrankedMemRef::of(c, source)?.pack(c),
        (true, false) => {
            let (ty, address) = (c.ty(ty), UnrankedMemRef::of(c, source)?.address);
            load(c, ty, address)
        }
        _ => c.value(source),
    };
    c.replace(op, &[descriptor]);
    Some(())
}

/// Replaces `op` by a ranked descriptor.
fn replace_by_view(c: &mut Converter<'_>, op: Op, layout: &Layout, pointers: [Value; 2]) -> Option<()> {
    let descriptor = layout.pack(c, op.iter_results(c).next()?.ty(c), pointers);
    c.replace(op, &[descriptor]);
    Some(())
}

pub fn cast_memory_space(op: memref::MemorySpaceCastOp, c: &mut Converter<'_>) -> Option<()> {
    let (source, pointer) = (op.source(c), pointer_into(op.dest(c).ty(c))?);
    let pointers = pointers_of(c, source)?.map(|address| in_address_space(c, address, pointer));
    if let Some(ranked) = MemRef::of(c, source) {
        let layout = ranked.layout(c);
        return replace_by_view(c, op.into(), &layout, pointers);
    }
    let (old, index) = (UnrankedMemRef::of(c, source)?, c.ty(Type::INDEX));
    let new = UnrankedMemRef::on_stack(c, old.rank, pointer);
    new.set_pointers(c, pointers);
    let (from, to, index_size) = (old.offset_address(c), new.offset_address(c), Extent::size_of(c, index));
    let count = Extent::Dynamic(old.rank).times(c, Extent::Static(2)).plus(c, Extent::Static(1));
    let bytes = count.times(c, index_size).value(c);
    llvm::MemcpyOp::build(c, to, from, bytes, false);
    let descriptor = new.pack(c);
    c.replace(op, &[descriptor]);
    Some(())
}

pub fn reinterpret(op: memref::ReinterpretCastOp, c: &mut Converter<'_>) -> Option<()> {
    let [offsets, sizes, strides] = op.slice_lists().map(|list| Extent::list(c, &list.get(c, op)));
    let (offset, pointers) = (*offsets.first()?, pointers_of(c, op.source(c))?);
    replace_by_view(c, *op, &Layout { offset, sizes, strides }, pointers)
}

pub fn transpose(op: memref::TransposeOp, c: &mut Converter<'_>) -> Option<()> {
    let order: Vec<_> =
        op.permutation(c).results().iter().map(|result| result.as_dim()).collect::<Option<_>>()?;
    let source = MemRef::of(c, op.source(c))?;
    let (pointers, Layout { offset, sizes, strides }) = (source.pointers(c), source.layout(c));
    let [sizes, strides] = [sizes, strides].map(|old| order.iter().map(|&dim| old[dim as usize]).collect());
    replace_by_view(c, *op, &Layout { offset, sizes, strides }, pointers)
}

pub fn view(op: memref::ViewOp, c: &mut Converter<'_>) -> Option<()> {
    let [allocated, aligned] = pointers_of(c, op.source(c))?;
    let shift = Extent::of(c, op.byte_shift(c)).as_index(c);
    let start = advance(c, Type::I8, aligned, &[shift]);
    let layout = Layout::of_shape(c, op.result(c).ty(c).shape()?, &op.sizes(c));
    replace_by_view(c, *op, &layout, [allocated, start])
}

/// Reads the size of dimension `dim` from the operand of a `memref.reshape`.
fn read_size(c: &mut Converter<'_>, shape: &MemRef, dim: Extent) -> Value {
    let (dim, index) = (dim.value(c), c.ty(Type::INDEX));
    let address = shape.address(c, &[dim]);
    let size = load(c, shape.element, address);
    resize(c, size, index, llvm::SExtOp::def())
}

pub fn reshape(op: memref::ReshapeOp, c: &mut Converter<'_>) -> Option<()> {
    let Some(stated) = op.result(c).ty(c).shape() else { return reshape_to_unknown_rank(op, c) };
    let (pointers, shape) = (pointers_of(c, op.source(c))?, MemRef::of(c, op.shape(c))?);
    let size = |(dim, &stated): (i64, &i64)| match stated {
        DYNAMIC => Extent::Dynamic(read_size(c, &shape, Extent::Static(dim))),
        _ => Extent::Static(stated),
    };
    let sizes = (0..).zip(stated).map(size).collect();
    let layout = Layout::row_major(c, sizes);
    replace_by_view(c, *op, &layout, pointers)
}

/// Fills in the sizes and strides in a loop, from the last dimension to the first.
fn reshape_to_unknown_rank(op: memref::ReshapeOp, c: &mut Converter<'_>) -> Option<()> {
    let (region, index) = (region_with_branches(c, *op)?, c.ty(Type::INDEX));
    let (pointers, shape) = (pointers_of(c, op.source(c))?, MemRef::of(c, op.shape(c))?);
    let [rank, zero, one] =
        [shape.size(c, 0), Extent::Static(0), Extent::Static(1)].map(|extent| extent.value(c));
    let result = UnrankedMemRef::on_stack(c, rank, pointers[0].ty(c));
    result.set_pointers(c, pointers);
    let (offset, descriptor) = (result.offset_address(c), result.pack(c));
    llvm::StoreOp::build(c, zero, offset);
    c.defer(op, move |c| {
        let (rest, step) = (split_here(c), c.append_block(region, &[index; 2]));
        let repeat_unless_done = |c: &mut Converter<'_>, remaining, stride| {
            let is_done = compare(c, ICmpPredicate::Eq, remaining, zero);
            llvm::CondBrOp::build(c, is_done, &[], &[remaining, stride], rest, step);
        };
        repeat_unless_done(c, rank, one);
        c.point = InsertPoint::End(step);
        let (dim, stride) = (apply(c, llvm::SubOp::def(), &[step.argument(c, 0), one]), step.argument(c, 1));
        let size = read_size(c, &shape, Extent::Dynamic(dim));
        let addresses =
            [result.size_address(c, Extent::Dynamic(dim)), result.stride_address(c, Extent::Dynamic(dim))];
        for (value, address) in [size, stride].into_iter().zip(addresses) {
            llvm::StoreOp::build(c, value, address);
        }
        let next_stride = apply(c, llvm::MulOp::def(), &[stride, size]);
        repeat_unless_done(c, dim, next_stride);
        c.replace(op, &[descriptor]);
    });
    Some(())
}
