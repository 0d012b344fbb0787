//! Takes a transfer apart into rows. A contiguous row is a transfer of rank 1, and any other is a loop.
//!
//! Rows are unrolled, since a back end holds a vector of higher rank as separate rows anyway. So nothing
//! goes through a buffer on the stack.

use terrace_api::prelude::*;
use terrace_arith::{AddIOp, AndIOp, CmpIPredicate};
use terrace_memref as memref;
use terrace_tensor as tensor;
use terrace_vector::{
    BroadcastOp, Dim, Dims, ExtractOp, InsertOp, MaskOp, ShapeCastOp, Transfer, TransferReadOp,
    TransferWriteOp, TransposeOp, dims_of, lane_of, part_type, transposed_type, vector_of,
};

use super::{VectorToScf, length};
use crate::arithmetic::Arithmetic;
use crate::control_flow::{guard, repeat};

/// The most rows that one transfer is unrolled into.
const MAX_ROWS: i64 = 1 << 16;

/// A dimension of the vector that the permutation map has a result for.
#[derive(Clone, Copy)]
struct Axis {
    /// A broadcast dimension has size 1 here, and is stretched once everything is read.
    dim: Dim,
    /// The dimension of the base that this runs along, unless it is a broadcast.
    along: Option<usize>,
    /// The size of that dimension, if the transfer may pass it.
    limit: Option<Value>,
}

/// What all accesses of one transfer share.
///
/// They pass a state along: the vector so far of a read, the tensor so far of a write to one, or nothing.
struct Plan {
    base: Value,
    /// The padding of a read. A write has none.
    padding: Option<Value>,
    /// The dimensions that are unrolled.
    leading: SmallVec<[Axis; 4]>,
    /// The last dimension, unless the elements of the base are vectors or there is nothing to loop over.
    row: Option<Axis>,
    /// Whether a row can be moved by a transfer of rank 1.
    is_contiguous: bool,
    is_row_in_bounds: bool,
    /// The mask, with its dimensions in the order of the vector's.
    mask: Option<Value>,
    /// The vector that is written, or one of the type that is read with padding in every element.
    vector: Value,
}

/// Lowers a read, which has a `padding`, or a write.
pub fn lower(ir: &mut Ir, op: impl Transfer, padding: Option<Value>, options: &VectorToScf) -> Result {
    let (base, ty, map) = (op.transfer_base(ir), op.vector_type(ir), op.transfer_map(ir));
    let (base_type, holder) = (base.ty(ir), MaskOp::around(ir, op));
    let (element, rank) = (base_type.element_or_self(), map.results().len());
    if (base_type.is_tensor() && !options.lower_tensors) || part_type(ty, rank) != element {
        return Ok(());
    }
    let axis = |(result, dim): (&AffineExpr, Dim)| {
        let along = result.as_dim().map(|along| along as usize);
        Axis { dim: along.map_or(Dim::UNIT, |_| dim), along, limit: None }
    };
    let mut axes: SmallVec<[Axis; 4]> = map.results().iter().zip(dims_of(ty)).map(axis).collect();
    let is_contiguous = has_rows_like_vectors(base_type)
        && axes.last().and_then(|row| row.along).is_some_and(|along| along + 1 == map.dims() as usize);
    let is_low_enough = rank <= options.target_rank.max(1) && holder.is_none();
    if is_contiguous && is_low_enough && map == AffineMap::minor_identity(map.dims(), rank as u32) {
        return Ok(());
    }
    let has_row =
        !element.is_vector() && axes.last().is_some_and(|row| is_contiguous || row.dim != Dim::UNIT);
    let leading = &axes[..rank - usize::from(has_row)];
    if leading.iter().any(|axis| axis.dim.is_scalable) {
        return Ok(());
    }
    if leading.iter().fold(1, |rows, axis| axis.dim.size.saturating_mul(rows)) > MAX_ROWS {
        return Err(op
            .into()
            .error(ir, format!("moves more than {MAX_ROWS} rows, which is too many to unroll")));
    }

    let b = &mut Builder::before(ir, holder.map_or(op.into(), Op::from));
    for (position, (axis, is_in_bounds)) in axes.iter_mut().zip(op.in_bounds_flags(b)).enumerate() {
        let checks_itself = is_contiguous && position + 1 == rank;
        axis.limit =
            axis.along.filter(|_| !is_in_bounds && !checks_itself).map(|along| size_of(b, base, along));
    }
    let is_row_in_bounds = op.in_bounds_flags(b).last() == Some(&true);
    let mask = both(b, op.transfer_mask(b), holder.map(|holder| holder.mask(b)));
    let mask = mask.map(|mask| in_vector_order(b, mask, &axes));
    let mut dims: Dims = axes.iter().map(|axis| axis.dim).collect();
    let vector = match padding {
        Some(padding) => {
            let dims: Dims = dims.iter().copied().chain(dims_of(element)).collect();
            broadcast(b, vector_of(&dims, lane_of(ty)), padding)
        }
        None => op.transfer_vector(b),
    };
    let row = if has_row { axes.pop() } else { None };
    let plan = Plan { base, padding, leading: axes, row, is_contiguous, is_row_in_bounds, mask, vector };
    let state = if padding.is_some() { Some(vector) } else { base_type.is_tensor().then_some(base) };
    let mut result = plan.move_part(b, &mut Vec::new(), &op.transfer_indices(b), None, state);

    if padding.is_some() {
        result = result.map(|read| broadcast(b, ty, read));
    }
    if let (Some(read), Some(mask), Some(passthru)) =
        (result, mask, holder.and_then(|holder| holder.passthru(b)))
    {
        dims.resize(dims_of(ty).len(), Dim::UNIT);
        let mask = ShapeCastOp::build(b, vector_of(&dims, Type::I1), mask).result(b);
        let mask = broadcast(b, ty.with_element(Type::I1), mask);
        result = Some(b.select(mask, read, passthru));
    }
    b.replace_op(holder.map_or(op.into(), Op::from), result.as_slice());
    Ok(())
}

/// Whether a row of `base` is laid out as a vector is. A vector packs its lanes, where a memref pads each
/// element to a power of two of bytes.
fn has_rows_like_vectors(base: Type) -> bool {
    let element = base.element_or_self();
    let is_padded = element.bit_width().is_some_and(|width| width < 8 || !width.is_power_of_two());
    !element.is_vector() && (base.is_tensor() || (base.has_unit_last_stride() && !is_padded))
}

fn size_of(b: &mut Builder<'_>, base: Value, along: usize) -> Value {
    if let Some(&size) = base.ty(b).shape().and_then(|shape| shape.get(along)).filter(|&&size| size >= 0) {
        return b.index(size);
    }
    let along = b.index(along as i64);
    match base.ty(b).is_tensor() {
        true => tensor::DimOp::build(b, base, along).result(b),
        false => memref::DimOp::build(b, base, along).result(b),
    }
}

fn broadcast(b: &mut Builder<'_>, ty: Type, value: Value) -> Value {
    if value.ty(b) == ty { value } else { BroadcastOp::build(b, ty, value).vector(b) }
}

/// The conjunction of the conditions or masks that there are.
fn both(b: &mut Builder<'_>, first: Option<Value>, second: Option<Value>) -> Option<Value> {
    first.into_iter().chain(second).reduce(|first, second| b.binary(AndIOp::def(), first, second))
}

/// A transfer's mask has its dimensions in the order of the base's.
fn in_vector_order(b: &mut Builder<'_>, mask: Value, axes: &[Axis]) -> Value {
    let alongs = axes.iter().filter_map(|axis| axis.along);
    let place = |along: usize| alongs.clone().filter(|&other| other < along).count() as i64;
    let permutation: SmallVec<[i64; 4]> = alongs.clone().map(place).collect();
    match transposed_type(mask.ty(b), &permutation) {
        Some(ty) if !permutation.is_sorted() => TransposeOp::build(b, ty, mask, &permutation).result(b),
        _ => mask,
    }
}

impl Axis {
    /// The indices `distance` further along this axis, and the test that they are in bounds if one is needed.
    fn advance(
        self,
        b: &mut Builder<'_>,
        indices: &[Value],
        distance: Option<Value>,
    ) -> (Values, Option<Value>) {
        let mut indices = Values::from(indices);
        let Some(along) = self.along else { return (indices, None) };
        if let Some(distance) = distance {
            indices[along] = b.binary(AddIOp::def(), indices[along], distance);
        }
        let is_inside = self.limit.map(|limit| b.compare(CmpIPredicate::Ult, indices[along], limit));
        (indices, is_inside)
    }
}

impl Plan {
    /// Moves the part of the vector at `position`, which starts at `indices`, if it `is_inside` the base.
    fn move_part(
        &self,
        b: &mut Builder<'_>,
        position: &mut Vec<i64>,
        indices: &[Value],
        is_inside: Option<Value>,
        mut state: Option<Value>,
    ) -> Option<Value> {
        let Some(axis) = self.leading.get(position.len()) else {
            return self.move_innermost(b, position, indices, is_inside, state);
        };
        for step in 0..axis.dim.size {
            let distance = (step > 0).then(|| b.index(step));
            let (indices, is_step_inside) = axis.advance(b, indices, distance);
            let is_inside = both(b, is_inside, is_step_inside);
            position.push(step);
            state = self.move_part(b, position, &indices, is_inside, state);
            position.pop();
        }
        state
    }

    /// Moves one row, or one element of the base if there are no rows.
    fn move_innermost(
        &self,
        b: &mut Builder<'_>,
        position: &[i64],
        indices: &[Value],
        is_inside: Option<Value>,
        state: Option<Value>,
    ) -> Option<Value> {
        let mask = self.mask.map(|mask| self.mask_at(b, mask, position));
        let is_whole = position.is_empty() && part_type(self.vector.ty(b), 0) == self.vector.ty(b);
        let part = if is_whole { self.vector } else { ExtractOp::at(b, self.vector, position).result(b) };
        let inner = if self.padding.is_some() { Some(part) } else { state };
        let moved = match self.row {
            Some(_) if self.is_contiguous => {
                guard(b, is_inside, inner, |b| self.move_contiguous(b, indices, mask, part, inner))
            }
            Some(row) => guard(b, is_inside, inner, |b| self.move_lanes(b, row, indices, mask, part, inner)),
            None => {
                let condition = both(b, is_inside, mask);
                guard(b, condition, inner, |b| match self.padding {
                    Some(_) => Some(self.load(b, indices)),
                    None => self.store(b, part, indices, inner),
                })
            }
        };
        match (self.padding, moved, state) {
            (Some(_), Some(read), Some(vector)) if !is_whole => {
                Some(InsertOp::at(b, read, vector, position).result(b))
            }
            _ => moved,
        }
    }

    /// The row or bit of `mask` for the part at `position`.
    fn mask_at(&self, b: &mut Builder<'_>, mask: Value, position: &[i64]) -> Value {
        let steps = position.iter().zip(&self.leading);
        let kept: SmallVec<[i64; 4]> = steps.filter_map(|(&step, axis)| axis.along.and(Some(step))).collect();
        match (kept.is_empty(), self.row) {
            (true, Some(_)) => mask,
            (true, None) => ExtractOp::at(b, mask, &[0]).result(b),
            (false, _) => ExtractOp::at(b, mask, &kept).result(b),
        }
    }

    fn move_contiguous(
        &self,
        b: &mut Builder<'_>,
        indices: &[Value],
        mask: Option<Value>,
        row: Value,
        state: Option<Value>,
    ) -> Option<Value> {
        let (map, in_bounds) = (AffineMap::minor_identity(indices.len() as u32, 1), [self.is_row_in_bounds]);
        let Some(padding) = self.padding else {
            let (ty, base) = (state.map(|tensor| tensor.ty(b)), state.unwrap_or(self.base));
            return TransferWriteOp::build(b, ty, row, base, indices, mask, map, &in_bounds).result(b);
        };
        Some(
            TransferReadOp::build(b, row.ty(b), self.base, indices, padding, mask, map, &in_bounds).vector(b),
        )
    }

    fn move_lanes(
        &self,
        b: &mut Builder<'_>,
        axis: Axis,
        indices: &[Value],
        mask: Option<Value>,
        row: Value,
        state: Option<Value>,
    ) -> Option<Value> {
        let count = length(b, axis.dim);
        repeat(b, count, state, |b, lane, state| {
            let (indices, is_inside) = axis.advance(b, indices, Some(lane));
            let is_on = mask.map(|mask| ExtractOp::at_mixed(b, mask, &[lane.into()]).result(b));
            let condition = both(b, is_inside, is_on);
            guard(b, condition, state, |b| {
                if self.padding.is_some() {
                    let element = self.load(b, &indices);
                    return state.map(|row| InsertOp::at_mixed(b, element, row, &[lane.into()]).result(b));
                }
                let element = ExtractOp::at_mixed(b, row, &[lane.into()]).result(b);
                self.store(b, element, &indices, state)
            })
        })
    }

    fn load(&self, b: &mut Builder<'_>, indices: &[Value]) -> Value {
        match self.base.ty(b).is_tensor() {
            true => tensor::ExtractOp::build(b, self.base, indices).result(b),
            false => memref::LoadOp::build(b, self.base, indices).result(b),
        }
    }

    fn store(
        &self,
        b: &mut Builder<'_>,
        element: Value,
        indices: &[Value],
        state: Option<Value>,
    ) -> Option<Value> {
        if state.is_none() {
            memref::StoreOp::build(b, element, self.base, indices);
        }
        state.map(|tensor| tensor::InsertOp::build(b, element, tensor, indices).result(b))
    }
}
