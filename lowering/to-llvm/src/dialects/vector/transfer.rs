//! Transfers between vectors and memrefs of scalars, of any rank and with any map.

use terrace_api::prelude::*;
use terrace_conversion::Converter;
use terrace_llvm as llvm;
use terrace_vector::{Transfer, TransferReadOp, TransferWriteOp, sizes_of};

use super::masks::{all_if_before, intersect, lane_numbers, lanes_before};
use super::memory::Access;
use super::rows::{Position, Rows, outer, positions, repeat, row_type};
use crate::Extent;
use crate::build::{apply, splat};

/// Where the rows of a transfer are.
struct Slice {
    access: Access,
    row: Type,
    /// See [`memref_dims`].
    dims: SmallVec<[Option<usize>; 4]>,
    in_bounds: SmallVec<[bool; 6]>,
    /// The op's masks, in the shape of the vector.
    masks: Vec<Rows>,
}

/// The dimension of the memref along each dimension of the vector, unless that one is a broadcast.
fn memref_dims(op: impl Transfer, ir: &Ir) -> SmallVec<[Option<usize>; 4]> {
    op.transfer_map(ir).results().iter().map(|result| result.as_dim().map(|dim| dim as usize)).collect()
}

/// A `mask` of `op` in the shape of its vector. As given, it has the dimensions that are no broadcast, in the order
/// of the memref.
pub fn mask_rows(op: impl Transfer, c: &mut Converter<'_>, mask: Value) -> Option<Rows> {
    let (ty, dims) = (op.vector_type(c), memref_dims(op, c));
    let mut order: SmallVec<[usize; 4]> = (0..dims.len()).filter(|&dim| dims[dim].is_some()).collect();
    order.sort_by_key(|&dim| dims[dim]);
    let keeps_rows = order.last().is_some_and(|last| last + 1 == dims.len());
    let rows =
        (dims.len() == sizes_of(ty).len() && (keeps_rows || !ty.is_scalable())).then(|| Rows::of(c, mask))?;
    Some(Rows::gather(c, sizes_of(ty), |position| {
        rows.lane(&order.iter().map(|&dim| position[dim]).collect::<Position>())
    }))
}

impl Slice {
    fn new(op: impl Transfer, c: &mut Converter<'_>, outer_mask: Option<Value>) -> Option<Self> {
        let (base, ty) = (op.transfer_base(c), op.vector_type(c));
        (base.ty(c).element_type() == ty.element_type()).then_some(())?;
        let dims = memref_dims(op, c);
        let masks = op.transfer_mask(c).into_iter().chain(outer_mask);
        let masks = masks.map(|mask| mask_rows(op, c, mask)).collect::<Option<_>>()?;
        let access = Access::new(c, op.into(), base, &op.transfer_indices(c))?;
        Some(Self { access, row: row_type(c, ty), dims, in_bounds: op.in_bounds_flags(c), masks })
    }

    /// The address of the first lane of a row, and its mask unless every lane takes part.
    fn locate(&self, c: &mut Converter<'_>, position: &[i64]) -> (Value, Option<Value>) {
        let mut subscripts = self.access.subscripts.clone();
        let mut masks: Values = self.masks.iter().map(|mask| mask.row(position)).collect();
        for (along, (&dim, &is_in_bounds)) in self.dims.iter().zip(&self.in_bounds).enumerate() {
            let (Some(dim), index) = (dim, position.get(along)) else { continue };
            subscripts[dim] = subscripts[dim].plus(c, Extent::Static(index.copied().unwrap_or(0)));
            if is_in_bounds {
                continue;
            }
            let size = self.access.memref.size(c, dim);
            masks.push(if index.is_some() {
                all_if_before(c, self.row, subscripts[dim], size)
            } else {
                let remaining = subscripts[dim].times(c, Extent::Static(-1)).plus(c, size);
                lanes_before(c, self.row, remaining)
            });
        }
        let mask = intersect(c, masks).filter(|&mask| !c.is_all_ones(mask));
        (self.access.address(c, &subscripts), mask)
    }

    /// How many elements apart the lanes of a row are.
    fn lane_stride(&self, c: &mut Converter<'_>) -> Extent {
        match self.dims.last() {
            _ if self.row.dim_size(0) == Some(1) && !self.row.is_scalable() => Extent::Static(1),
            Some(&Some(dim)) => self.access.memref.stride(c, dim),
            _ => Extent::Static(0),
        }
    }

    /// The address of a row whose lanes are neighbours, or else those of its lanes, and a mask that is surely there.
    fn spread(&self, c: &mut Converter<'_>, start: Value, mask: Option<Value>) -> (Value, Value) {
        let (stride, mask) =
            (self.lane_stride(c), mask.unwrap_or_else(|| splat(c, self.row.with_element(Type::I1), 1)));
        if stride == Extent::Static(1) {
            return (start, mask);
        }
        let (numbers, stride) = (lane_numbers(c, self.row), stride.value(c));
        let strides = repeat(c, stride, numbers.ty(c));
        let offsets = apply(c, llvm::MulOp::def(), &[numbers, strides]);
        (self.access.addresses(c, start, offsets), mask)
    }
}

/// The access of a transfer that moves just one element of a memref of vectors.
fn whole_element(op: impl Transfer, c: &mut Converter<'_>) -> Option<(Access, Value)> {
    let base =
        Some(op.transfer_base(c)).filter(|base| base.ty(c).element_type() == Some(op.vector_type(c)))?;
    let access = Access::new(c, op.into(), base, &op.transfer_indices(c))?;
    let address = access.address(c, &access.subscripts);
    Some((access, address))
}

pub fn read(op: TransferReadOp, c: &mut Converter<'_>, mask: Option<Value>) -> Option<Values> {
    if let Some((access, address)) = whole_element(op, c) {
        return Some(smallvec![access.load(c, access.memref.element, address)]);
    }
    let (slice, ty, padding) = (Slice::new(op, c, mask)?, op.vector_type(c), c.value(op.padding(c)));
    let (access, padding) = (&slice.access, repeat(c, padding, slice.row));
    let rows =
        Rows::build(c, sizes_of(ty), |c, position| match (slice.locate(c, position), slice.lane_stride(c)) {
            ((start, None), Extent::Static(1)) => access.load(c, slice.row, start),
            ((start, None), Extent::Static(0)) => {
                let scalar = access.load(c, access.memref.element, start);
                repeat(c, scalar, slice.row)
            }
            ((start, mask), _) => {
                let (address, mask) = slice.spread(c, start, mask);
                access.load_where(c, mask, address, padding)
            }
        });
    Some(smallvec![rows.pack(c, ty)])
}

pub fn write(op: TransferWriteOp, c: &mut Converter<'_>, mask: Option<Value>) -> Option<Values> {
    if let Some((access, address)) = whole_element(op, c) {
        let value = c.value(op.value_to_store(c));
        access.store(c, value, address);
        return Some(smallvec![]);
    }
    let (slice, rows) = (Slice::new(op, c, mask)?, Rows::of(c, op.value_to_store(c)));
    for position in positions(outer(&rows.sizes)) {
        let (start, mask) = slice.locate(c, &position);
        if mask.is_none() && slice.lane_stride(c) == Extent::Static(1) {
            slice.access.store(c, rows.row(&position), start);
        } else {
            let (address, mask) = slice.spread(c, start, mask);
            slice.access.store_where(c, mask, rows.row(&position), address);
        }
    }
    Some(smallvec![])
}
