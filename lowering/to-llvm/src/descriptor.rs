//! The descriptor of a ranked memref: `{allocated, aligned, offset, [sizes], [strides]}`.

use terrace_api::prelude::*;
use terrace_conversion::Converter;
use terrace_llvm::{self as llvm, GEPNoWrapFlags};

use crate::build::{advance, aggregate, member};
use crate::{Extent, lowered_type};

pub(crate) const ALLOCATED: i64 = 0;
pub(crate) const ALIGNED: i64 = 1;
pub(crate) const OFFSET: i64 = 2;
pub(crate) const SIZES: i64 = 3;
const STRIDES: i64 = 4;

/// Where each scalar of the descriptor is, in the order in which a call passes them.
pub(crate) fn field_positions(memref: Type) -> impl Iterator<Item = SmallVec<[i64; 2]>> {
    let (scalars, rank) = memref.rank().map_or((2, 0), |rank| (3, rank as i64));
    let arrays =
        [SIZES, STRIDES].into_iter().flat_map(move |array| (0..rank).map(move |dim| smallvec![array, dim]));
    (0..scalars).map(|field| smallvec![field]).chain(arrays)
}

/// The descriptor for the ranked or unranked type `memref` that holds the scalars `fields`.
pub(crate) fn pack_fields(c: &mut Converter<'_>, memref: Type, fields: &[Value]) -> Value {
    let ty = c.ty(memref);
    let descriptor = aggregate(c, ty, field_positions(memref).zip(fields.iter().copied()));
    c.spare(descriptor)
}

/// Where the elements of a memref are, counted in elements from its aligned pointer.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The position of the first element.
    pub offset: Extent,
    /// The size of each dimension.
    pub sizes: SmallVec<[Extent; 4]>,
    /// The step of each dimension.
    pub strides: SmallVec<[Extent; 4]>,
}

impl Layout {
    /// The layout without gaps in which the last dimension varies fastest.
    pub fn row_major(c: &mut Converter<'_>, sizes: SmallVec<[Extent; 4]>) -> Self {
        let mut strides: SmallVec<[Extent; 4]> = smallvec![Extent::Static(1); sizes.len()];
        for dim in (1..sizes.len()).rev() {
            strides[dim - 1] = strides[dim].times(c, sizes[dim]);
        }
        Self { offset: Extent::Static(0), sizes, strides }
    }

    /// The [row-major](Layout::row_major) layout of `shape`, whose unknown sizes are `dynamic_sizes`.
    pub fn of_shape(c: &mut Converter<'_>, shape: &[i64], dynamic_sizes: &[Value]) -> Self {
        let sizes = Extent::list(c, &join_mixed(shape, dynamic_sizes));
        Self::row_major(c, sizes)
    }

    /// The layout that the type `memref` states, if it leaves nothing unknown.
    pub fn of_static_type(memref: Type) -> Option<Self> {
        let known = |&number: &i64| (number != DYNAMIC).then_some(Extent::Static(number));
        let (mut strides, offset) = memref.strides_and_offset()?;
        if memref.element_count() == Some(0) {
            // The strides outside a dimension of size 0 are left open, since no element depends on them.
            strides.iter_mut().filter(|stride| **stride == DYNAMIC).for_each(|stride| *stride = 0);
        }
        Some(Self {
            offset: known(&offset)?,
            sizes: memref.shape()?.iter().map(known).collect::<Option<_>>()?,
            strides: strides.iter().map(known).collect::<Option<_>>()?,
        })
    }

    /// How many elements there are.
    pub fn element_count(&self, c: &mut Converter<'_>) -> Extent {
        self.sizes.iter().rev().fold(Extent::Static(1), |count, &size| count.times(c, size))
    }

    /// The descriptor for the type `memref` that has this layout, and these allocated and aligned pointers.
    pub fn pack(&self, c: &mut Converter<'_>, memref: Type, pointers: [Value; 2]) -> Value {
        let extents = [&self.offset].into_iter().chain(&self.sizes).chain(&self.strides);
        let fields: Values = pointers.into_iter().chain(extents.map(|extent| extent.value(c))).collect();
        pack_fields(c, memref, &fields)
    }
}

/// Reads the descriptor of a ranked memref. What the type or the descriptor's construction shows costs no op.
#[derive(Clone, Debug)]
pub struct MemRef {
    /// The descriptor.
    pub descriptor: Value,
    /// What the type of an element becomes.
    pub element: Type,
    shape: &'static [i64],
    strides: Strides,
    offset: i64,
}

impl MemRef {
    /// What stands for `memref`, if it is a ranked memref that can be lowered.
    pub fn of(c: &mut Converter<'_>, memref: Value) -> Option<Self> {
        let ty = Some(memref.ty(c)).filter(|ty| ty.is_ranked_memref())?;
        lowered_type(c, ty)?;
        let ((strides, offset), shape) = (ty.strides_and_offset()?, ty.shape()?);
        Some(Self { descriptor: c.value(memref), element: c.ty(ty.element_type()?), shape, strides, offset })
    }

    /// The pointer to free, and the pointer from which the offset counts.
    pub fn pointers(&self, c: &mut Converter<'_>) -> [Value; 2] {
        [ALLOCATED, ALIGNED].map(|field| member(c, self.descriptor, &[field]))
    }

    /// The size of dimension `dim`.
    pub fn size(&self, c: &mut Converter<'_>, dim: usize) -> Extent {
        self.extent(c, self.shape[dim], &[SIZES, dim as i64])
    }

    /// The stride of dimension `dim`.
    pub fn stride(&self, c: &mut Converter<'_>, dim: usize) -> Extent {
        self.extent(c, self.strides[dim], &[STRIDES, dim as i64])
    }

    /// The offset, sizes and strides.
    pub fn layout(&self, c: &mut Converter<'_>) -> Layout {
        Layout {
            offset: self.extent(c, self.offset, &[OFFSET]),
            sizes: (0..self.shape.len()).map(|dim| self.size(c, dim)).collect(),
            strides: (0..self.shape.len()).map(|dim| self.stride(c, dim)).collect(),
        }
    }

    /// The address of the first element.
    pub fn start(&self, c: &mut Converter<'_>) -> Value {
        let aligned = member(c, self.descriptor, &[ALIGNED]);
        match self.extent(c, self.offset, &[OFFSET]) {
            Extent::Static(0) => aligned,
            offset => {
                let offset = offset.as_index(c);
                advance(c, self.element, aligned, &[offset])
            }
        }
    }

    /// The address of the element at `subscripts`, which must be in bounds.
    pub fn address(&self, c: &mut Converter<'_>, subscripts: &[Value]) -> Value {
        self.address_with(c, subscripts, GEPNoWrapFlags::INBOUNDS)
    }

    /// [`MemRef::address`], promising only what `flags` say.
    pub fn address_with(&self, c: &mut Converter<'_>, subscripts: &[Value], flags: GEPNoWrapFlags) -> Value {
        let aligned = member(c, self.descriptor, &[ALIGNED]);
        let mut position = self.extent(c, self.offset, &[OFFSET]);
        for (dim, &subscript) in subscripts.iter().enumerate() {
            let stride = self.stride(c, dim);
            let step = Extent::of(c, subscript).times(c, stride);
            position = position.plus(c, step);
        }
        if position == Extent::Static(0) {
            return aligned;
        }
        let (position, ty) = (position.as_index(c), aligned.ty(c));
        llvm::GEPOp::with_indices(c, ty, self.element, aligned, &[position], flags).result(c)
    }

    fn extent(&self, c: &mut Converter<'_>, stated: i64, position: &[i64]) -> Extent {
        if stated != DYNAMIC {
            return Extent::Static(stated);
        }
        let field = member(c, self.descriptor, position);
        Extent::of(c, field)
    }
}
