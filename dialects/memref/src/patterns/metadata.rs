//! The ops that take a memref's offset, sizes and strides apart and put them together.

use terrace_api::prelude::*;
use terrace_arith::ConstantOp;
use terrace_shaped::{Slice, has_constant_entries, replace_if_valid};

use crate::casts::ranked_cast_source;
use crate::layouts::strided_like;
use crate::{Container, ExtractStridedMetadataOp, MemRefs, ReinterpretCastOp};

/// The offset, the sizes and the strides of a strided memref type.
fn descriptor_of(ty: Type) -> Option<[Strides; 3]> {
    let (strides, offset) = ty.strides_and_offset()?;
    Some([smallvec![offset], ty.shape()?.into(), strides])
}

/// `given`, the descriptor of a memref of type `ty`, with each entry a constant that can be one.
fn with_known_entries(ir: &Ir, mut given: Slice, ty: Type) -> Option<Slice> {
    let lists = [(&mut given.offsets, 0), (&mut given.sizes, 0), (&mut given.strides, i64::MIN)];
    for ((list, least), numbers) in lists.into_iter().zip(descriptor_of(ty)?) {
        for (entry, number) in list.iter_mut().zip(numbers).filter(|&(_, number)| number != DYNAMIC) {
            *entry = Attr::index(number).into();
        }
        fold_mixed(ir, list, |number| number >= least);
    }
    Some(given)
}

/// Replaces the results that the type fixes by constants, and looks through a cast.
pub fn use_static_metadata(op: ExtractStridedMetadataOp, b: &mut Builder<'_>) -> Option<()> {
    let numbers = descriptor_of(op.source(b).ty(b))?.into_iter().flatten();
    let mut changed = false;
    for (result, number) in op.results(b).into_iter().skip(1).zip(numbers) {
        if number != DYNAMIC && !result.is_unused(b) {
            let constant = ConstantOp::index(b, number);
            b.replace_uses(result, constant);
            changed = true;
        }
    }
    if let Some(source) = ranked_cast_source(b, op.source(b)).filter(|source| source.ty(b).is_strided()) {
        op.set_source(b, source);
        changed = true;
    }
    // Like a fold, this leaves the op ready for other patterns.
    changed.then(|| b.touch(op))
}

/// Views the memref that a base buffer was taken from, or uses it as it is if it is put back together.
pub fn reinterpret_original(op: ReinterpretCastOp, b: &mut Builder<'_>) -> Option<()> {
    let metadata = op.source(b).defined_by::<ExtractStridedMetadataOp>(b)?;
    let (original, ty) = (metadata.source(b), op.result(b).ty(b));
    let mixed = |field| metadata.iter_values_of(b, field).map(ValueOrAttr::from).collect();
    let parts = Slice {
        offsets: mixed(ExtractStridedMetadataOp::OFFSET),
        sizes: mixed(ExtractStridedMetadataOp::SIZES),
        strides: mixed(ExtractStridedMetadataOp::STRIDES),
    };
    if with_known_entries(b, parts, original.ty(b))? != with_known_entries(b, Slice::of(b, &op), ty)? {
        op.set_source(b, original);
    } else if original.ty(b) == ty {
        b.replace_op(op, &[original]);
    } else {
        let cast = MemRefs::cast(b, ty, original);
        replace_if_valid(b, op, &[cast])?;
    }
    Some(())
}

/// Moves constant operands into the type.
pub fn reinterpret_with_constants(op: ReinterpretCastOp, b: &mut Builder<'_>) -> Option<()> {
    has_constant_entries(b, &op).then_some(())?;
    let (given, old_type) = (Slice::of(b, &op), op.result(b).ty(b));
    let known = with_known_entries(b, given.clone(), old_type).filter(|known| *known != given)?;
    let [offsets, sizes, strides] = known.numbers();
    let ty = strided_like(old_type, &sizes, &strides, offsets[0]);
    let view = b.create(&known.spec(ReinterpretCastOp::def(), &[op.source(b)], Some(ty)));
    MemRefs::replace_with_cast(b, op, view)
}
