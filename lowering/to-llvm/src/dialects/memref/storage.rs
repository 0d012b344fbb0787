//! Where buffers come from: the heap, the stack and globals.

use terrace_api::prelude::*;
use terrace_conversion::Converter;
use terrace_llvm::{self as llvm, Linkage};
use terrace_memref as memref;

use super::pointers_of;
use crate::build::{address_as_index, advance, apply, emit, in_address_space, with_scoped_stack};
use crate::types::{address_space, nested_arrays, pointer_into};
use crate::{Extent, Layout, Options, call_library, lowered_constant, lowered_type};

/// What `malloc` guarantees on every target.
const MALLOC_ALIGNMENT: i64 = 8;
/// The least that `aligned_alloc` is asked for.
const LEAST_ALIGNMENT: i64 = 16;

/// The layout of a new buffer, how many elements it spans, and what their type becomes.
fn plan(op: memref::AllocLikeOp, c: &mut Converter<'_>) -> Option<(Layout, Extent, Type)> {
    let ty = op.memref(c).ty(c);
    let (mut layout, element) =
        (Layout::of_shape(c, ty.shape()?, &op.dynamic_sizes(c)), c.ty(ty.element_type()?));
    if ty.has_identity_layout() {
        let count = layout.element_count(c);
        return Some((layout, count, element));
    }
    let (position, symbols) = (*ty.layout_map()?.results().first()?, Extent::list(c, &op.symbol_operands(c)));
    layout.offset = evaluate(c, position, &symbols, None)?;
    let (before, mut span) =
        (layout.offset.times(c, Extent::Static(-1)), layout.offset.plus(c, Extent::Static(1)));
    for (dim, stride) in layout.strides.iter_mut().enumerate() {
        *stride = evaluate(c, position, &symbols, Some(dim as u32))?.plus(c, before);
        // A stride below zero leads back from the offset, and needs no more room.
        let reach = layout.sizes[dim].plus(c, Extent::Static(-1)).times(c, *stride).at_least_zero(c);
        span = span.plus(c, reach);
    }
    Some((layout, span, element))
}

/// The `position` that a strided layout gives to the first element, or to its neighbour along `dim`.
fn evaluate(
    c: &mut Converter<'_>,
    position: AffineExpr,
    symbols: &[Extent],
    dim: Option<u32>,
) -> Option<Extent> {
    if let AffineExprKind::Binary(op, lhs, rhs) = position.kind() {
        let (lhs, rhs) = (evaluate(c, lhs, symbols, dim)?, evaluate(c, rhs, symbols, dim)?);
        return match op {
            AffineOp::Add => Some(lhs.plus(c, rhs)),
            AffineOp::Mul => Some(lhs.times(c, rhs)),
            _ => None,
        };
    }
    match position.as_symbol() {
        Some(symbol) => symbols.get(symbol as usize).copied(),
        None => Some(Extent::Static(position.as_constant().unwrap_or((position.as_dim() == dim).into()))),
    }
}

/// The alignment that the op asks for, raised to the most that a load of an `element` may assume.
fn alignment(op: memref::AllocLikeOp, ir: &Ir, element: Type) -> i64 {
    let asked = op.attr_of(ir, memref::AllocLikeOp::ALIGNMENT).and_then(Attr::as_i64);
    asked.unwrap_or(1).max(natural_alignment(element))
}

fn natural_alignment(ty: Type) -> i64 {
    if let Some(array) = llvm::LLVMArrayType::cast(ty) {
        return natural_alignment(array.element());
    }
    if let Some(record) = llvm::LLVMStructType::cast(ty) {
        return record.fields().iter().map(|&field| natural_alignment(field)).max().unwrap_or(1);
    }
    let width = u64::from(ty.element_or_self().bit_width().unwrap_or(64));
    let bytes = width.saturating_mul(ty.dim_size(0).unwrap_or(1) as u64).div_ceil(8);
    bytes.min(1 << 32).next_power_of_two() as i64
}

pub fn allocate(op: memref::AllocLikeOp, c: &mut Converter<'_>, options: Options) -> Option<()> {
    let (layout, span, element) = plan(op, c)?;
    let (ty, alignment) = (op.memref(c).ty(c), alignment(op, c, element));
    let element_size = Extent::size_of(c, element);
    let bytes = span.times(c, element_size);
    let pointers = if options.use_aligned_alloc {
        [aligned_alloc(c, bytes, alignment.max(LEAST_ALIGNMENT), options); 2]
    } else {
        malloc(c, bytes, alignment, options)
    };
    let pointer = pointer_into(ty)?;
    let pointers = pointers.map(|address| in_address_space(c, address, pointer));
    let descriptor = layout.pack(c, ty, pointers);
    c.replace(op, &[descriptor]);
    Some(())
}

/// Allocates enough to hold an aligned block, and gives the start of both.
fn malloc(c: &mut Converter<'_>, bytes: Extent, alignment: i64, options: Options) -> [Value; 2] {
    let name = if options.use_generic_functions { "_mlir_memref_to_llvm_alloc" } else { "malloc" };
    let slack = Extent::Static(if alignment > MALLOC_ALIGNMENT { alignment - 1 } else { 0 });
    let size = bytes.plus(c, slack).value(c);
    let allocated = call_library(c, name, &[size], Some(llvm::pointer_type())).result(c, 0);
    if slack == Extent::Static(0) {
        return [allocated; 2];
    }
    let (zero, mask, address) = (Extent::Static(0).value(c), slack.value(c), address_as_index(c, allocated));
    let negated = apply(c, llvm::SubOp::def(), &[zero, address]);
    let padding = apply(c, llvm::AndOp::def(), &[negated, mask]);
    [allocated, advance(c, Type::I8, allocated, &[padding.into()])]
}

fn aligned_alloc(c: &mut Converter<'_>, bytes: Extent, alignment: i64, options: Options) -> Value {
    let name =
        if options.use_generic_functions { "_mlir_memref_to_llvm_aligned_alloc" } else { "aligned_alloc" };
    // C wants a size that is a multiple of the alignment.
    let size = match bytes.plus(c, Extent::Static(alignment - 1)) {
        Extent::Static(padded) => Extent::Static(padded & -alignment).value(c),
        Extent::Dynamic(padded) => {
            let mask = Extent::Static(-alignment).value(c);
            apply(c, llvm::AndOp::def(), &[padded, mask])
        }
    };
    let alignment = Extent::Static(alignment).value(c);
    call_library(c, name, &[alignment, size], Some(llvm::pointer_type())).result(c, 0)
}

pub fn free(op: memref::DeallocOp, c: &mut Converter<'_>, options: Options) -> Option<()> {
    let [allocated, _] = pointers_of(c, op.memref(c))?;
    let allocated = in_address_space(c, allocated, llvm::pointer_type());
    call_library(
        c,
        if options.use_generic_functions { "_mlir_memref_to_llvm_free" } else { "free" },
        &[allocated],
        None,
    );
    c.replace(op, &[]);
    Some(())
}

pub fn allocate_on_stack(op: memref::AllocLikeOp, c: &mut Converter<'_>) -> Option<()> {
    let (layout, span, element) = plan(op, c)?;
    let (ty, count) = (op.memref(c).ty(c), span.value(c));
    let mut spec = llvm::AllocaOp::spec(c, pointer_into(ty)?, count, element);
    let alignment =
        op.attr_of(c, memref::AllocLikeOp::ALIGNMENT).map(|_| Attr::i64(alignment(op, c, element)));
    spec.set_attr_of(llvm::AllocaOp::ALIGNMENT, alignment);
    let pointer = c.create(&spec).result(c, 0);
    let descriptor = layout.pack(c, ty, [pointer; 2]);
    c.replace(op, &[descriptor]);
    Some(())
}

pub fn scope(op: memref::AllocaScopeOp, c: &mut Converter<'_>) -> Option<()> {
    let body = op.body(c).only_block(c)?;
    let exit = body.last_op(c).filter(|last| last.is::<memref::AllocaScopeReturnOp>(c))?;
    let results = exit.operands(c);
    c.erase_op(exit);
    // The ops of the body are waiting for their turn already, so the driver need not hear that they move.
    with_scoped_stack(c, |c| c.unheard(|b| b.inline_block(body, b.point, &[])));
    c.replace(op, &results);
    Some(())
}

/// The type of the global that holds a `memref`, if its elements have no gaps.
fn global_type(c: &mut Converter<'_>, memref: Type) -> Option<Type> {
    lowered_type(c, memref)?;
    let is_dense = memref.is_contiguous() && Layout::of_static_type(memref)?.offset == Extent::Static(0);
    is_dense.then(|| Some(nested_arrays(memref.shape()?, c.ty(memref.element_type()?))))?
}

pub fn global(op: memref::GlobalOp, c: &mut Converter<'_>) -> Option<()> {
    let memref = op.required_attr_of(c, memref::GlobalOp::TYPE).as_type()?;
    let (ty, initial) = (global_type(c, memref)?, op.initial_value(c));
    let is_external = initial.is_none() || op.visibility(c) == Visibility::Public;
    let value = initial.filter(|value| value.is_elements()).map(|elements| {
        let elements = lowered_constant(c, elements);
        elements.element_at(&[]).filter(|_| memref.rank() == Some(0)).unwrap_or(elements)
    });
    let linkage = if is_external { Linkage::External } else { Linkage::Private };
    let mut spec = llvm::GlobalOp::spec(c, ty, op.sym_name(c), linkage);
    spec.set_attr_of(llvm::GlobalOp::VALUE, value);
    spec.set_attr_of(llvm::GlobalOp::CONSTANT, op.attr_of(c, memref::GlobalOp::CONSTANT));
    spec.set_attr_of(llvm::GlobalOp::ALIGNMENT, op.attr_of(c, memref::GlobalOp::ALIGNMENT));
    spec.set_attr_of(llvm::GlobalOp::ADDR_SPACE, Attr::i32(address_space(memref)? as i32));
    let initializer = c.create(&spec).region(c, 0);
    if initial.is_some() && value.is_none() {
        c.point = InsertPoint::End(c.append_block(initializer, &[]));
        let zeros = emit(c, llvm::ZeroOp::def(), &[], ty);
        llvm::ReturnOp::build(c, Some(zeros));
    }
    c.replace(op, &[]);
    Some(())
}

pub fn get_global(op: memref::GetGlobalOp, c: &mut Converter<'_>) -> Option<()> {
    let (ty, name) =
        (op.result(c).ty(c), op.required_attr_of(c, memref::GetGlobalOp::NAME).as_flat_symbol()?);
    global_type(c, ty)?;
    let (layout, pointer) = (Layout::of_static_type(ty)?, pointer_into(ty)?);
    let address = llvm::AddressOfOp::build(c, pointer, name).result(c);
    let descriptor = layout.pack(c, ty, [address; 2]);
    c.replace(op, &[descriptor]);
    Some(())
}
