//! Loads and stores of rows.

use terrace_api::prelude::*;
use terrace_conversion::Converter;
use terrace_llvm::{self as llvm, GEPNoWrapFlags};
use terrace_vector::{self as vector, sizes_of};

use super::masks::intersect;
use super::rows::{Rows, outer, positions, row_type};
use crate::build::{emit, emit_with};
use crate::{Extent, Layout, MemRef};

/// The place in a memref at which a vector starts, and what its op says of the access.
pub struct Access {
    pub memref: MemRef,
    pub subscripts: SmallVec<[Extent; 4]>,
    alignment: i64,
    nontemporal: Option<Attr>,
}

impl Access {
    pub fn new(c: &mut Converter<'_>, op: Op, base: Value, subscripts: &[Value]) -> Option<Self> {
        let memref = MemRef::of(c, base)?;
        let bytes = memref.element.bit_width().map_or(1, |width| i64::from(width.div_ceil(8)));
        // Rows after the first need not be as aligned as the op promises.
        let is_one_row =
            op.iter_operands(c).chain(op.iter_results(c)).all(|value| sizes_of(value.ty(c)).len() <= 1);
        let stated =
            op.attr(c, "alignment").and_then(Attr::as_i64).filter(|&stated| is_one_row || stated < bytes);
        Some(Self {
            memref,
            subscripts: Extent::list(c, subscripts),
            alignment: stated.unwrap_or(1 << bytes.trailing_zeros()).min(1 << 30),
            nontemporal: (op.attr(c, "nontemporal") == Some(Attr::bool(true))).then_some(Attr::UNIT),
        })
    }

    /// [`Access::new`] for an op whose rows of `vector` lie along the last dimension, which must have no gaps.
    fn along_rows(
        c: &mut Converter<'_>,
        op: Op,
        base: Value,
        subscripts: &[Value],
        vector: Type,
    ) -> Option<Self> {
        let (ty, sizes) = (base.ty(c), sizes_of(vector));
        let fits = ty.has_unit_last_stride()
            || sizes.last().is_none_or(|&lanes| lanes == 1 && !vector.is_scalable());
        (fits && sizes.len() <= subscripts.len().max(1)).then(|| Self::new(c, op, base, subscripts))?
    }

    /// The address of the element at `subscripts`, which a mask may keep from being touched.
    pub fn address(&self, c: &mut Converter<'_>, subscripts: &[Extent]) -> Value {
        let subscripts: Values = subscripts.iter().map(|subscript| subscript.value(c)).collect();
        self.memref.address_with(c, &subscripts, GEPNoWrapFlags::NONE)
    }

    fn row_address(&self, c: &mut Converter<'_>, position: &[i64]) -> Value {
        let mut subscripts = self.subscripts.clone();
        for (subscript, &index) in subscripts.iter_mut().rev().skip(1).zip(position.iter().rev()) {
            *subscript = subscript.plus(c, Extent::Static(index));
        }
        self.address(c, &subscripts)
    }

    /// The addresses that are `offsets` elements past `start`.
    pub fn addresses(&self, c: &mut Converter<'_>, start: Value, offsets: Value) -> Value {
        let ty = offsets.ty(c).with_element(start.ty(c));
        llvm::GEPOp::with_indices(c, ty, self.memref.element, start, &[offsets.into()], GEPNoWrapFlags::NONE)
            .result(c)
    }

    pub fn load(&self, c: &mut Converter<'_>, ty: Type, address: Value) -> Value {
        let hints = [
            (llvm::LoadOp::ALIGNMENT, Some(Attr::i64(self.alignment))),
            (llvm::LoadOp::NONTEMPORAL, self.nontemporal),
        ];
        emit_with(c, llvm::LoadOp::def(), &[address], ty, &hints)
    }

    pub fn store(&self, c: &mut Converter<'_>, value: Value, address: Value) {
        let store = llvm::StoreOp::build(c, value, address);
        c.set_attr_of(store, llvm::StoreOp::ALIGNMENT, Attr::i64(self.alignment));
        c.set_attr_of(store, llvm::StoreOp::NONTEMPORAL, self.nontemporal);
    }

    /// Loads from one address, or gathers from a row of them.
    pub fn load_where(&self, c: &mut Converter<'_>, mask: Value, address: Value, otherwise: Value) -> Value {
        let (ty, alignment) = (otherwise.ty(c), self.alignment as i32);
        match address.ty(c).is_vector() {
            true => llvm::MaskedGatherOp::build(c, ty, address, mask, Some(otherwise), alignment).result(c),
            false => llvm::MaskedLoadOp::build(c, ty, address, mask, Some(otherwise), alignment).result(c),
        }
    }

    /// Stores to one address, or scatters to a row of them.
    pub fn store_where(&self, c: &mut Converter<'_>, mask: Value, value: Value, address: Value) {
        if address.ty(c).is_vector() {
            llvm::MaskedScatterOp::build(c, value, address, mask, self.alignment as i32);
        } else {
            llvm::MaskedStoreOp::build(c, value, address, mask, self.alignment as i32);
        }
    }
}

pub fn load(op: vector::LoadOp, c: &mut Converter<'_>) -> Option<Values> {
    let (base, subscripts, ty) = (op.base(c), op.indices(c), op.result(c).ty(c));
    if base.ty(c).element_type() == Some(ty) {
        let access = Access::new(c, *op, base, &subscripts)?;
        let address = access.row_address(c, &[]);
        return Some(smallvec![access.load(c, access.memref.element, address)]);
    }
    let (access, row) = (Access::along_rows(c, *op, base, &subscripts, ty)?, row_type(c, ty));
    let rows = Rows::build(c, sizes_of(ty), |c, position| {
        let address = access.row_address(c, position);
        access.load(c, row, address)
    });
    Some(smallvec![rows.pack(c, ty)])
}

pub fn store(op: vector::StoreOp, c: &mut Converter<'_>) -> Option<Values> {
    let (base, subscripts, value) = (op.base(c), op.indices(c), op.value_to_store(c));
    if base.ty(c).element_type() == Some(value.ty(c)) {
        let (access, value) = (Access::new(c, *op, base, &subscripts)?, c.value(value));
        let address = access.row_address(c, &[]);
        access.store(c, value, address);
        return Some(smallvec![]);
    }
    let (access, rows) = (Access::along_rows(c, *op, base, &subscripts, value.ty(c))?, Rows::of(c, value));
    for position in positions(outer(&rows.sizes)) {
        let address = access.row_address(c, &position);
        access.store(c, rows.row(&position), address);
    }
    Some(smallvec![])
}

pub fn masked_load(op: vector::MaskedLoadOp, c: &mut Converter<'_>) -> Option<Values> {
    let ty = op.result(c).ty(c);
    let access = Access::along_rows(c, *op, op.base(c), &op.indices(c), ty)?;
    let [mask, passed] = [op.mask(c), op.pass_thru(c)].map(|value| Rows::of(c, value));
    let rows = Rows::build(c, sizes_of(ty), |c, position| {
        let address = access.row_address(c, position);
        access.load_where(c, mask.row(position), address, passed.row(position))
    });
    Some(smallvec![rows.pack(c, ty)])
}

pub fn masked_store(op: vector::MaskedStoreOp, c: &mut Converter<'_>) -> Option<Values> {
    let access = Access::along_rows(c, *op, op.base(c), &op.indices(c), op.value_to_store(c).ty(c))?;
    let [mask, rows] = [op.mask(c), op.value_to_store(c)].map(|value| Rows::of(c, value));
    for position in positions(outer(&rows.sizes)) {
        let address = access.row_address(c, &position);
        access.store_where(c, mask.row(&position), rows.row(&position), address);
    }
    Some(smallvec![])
}

/// The access, and its first address, of an op that counts elements from there.
fn linear(c: &mut Converter<'_>, op: Op, base: Value, subscripts: &[Value]) -> Option<(Access, Value)> {
    let access = base.ty(c).has_unit_last_stride().then(|| Access::new(c, op, base, subscripts))??;
    let start = access.row_address(c, &[]);
    Some((access, start))
}

pub fn expand_load(op: vector::ExpandLoadOp, c: &mut Converter<'_>) -> Option<Values> {
    let ty = Some(c.result_types(op)[0]).filter(|ty| ty.is_vector())?;
    let ((_, start), mask, passed) =
        (linear(c, *op, op.base(c), &op.indices(c))?, op.mask(c), c.value(op.pass_thru(c)));
    Some(smallvec![emit(c, llvm::MaskedExpandLoadOp::def(), &[start, mask, passed], ty)])
}

pub fn compress_store(op: vector::CompressStoreOp, c: &mut Converter<'_>) -> Option<Values> {
    let value = Some(c.value(op.value_to_store(c))).filter(|value| value.ty(c).is_vector())?;
    let ((_, start), mask) = (linear(c, *op, op.base(c), &op.indices(c))?, op.mask(c));
    llvm::MaskedCompressStoreOp::build(c, value, start, mask);
    Some(smallvec![])
}

pub fn gather(op: vector::GatherOp, c: &mut Converter<'_>, outer_mask: Option<Value>) -> Option<Values> {
    let (ty, (access, start)) = (op.result(c).ty(c), linear(c, *op, op.base(c), &op.offsets(c))?);
    let [offsets, mask, passed] =
        [op.indices(c), op.mask(c), op.pass_thru(c)].map(|value| Rows::of(c, value));
    let outer_mask = outer_mask.map(|mask| Rows::of(c, mask));
    let rows = Rows::build(c, sizes_of(ty), |c, position| {
        let (own, addresses) = (mask.row(position), access.addresses(c, start, offsets.row(position)));
        let both = intersect(c, outer_mask.iter().map(|mask| mask.row(position)).chain([own])).unwrap_or(own);
        access.load_where(c, both, addresses, passed.row(position))
    });
    Some(smallvec![rows.pack(c, ty)])
}

pub fn scatter(op: vector::ScatterOp, c: &mut Converter<'_>) -> Option<Values> {
    let (access, start) = linear(c, *op, op.base(c), &op.offsets(c))?;
    let [offsets, mask, values] =
        [op.indices(c), op.mask(c), op.value_to_store(c)].map(|value| Rows::of(c, value).rows);
    for ((offsets, mask), value) in offsets.into_iter().zip(mask).zip(values) {
        let addresses = access.addresses(c, start, offsets);
        access.store_where(c, mask, value, addresses);
    }
    Some(smallvec![])
}

pub fn type_cast(op: vector::TypeCastOp, c: &mut Converter<'_>) -> Option<Values> {
    let ty = op.result(c).ty(c);
    let (layout, pointers) = (Layout::of_static_type(ty)?, MemRef::of(c, op.memref(c))?.pointers(c));
    Some(smallvec![layout.pack(c, ty, pointers)])
}
