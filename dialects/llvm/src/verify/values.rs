//! Casts, aggregates and vectors.

use terrace_api::prelude::*;

use crate::*;

/// LLVM's limit on the vectors that are inserted into and extracted from each other.
pub const MAX_SUBVECTOR_BITS: u64 = 1 << 17;

fn cast_types(op: Op, ir: &Ir) -> (Type, Type) {
    (op.operand(ir, 0).ty(ir), op.result(ir, 0).ty(ir))
}

fn has_same_lanes(first: Type, second: Type) -> bool {
    first.shape() == second.shape() && first.is_scalable() == second.is_scalable()
}

pub fn bitcast(op: Op, ir: &Ir) -> Result {
    let (from, to) = cast_types(op, ir);
    match [from, to].map(|ty| LLVMPointerType::cast(ty.element_or_self())) {
        [None, None] => {}
        [Some(source), Some(target)] => {
            ensure!(from.is_vector() == to.is_vector(), "cannot cast between a pointer and a vector of them");
            ensure!(source == target, "cannot change the address space; llvm.addrspacecast does that");
        }
        _ => bail!("cannot cast {from} to {to}, since only one of them holds pointers"),
    }
    Ok(())
}

pub fn extension(op: Op, ir: &Ir) -> Result {
    let (from, to) = cast_types(op, ir);
    ensure!(has_same_lanes(from, to), "cannot change the shape, from {from} to {to}");
    let width = |ty: Type| ty.element_or_self().bit_width();
    ensure!(width(from) < width(to), "must widen, but {to} is no wider than {from}");
    Ok(())
}

pub fn insert_value(op: InsertValueOp, ir: &Ir) -> Result {
    let (member, value) = (type_at(op.container(ir).ty(ir), op.position(ir))?, op.value(ir).ty(ir));
    ensure!(member == value, "the member has type {member}, but the value has type {value}");
    Ok(())
}

pub fn shuffle(op: ShuffleVectorOp, ir: &Ir) -> Result {
    let is_splat = op.mask(ir).iter().all(|&lane| lane == 0);
    ensure!(is_splat || !op.v1(ir).ty(ir).is_scalable(), "the mask for scalable vectors must be all zeros");
    Ok(())
}

pub fn sincos(op: SincosOp, ir: &Ir) -> Result {
    let (input, result) = cast_types(op.into(), ir);
    let is_pair = LLVMStructType::cast(result).is_some_and(|pair| pair.fields() == [input, input]);
    ensure!(is_pair, "must give a struct of two {input}, but gives {result}");
    Ok(())
}

fn address_per_lane(addresses: Type, data: Type) -> Result {
    ensure!(has_same_lanes(addresses, data), "needs an address for each lane of {data}, but has {addresses}");
    Ok(())
}

pub fn gather(op: MaskedGatherOp, ir: &Ir) -> Result {
    address_per_lane(op.ptrs(ir).ty(ir), op.result(ir).ty(ir))
}

pub fn scatter(op: MaskedScatterOp, ir: &Ir) -> Result {
    address_per_lane(op.ptrs(ir).ty(ir), op.value(ir).ty(ir))
}

fn subvector(part: Type, whole: Type) -> Result {
    for ty in [part, whole] {
        let lanes = ty.element_count().or(ty.dim_size(0)).unwrap_or(0).unsigned_abs();
        let bits = lanes.saturating_mul(ty.element_or_self().bit_width().unwrap_or(0).into());
        ensure!(bits <= MAX_SUBVECTOR_BITS, "{ty} is over the limit of {MAX_SUBVECTOR_BITS} bits");
    }
    ensure!(whole.is_scalable() || !part.is_scalable(), "the scalable {part} cannot be a part of {whole}");
    Ok(())
}

pub fn vector_insert(op: VectorInsertOp, ir: &Ir) -> Result {
    subvector(op.source(ir).ty(ir), op.destination(ir).ty(ir))
}

pub fn vector_extract(op: VectorExtractOp, ir: &Ir) -> Result {
    subvector(op.result(ir).ty(ir), op.source(ir).ty(ir))
}

pub fn interleave(op: Op, ir: &Ir) -> Result {
    let (half, whole) = cast_types(op, ir);
    let lanes = half.dim_size(0).and_then(|lanes| lanes.checked_mul(2));
    let is_double = lanes.is_some_and(|lanes| half.with_shape(&[lanes]) == whole);
    ensure!(is_double, "must give a vector twice as long as {half}, but gives {whole}");
    Ok(())
}
