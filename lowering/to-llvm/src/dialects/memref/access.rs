//! Ops that read or write elements, or make promises about their addresses.

use terrace_api::prelude::*;
use terrace_arith::AtomicRMWKind as Kind;
use terrace_conversion::Converter;
use terrace_llvm::{self as llvm, AtomicBinOp, AtomicOrdering, GEPNoWrapFlags};
use terrace_memref as memref;

use super::pointers_of;
use crate::build::{
    self, apply, emit, emit_with, region_with_branches, spill, splat, split_here, with_scoped_stack,
};
use crate::{Extent, MemRef, UnrankedMemRef, call_library};

pub fn load(op: memref::LoadOp, c: &mut Converter<'_>) -> Option<()> {
    let source = MemRef::of(c, op.memref(c))?;
    let address = source.address(c, &op.indices(c));
    let hints = [
        (llvm::LoadOp::ALIGNMENT, op.attr_of(c, memref::LoadOp::ALIGNMENT)),
        (llvm::LoadOp::NONTEMPORAL, op.nontemporal(c).then_some(Attr::UNIT)),
    ];
    let value = emit_with(c, llvm::LoadOp::def(), &[address], source.element, &hints);
    c.replace(op, &[value]);
    Some(())
}

pub fn store(op: memref::StoreOp, c: &mut Converter<'_>) -> Option<()> {
    let address = MemRef::of(c, op.memref(c))?.address(c, &op.indices(c));
    let value = c.value(op.value(c));
    let mut spec = llvm::StoreOp::spec(c, value, address);
    spec.set_attr_of(llvm::StoreOp::ALIGNMENT, op.attr_of(c, memref::StoreOp::ALIGNMENT));
    spec.set_attr_of(llvm::StoreOp::NONTEMPORAL, op.nontemporal(c).then_some(Attr::UNIT));
    c.create(&spec);
    c.replace(op, &[]);
    Some(())
}

/// Copies one block of bytes if neither side has gaps, and otherwise calls `memrefCopy`.
pub fn copy(op: memref::CopyOp, c: &mut Converter<'_>) -> Option<()> {
    let sides = [op.source(c), op.target(c)];
    let element = c.ty(sides[0].ty(c).element_type()?);
    let element_size = Extent::size_of(c, element);
    if sides.iter().all(|side| side.ty(c).is_ranked_memref() && side.ty(c).is_contiguous()) {
        let (source, target) = (MemRef::of(c, sides[0])?, MemRef::of(c, sides[1])?);
        let bytes = source.layout(c).element_count(c).times(c, element_size).value(c);
        let (from, to) = (source.start(c), target.start(c));
        llvm::MemcpyOp::build(c, to, from, bytes, false);
    } else {
        with_scoped_stack(c, |c| {
            let mut arguments = vec![element_size.value(c)];
            arguments.extend(sides.into_iter().filter_map(|side| {
                let descriptor = UnrankedMemRef::of(c, side)?.pack(c);
                Some(spill(c, descriptor))
            }));
            call_library(c, "memrefCopy", &arguments, None);
        });
    }
    c.replace(op, &[]);
    Some(())
}

pub fn prefetch(op: memref::PrefetchOp, c: &mut Converter<'_>) -> Option<()> {
    let address = MemRef::of(c, op.memref(c))?.address_with(c, &op.indices(c), GEPNoWrapFlags::NONE);
    let (is_write, locality, is_data) = (op.is_write(c), op.locality_hint(c), op.is_data_cache(c));
    llvm::Prefetch::build(c, address, is_write.into(), locality, is_data.into());
    c.replace(op, &[]);
    Some(())
}

/// The type of `value`, if the processor can update it in one step.
fn atomic_type(c: &mut Converter<'_>, value: Value) -> Option<Type> {
    let ty = value.ty(c);
    (c.ty(ty) == ty && ty.bit_width().is_some_and(|width| width >= 8 && width.is_power_of_two()))
        .then_some(ty)
}

pub fn atomic_update(op: memref::AtomicRMWOp, c: &mut Converter<'_>) -> Option<()> {
    atomic_type(c, op.value(c))?;
    let operation = match op.kind(c) {
        Kind::Mulf => return update_in_loop(op, c, llvm::FMulOp::def()),
        Kind::Muli => return update_in_loop(op, c, llvm::MulOp::def()),
        Kind::Addf => AtomicBinOp::Fadd,
        Kind::Addi => AtomicBinOp::Add,
        Kind::Andi => AtomicBinOp::And,
        Kind::Assign => AtomicBinOp::Xchg,
        Kind::Maximumf => AtomicBinOp::Fmaximum,
        Kind::Maxnumf => AtomicBinOp::Fmax,
        Kind::Maxs => AtomicBinOp::Max,
        Kind::Maxu => AtomicBinOp::Umax,
        Kind::Minimumf => AtomicBinOp::Fminimum,
        Kind::Minnumf => AtomicBinOp::Fmin,
        Kind::Mins => AtomicBinOp::Min,
        Kind::Minu => AtomicBinOp::Umin,
        Kind::Ori => AtomicBinOp::Or,
        Kind::Xori => AtomicBinOp::Xor,
    };
    let (address, value) = (MemRef::of(c, op.memref(c))?.address(c, &op.indices(c)), c.value(op.value(c)));
    let update = llvm::AtomicRMWOp::build(c, address, value, operation, AtomicOrdering::AcqRel);
    c.replace_with(op, update);
    Some(())
}

fn update_in_loop(op: memref::AtomicRMWOp, c: &mut Converter<'_>, combine: &'static OpDef) -> Option<()> {
    region_with_branches(c, *op)?;
    let (target, subscripts, value) = (op.memref(c), op.indices(c), c.value(op.value(c)));
    let update = memref::GenericAtomicRMWOp::build(c, target, &subscripts);
    let (region, ty) = (update.body(c), value.ty(c));
    let body = c.append_block(region, &[ty]);
    c.point = InsertPoint::End(body);
    let combined = apply(c, combine, &[body.argument(c, 0), value]);
    memref::AtomicYieldOp::build(c, combined);
    c.replace_with(op, update);
    Some(())
}

/// Makes the body a loop that ends when no other thread has changed the element meanwhile.
pub fn generic_atomic_update(op: memref::GenericAtomicRMWOp, c: &mut Converter<'_>) -> Option<()> {
    let (region, ty) = (region_with_branches(c, *op)?, atomic_type(c, op.result(c))?);
    let body = op.body(c).only_block(c)?;
    let (exit, bits) = (body.last_op(c)?.cast::<memref::AtomicYieldOp>(c)?, Type::integer(ty.bit_width()?));
    let address = MemRef::of(c, op.memref(c))?.address(c, &op.indices(c));
    let bitcast = |c: &mut Converter<'_>, value: Value, to| {
        if value.ty(c) == to { value } else { emit(c, llvm::BitcastOp::def(), &[value], to) }
    };
    c.defer(op, move |c| {
        let (rest, first) = (split_here(c), build::load(c, ty, address));
        llvm::BrOp::build(c, &[first], body);
        c.move_block(body, region, Some(rest));
        c.point = InsertPoint::before(exit);
        let (old, new) = (body.argument(c, 0), c.value(exit.value(c)));
        let [expected, desired] = [old, new].map(|value| bitcast(c, value, bits));
        let (success, failure) = (AtomicOrdering::AcqRel, AtomicOrdering::Monotonic);
        let outcome = llvm::AtomicCmpXchgOp::build(c, address, expected, desired, success, failure).result(c);
        let [found, is_stored] = [0, 1].map(|field| build::member(c, outcome, &[field]));
        let found = bitcast(c, found, ty);
        llvm::CondBrOp::build(c, is_stored, &[], &[found], rest, body);
        c.erase_op(exit);
        c.replace(op, &[old]);
    });
    Some(())
}

fn assume(c: &mut Converter<'_>, tag: &str, bundle: [Value; 2]) {
    let always = splat(c, Type::I1, 1);
    let mut spec = llvm::AssumeOp::spec(c, always, &[&bundle]);
    spec.set_attr_of(llvm::AssumeOp::OP_BUNDLE_TAGS, Attr::array(&[Attr::string(tag)]));
    c.create(&spec);
}

pub fn assume_alignment(op: memref::AssumeAlignmentOp, c: &mut Converter<'_>) -> Option<()> {
    let source = MemRef::of(c, op.memref(c))?;
    let bundle = [source.start(c), Extent::Static(op.alignment(c).into()).value(c)];
    assume(c, "align", bundle);
    c.replace(op, &[source.descriptor]);
    Some(())
}

pub fn assume_distinct(op: memref::DistinctObjectsOp, c: &mut Converter<'_>) -> Option<()> {
    /// Each pair needs a promise of its own. Promises may be dropped, so their number is kept in bounds.
    const MOST_OBJECTS: usize = 32;
    let objects = op.operands(c).into_iter().take(MOST_OBJECTS);
    let pointers: Values = objects.filter_map(|object| Some(pointers_of(c, object)?[1])).collect();
    for (position, &pointer) in pointers.iter().enumerate() {
        pointers[..position].iter().for_each(|&earlier| assume(c, "separate_storage", [earlier, pointer]));
    }
    let descriptors = c.operands(op);
    c.replace(op, &descriptors);
    Some(())
}
