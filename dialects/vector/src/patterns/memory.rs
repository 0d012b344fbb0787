//! Canonicalizations of ops that read and write memrefs and tensors.

use terrace_api::prelude::*;
use terrace_shaped::{replace_if_valid, reroute};
use terrace_tensor::{ExtractSliceOp, InsertSliceOp};

use super::replace;
use crate::positions::Indices;
use crate::producers::updates;
use crate::transfer::{are_disjoint, are_same_slice, extents, moves_all};
use crate::*;

/// The operands of a masked load or store, of a gather or of a scatter.
struct MaskedAccess {
    base: Value,
    indices: Values,
    mask: Value,
    /// The vector that is stored, or that is passed through.
    data: Value,
    is_load: bool,
}

impl MaskedAccess {
    /// `None` in a `vector.mask`, which cannot hold the ops that this would turn into.
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        let last = op.operand_count(ir) - 1;
        MaskOp::around(ir, op).is_none().then(|| Self {
            base: op.operand(ir, 0),
            indices: op.values_of(ir, MaskedLoadOp::INDICES),
            mask: op.operand(ir, last - 1),
            data: op.operand(ir, last),
            is_load: op.iter_results(ir).any(|result| result.ty(ir).is_vector()),
        })
    }
}

/// An access whose mask is all false does nothing.
pub fn empty_access(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let MaskedAccess { base, mask, data, is_load, .. } = MaskedAccess::of(b, op)?;
    let results = &[if is_load { data } else { base }][..op.result_count(b)];
    (!uniform_mask_value(b, mask)?).then(|| b.replace_op(op, results))
}

/// An access to consecutive elements whose mask is all true is a load or a store.
pub fn full_access(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let MaskedAccess { base, indices, mask, data, is_load } = MaskedAccess::of(b, op)?;
    let new = uniform_mask_value(b, mask)?.then(|| match is_load {
        true => *LoadOp::build(b, data.ty(b), base, &indices),
        false => *StoreOp::build(b, data, base, &indices),
    })?;
    replace_if_valid(b, op, &[new])
}

/// A gather or scatter at distances 0, 1, 2 and so on is a masked load or store.
pub fn consecutive_access(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let MaskedAccess { base, indices, mask, data, is_load } = MaskedAccess::of(b, op)?;
    let distances = op.value_of(b, GatherOp::INDICES)?;
    let [Dim { size, is_scalable: false }] = dims_of(distances.ty(b))[..] else { return None };
    let is_step = distances.defined_by::<StepOp>(b).is_some()
        || b.constant(distances)?.as_elements()?.i64s()?.eq(0..size);
    let new =
        (is_step && base.ty(b).is_memref() && base.ty(b).has_unit_last_stride()).then(|| match is_load {
            true => *MaskedLoadOp::build(b, base, &indices, mask, data),
            false => *MaskedStoreOp::build(b, base, &indices, mask, data),
        })?;
    replace_if_valid(b, op, &[new])
}

/// A read of just what was written, in another order or with repeats, rearranges the written vector.
pub fn read_of_write(read: TransferReadOp, b: &mut Builder<'_>) -> Option<()> {
    let write = read.base(b).defined_by::<TransferWriteOp>(b)?;
    let (read_map, write_map) = (read.permutation_map(b), write.permutation_map(b));
    let (vector, ty) = (write.value_to_store(b), read.vector_type(b));
    let is_same_chunk = moves_all(b, read)
        && moves_all(b, write)
        && read.indices(b) == write.indices(b)
        && extents(b, read) == extents(b, write)
        && read_map.used_inputs() == write_map.used_inputs()
        && [ty, vector.ty(b)].iter().all(|ty| ty.element_type() == read.base(b).ty(b).element_type());
    if !is_same_chunk || read_map.results().is_empty() {
        return None;
    }
    // The broadcast puts its new dimensions first, in their order.
    let added = sizes_of(ty).len() - sizes_of(vector.ty(b)).len();
    let mut new_dims = 0..added;
    let origin = |&result: &AffineExpr| {
        write_map.result_position(result).map(|at| added + at).or_else(|| new_dims.next())
    };
    let permutation: Indices =
        read_map.results().iter().map(origin).map(|from| Some(from? as i64)).collect::<Option<_>>()?;
    let mut dims = dims_of(ty);
    permutation.iter().zip(dims_of(ty)).for_each(|(&from, dim)| dims[from as usize] = dim);
    let repeated = BroadcastOp::build(b, vector_of(&dims, lane_of(ty)), vector).vector(b);
    replace(b, read, |b, ty| TransposeOp::build(b, ty, repeated, &permutation))
}

/// Skips an earlier write to a tensor that this one overwrites.
pub fn overwritten_write(op: TransferWriteOp, b: &mut Builder<'_>) -> Option<()> {
    let mut next = Some(op).filter(|&op| MaskOp::around(b, op).is_none())?;
    let dead = updates(b, op.base(b), TransferWriteOp::base).find(|&earlier| {
        let is_passed = are_disjoint(b, earlier, op) && earlier.users(b).nth(1).is_none();
        if is_passed {
            next = earlier;
        }
        !is_passed
    })?;
    let is_overwritten = are_same_slice(b, dead, op) && dead.mask(b) == op.mask(b);
    is_overwritten.then(|| reroute(b, *next, 1, dead.base(b)))?.map(drop)
}

/// Inserting a corner of a tensor that a write has filled is writing to the slice of the destination.
///
/// That lets the write happen in place once the tensors are buffers.
pub fn write_into_slice(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let insert = op.cast::<InsertSliceOp>(b)?;
    let corner = insert.source(b);
    let extract = corner.defined_by::<ExtractSliceOp>(b)?;
    let write = extract.source(b).defined_by::<TransferWriteOp>(b)?;
    let (filled, map, indices) = (extract.source(b), write.permutation_map(b), write.indices(b));
    let (sizes, corner_sizes) = (insert.mixed_sizes(b), extract.mixed_sizes(b));
    let applies = corner.has_one_use(b)
        && filled.has_one_use(b)
        && write.mask(b).is_none()
        && insert.has_unit_strides(b)
        && extract.has_unit_strides(b)
        && extract.has_zero_offsets(b)
        && indices.iter().all(|&index| b.is_zero(index))
        && [map.results().len(), sizes.len(), corner_sizes.len()]
            .iter()
            .all(|&rank| corner.ty(b).rank() == Some(rank))
        && sizes.iter().zip(&corner_sizes).all(|(&size, &other)| b.is_same_integer(size, other))
        && extents(b, write).iter().map(|dim| &dim.size).eq(filled.ty(b).shape()?);
    if !applies {
        return None;
    }
    b.location = extract.location(b);
    let (dest, ty) = (insert.dest(b), corner.ty(b));
    let [offsets, sizes, strides] = insert.slice_lists().map(|list| split_mixed(&list.get(b, op)));
    let slice = ExtractSliceOp::build(
        b, ty, dest, &offsets.1, &sizes.1, &strides.1, &offsets.0, &sizes.0, &strides.0,
    );
    b.location = write.location(b);
    let (vector, slice, in_bounds) =
        (write.value_to_store(b), slice.result(b), vec![false; map.results().len()]);
    let written = TransferWriteOp::build(b, Some(ty), vector, slice, &indices, None, map, &in_bounds);
    insert.set_source(b, written.result(b)?);
    Some(())
}
