//! Addresses, accesses and atomics.

use terrace_api::prelude::*;

use crate::*;

pub fn alloca(op: AllocaOp, ir: &Ir) -> Result {
    let ty = op.elem_type(ir);
    ensure!(
        LLVMTargetExtType::cast(ty).is_none_or(LLVMTargetExtType::fits_in_memory),
        "{ty} cannot be kept in memory"
    );
    Ok(())
}

pub fn gep(op: GEPOp, ir: &Ir) -> Result {
    let (raw, operands) = (op.raw_constant_indices(ir), op.operand_count(ir) - 1);
    let dynamic = raw.iter().filter(|&&index| index == GEPOp::DYNAMIC_INDEX).count();
    ensure!(dynamic == operands, "marks {dynamic} indices as operands, but has {operands}");
    ensure!(
        op.no_wrap_flags(ir) != GEPNoWrapFlags::INBOUNDS_FLAG,
        "'inbounds_flag' is only a part of 'inbounds'"
    );
    let mut ty = op.elem_type(ir);
    for (position, &index) in raw.iter().enumerate().skip(1) {
        ty = if let Some(array) = LLVMArrayType::cast(ty) {
            array.element()
        } else if ty.is_vector() {
            ty.element_or_self()
        } else {
            ensure!(is_aggregate(ty), "index {position} goes into {ty}, which has no members");
            ensure!(
                index != GEPOp::DYNAMIC_INDEX,
                "index {position} selects a field, so it must be a constant"
            );
            type_at(ty, &[index])?
        };
    }
    Ok(())
}

fn atomic_type(ty: Type) -> Result {
    let is_whole_word = ty.bit_width().is_some_and(|bits| bits >= 8 && bits.is_power_of_two());
    let fits =
        is_pointer(ty) || LLVMPPCFP128Type::cast(ty).is_some() || ty.is_integer_or_float() && is_whole_word;
    ensure!(fits, "an atomic access needs a pointer, or a number of 1, 2, 4, ... bytes, not {ty}");
    Ok(())
}

/// Checks a load or store, which cannot have the ordering `excluded`.
fn access(
    ty: Type,
    ordering: AtomicOrdering,
    excluded: AtomicOrdering,
    is_aligned: bool,
    has_scope: bool,
) -> Result {
    if ordering == AtomicOrdering::NotAtomic {
        ensure!(!has_scope, "only an atomic access has a 'syncscope'");
        return Ok(());
    }
    ensure!(
        ordering != excluded && ordering != AtomicOrdering::AcqRel,
        "cannot have the ordering '{ordering}'"
    );
    ensure!(is_aligned, "an atomic access needs an 'alignment'");
    atomic_type(ty)
}

pub fn load(op: LoadOp, ir: &Ir) -> Result {
    let ty = op.result(ir).ty(ir);
    dereferenceable(op.dereferenceable(ir), ty)?;
    access(
        ty,
        op.ordering(ir),
        AtomicOrdering::Release,
        op.alignment(ir).is_some(),
        op.syncscope(ir).is_some(),
    )
}

pub fn store(op: StoreOp, ir: &Ir) -> Result {
    let ty = op.value(ir).ty(ir);
    access(
        ty,
        op.ordering(ir),
        AtomicOrdering::Acquire,
        op.alignment(ir).is_some(),
        op.syncscope(ir).is_some(),
    )
}

pub fn int_to_ptr(op: IntToPtrOp, ir: &Ir) -> Result {
    dereferenceable(op.dereferenceable(ir), op.result(ir).ty(ir))
}

fn dereferenceable(promise: Option<DereferenceableAttr>, ty: Type) -> Result {
    ensure!(promise.is_none() || is_pointer(ty), "only a pointer can be dereferenceable, not {ty}");
    Ok(())
}

fn at_least(ordering: AtomicOrdering, least: AtomicOrdering) -> Result {
    ensure!(
        ordering.value() >= least.value(),
        "needs an ordering no weaker than '{least}', but has '{ordering}'"
    );
    Ok(())
}

pub fn atomic_update(op: AtomicRMWOp, ir: &Ir) -> Result {
    use AtomicBinOp::{Fadd, Fmax, Fmaximum, Fmin, Fminimum, Fsub, Xchg};
    let (kind, ty) = (op.bin_op(ir), op.value(ir).ty(ir));
    match kind {
        Xchg => atomic_type(ty)?,
        Fadd | Fsub | Fmax | Fmin | Fmaximum | Fminimum => ensure!(
            is_compatible_float(ty.element_or_self()) && !ty.is_scalable(),
            "'{kind}' needs a float or a fixed vector of them, not {ty}"
        ),
        _ => ensure!(
            matches!(ty, Type::I8 | Type::I16 | Type::I32 | Type::I64),
            "'{kind}' needs i8, i16, i32 or i64, not {ty}"
        ),
    }
    at_least(op.ordering(ir), AtomicOrdering::Monotonic)
}

pub fn compare_exchange(op: AtomicCmpXchgOp, ir: &Ir) -> Result {
    let failure = op.failure_ordering(ir);
    let releases = matches!(failure, AtomicOrdering::Release | AtomicOrdering::AcqRel);
    ensure!(!releases, "stores nothing when it fails, so that ordering cannot be '{failure}'");
    atomic_type(op.value(ir).ty(ir))?;
    at_least(op.success_ordering(ir), AtomicOrdering::Monotonic)?;
    at_least(failure, AtomicOrdering::Monotonic)
}

pub fn fence(op: FenceOp, ir: &Ir) -> Result {
    at_least(op.ordering(ir), AtomicOrdering::Acquire)
}
