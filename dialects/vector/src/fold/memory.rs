//! Folds of ops that read and write memrefs and tensors.

use terrace_api::prelude::*;
use terrace_shaped::improve_operands;

use super::number_of;
use crate::producers::updates;
use crate::transfer::{are_disjoint, are_same_slice, is_masked, moves_all};
use crate::*;

/// Looks past casts of the memref, as long as its rows stay known to be contiguous.
pub fn contiguous_access(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    improve_operands(b, op, |ir, value| {
        let source = value.defined_by::<terrace_memref::CastOp>(ir)?.source(ir);
        let (from, to) = (source.ty(ir), value.ty(ir));
        (from.is_ranked_memref() && (from.has_unit_last_stride() || !to.has_unit_last_stride()))
            .then_some(source)
    })
}

pub fn transfer_read(op: TransferReadOp, b: &mut Builder<'_>) -> Option<Folded> {
    (written_vector(op, b).map(Folded::from))
        .or_else(|| simplify_transfer(op, b))
        .or_else(|| terrace_tensor::fold_casts(*op, b))
}

pub fn transfer_write(op: TransferWriteOp, b: &mut Builder<'_>) -> Option<Folded> {
    rewritten_tensor(op, b).map(Folded::from).or_else(|| simplify_transfer(op, b))
}

fn simplify_transfer<T: Transfer>(op: T, b: &mut Builder<'_>) -> Option<Folded> {
    infer_in_bounds(op, b)
        .or_else(|| drop_full_mask(op, b))
        .or_else(|| terrace_memref::fold_casts(op.into(), b))
}

fn infer_in_bounds<T: Transfer>(op: T, b: &mut Builder<'_>) -> Option<Folded> {
    let old = Some(op.in_bounds_flags(b)).filter(|flags| flags.contains(&false))?;
    let (results, shape) = (op.transfer_map(b).results(), op.transfer_base(b).ty(b).shape()?);
    let (indices, mut new) = (op.transfer_indices(b), old.clone());
    for ((flag, result), dim) in new.iter_mut().zip(results).zip(dims_of(op.vector_type(b))) {
        let fits = |along: u32| {
            let start = b.constant_i64(indices[along as usize]).filter(|&start| start >= 0)?;
            Some(!dim.is_scalable && start.checked_add(dim.size)? <= shape[along as usize])
        };
        *flag |= result.as_dim().and_then(fits) == Some(true);
    }
    // A broadcast repeats what the other dimensions read.
    if new.iter().zip(results).all(|(&flag, result)| flag || result.as_dim().is_none()) {
        new.fill(true);
    }
    (new != old).then(|| {
        b.set_attr_of(op, T::IN_BOUNDS_FIELD, Attr::array_of(new.into_iter().map(Attr::bool)));
        Folded::InPlace
    })
}

fn drop_full_mask<T: Transfer>(op: T, b: &mut Builder<'_>) -> Option<Folded> {
    uniform_mask_value(b, op.transfer_mask(b)?)?.then(|| {
        b.set_values_of(op, T::MASK_FIELD, &[]);
        Folded::InPlace
    })
}

/// The vector that an earlier write put just where `read` reads.
fn written_vector(read: TransferReadOp, b: &Builder<'_>) -> Option<Value> {
    let write =
        updates(b, read.base(b), TransferWriteOp::base).find(|&write| !are_disjoint(b, write, read))?;
    let vector = write.value_to_store(b);
    let masks_agree = match read.mask(b) {
        None => write.mask(b).is_none(),
        // What is masked off reads as the padding, so all that was written must equal that.
        Some(mask) => {
            write.mask(b).is_none_or(|other| other == mask)
                && number_of(b, vector).is_some_and(|number| b.constant(read.padding(b)) == Some(number))
        }
    };
    let is_whole = !write.may_be_out_of_bounds(b) && MaskOp::around(b, read).is_none();
    (masks_agree && is_whole && are_same_slice(b, write, read)).then_some(vector)
}

/// The tensor that `write` gives, if it only puts back what was read from that tensor.
fn rewritten_tensor(write: TransferWriteOp, b: &Builder<'_>) -> Option<Value> {
    let ty = write.result(b)?.ty(b);
    let read = write.value_to_store(b).defined_by::<TransferReadOp>(b)?;
    if is_masked(b, read) || is_masked(b, write) || read.base(b).ty(b) != ty {
        return None;
    }
    let vector = write.vector_type(b);
    let copies_all = ty.shape() == vector.shape()
        && !vector.is_scalable()
        && vector.rank() > Some(0)
        && ty.element_type() == vector.element_type()
        && [read.permutation_map(b), write.permutation_map(b)].iter().all(|map| map.is_identity())
        && moves_all(b, read)
        && moves_all(b, write)
        && read.indices(b).into_iter().chain(write.indices(b)).all(|index| b.is_zero(index));
    (copies_all || (read.base(b) == write.base(b) && are_same_slice(b, read, write))).then(|| read.base(b))
}
