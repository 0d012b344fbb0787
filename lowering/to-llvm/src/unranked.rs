//! The descriptor of an unranked memref: `{rank, address of the ranked descriptor}`.

use terrace_api::prelude::*;
use terrace_conversion::Converter;
use terrace_llvm::{self as llvm, GEPIndex};

use crate::build::{advance, distance, load, member, record, spill};
use crate::descriptor::{ALIGNED, ALLOCATED, OFFSET, SIZES};
use crate::types::{descriptor, pointer_into};
use crate::{Extent, call_library, lowered_type};

/// Reads and writes the descriptor of an unranked memref.
#[derive(Clone, Copy, Debug)]
pub struct UnrankedMemRef {
    /// The number of dimensions.
    pub rank: Value,
    /// The address of the ranked descriptor.
    pub address: Value,
    /// The type of a pointer to an element.
    pointer: Type,
}

impl UnrankedMemRef {
    /// What stands for `memref`, if it can be lowered. The descriptor of a ranked one is put on the stack.
    pub fn of(c: &mut Converter<'_>, memref: Value) -> Option<Self> {
        let ty = memref.ty(c);
        lowered_type(c, ty)?;
        let descriptor = c.value(memref);
        let Some(rank) = ty.rank() else { return Self::unpack(c, ty, descriptor) };
        let pointer = pointer_into(ty)?;
        Some(Self { rank: Extent::Static(rank as i64).value(c), address: spill(c, descriptor), pointer })
    }

    /// The parts of a `descriptor` for the unranked type `memref`.
    pub fn unpack(c: &mut Converter<'_>, memref: Type, descriptor: Value) -> Option<Self> {
        let pointer = pointer_into(memref)?;
        Some(Self { rank: member(c, descriptor, &[0]), address: member(c, descriptor, &[1]), pointer })
    }

    /// Reserves the stack for a ranked descriptor of `rank` dimensions, whose pointers have type `pointer`.
    pub fn on_stack(c: &mut Converter<'_>, rank: Value, pointer: Type) -> Self {
        let words = Extent::Dynamic(rank).times(c, Extent::Static(2)).plus(c, Extent::Static(SIZES)).value(c);
        let address = llvm::AllocaOp::build(c, llvm::pointer_type(), words, Type::I64).result(c);
        Self { rank, address, pointer }
    }

    /// The descriptor.
    pub fn pack(self, c: &mut Converter<'_>) -> Value {
        let descriptor = record(c, &[self.rank, self.address]);
        c.spare(descriptor)
    }

    /// The pointer to free, and the pointer from which the offset counts.
    pub fn pointers(self, c: &mut Converter<'_>) -> [Value; 2] {
        [ALLOCATED, ALIGNED].map(|field| {
            let address = self.field(c, field, None);
            load(c, self.pointer, address)
        })
    }

    /// Writes both [pointers](UnrankedMemRef::pointers).
    pub fn set_pointers(self, c: &mut Converter<'_>, pointers: [Value; 2]) {
        for (field, pointer) in [ALLOCATED, ALIGNED].into_iter().zip(pointers) {
            let address = self.field(c, field, None);
            llvm::StoreOp::build(c, pointer, address);
        }
    }

    /// Where the offset is. The sizes and then the strides follow it.
    pub fn offset_address(self, c: &mut Converter<'_>) -> Value {
        self.field(c, OFFSET, None)
    }

    /// Where the size of dimension `dim` is.
    pub fn size_address(self, c: &mut Converter<'_>, dim: Extent) -> Value {
        let dim = dim.as_index(c);
        self.field(c, SIZES, Some(dim))
    }

    /// Where the stride of dimension `dim` is.
    pub fn stride_address(self, c: &mut Converter<'_>, dim: Extent) -> Value {
        let position = dim.plus(c, Extent::Dynamic(self.rank));
        self.size_address(c, position)
    }

    /// A copy whose ranked descriptor is on the heap, as a function returns it.
    pub(crate) fn moved_to_heap(self, c: &mut Converter<'_>) -> Self {
        let bytes = self.descriptor_bytes(c);
        let address = call_library(c, "malloc", &[bytes], Some(llvm::pointer_type())).result(c, 0);
        llvm::MemcpyOp::build(c, address, self.address, bytes, false);
        Self { address, ..self }
    }

    /// Undoes [`UnrankedMemRef::moved_to_heap`] in the caller.
    pub(crate) fn moved_to_stack(self, c: &mut Converter<'_>) -> Self {
        let (copy, bytes) = (Self::on_stack(c, self.rank, self.pointer), self.descriptor_bytes(c));
        llvm::MemcpyOp::build(c, copy.address, self.address, bytes, false);
        call_library(c, "free", &[self.address], None);
        copy
    }

    fn descriptor_bytes(self, c: &mut Converter<'_>) -> Value {
        let end = Extent::Dynamic(self.rank).times(c, Extent::Static(2)).as_index(c);
        let header = self.header(c);
        distance(c, header, &[0.into(), (SIZES as i32).into(), end])
    }

    /// The type of the ranked descriptor, with arrays of no stated length.
    fn header(self, c: &mut Converter<'_>) -> Type {
        descriptor(self.pointer, c.ty(Type::INDEX), Some(0))
    }

    fn field(self, c: &mut Converter<'_>, field: i64, position: Option<GEPIndex>) -> Value {
        let indices: SmallVec<[_; 3]> =
            [0.into(), (field as i32).into()].into_iter().chain(position).collect();
        let header = self.header(c);
        advance(c, header, self.address, &indices)
    }
}
