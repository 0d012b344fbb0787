//! What `vector.transfer_read` and `vector.transfer_write` share.

use terrace_api::prelude::*;

use crate::{Dim, Dims, MaskOp, TransferReadOp, TransferWriteOp, dims_of, sizes_of, vector_of};

/// An op that moves a vector to or from a slice of a memref or tensor.
pub trait Transfer: Copy + Into<Op> {
    /// The memref or tensor.
    const BASE_FIELD: Field;
    /// Where the slice starts.
    const INDICES_FIELD: Field;
    /// The vector that is read or written.
    const VECTOR_FIELD: Field;
    /// The optional mask.
    const MASK_FIELD: Field;
    /// The map from the dimensions of the base to those of the vector.
    const MAP_FIELD: Field;
    /// For each result of the map, whether the slice is known to lie within the base.
    const IN_BOUNDS_FIELD: Field;

    /// The memref or tensor.
    fn transfer_base(self, ir: &Ir) -> Value;

    /// The vector that is read or written.
    fn transfer_vector(self, ir: &Ir) -> Value;

    /// The map from the dimensions of the base to those of the vector.
    fn transfer_map(self, ir: &Ir) -> AffineMap;

    /// For each result of the map, whether the slice is known to lie within the base.
    fn in_bounds_flags(self, ir: &Ir) -> SmallVec<[bool; 6]>;

    /// Where the slice starts.
    fn transfer_indices(self, ir: &Ir) -> Values {
        self.into().values_of(ir, Self::INDICES_FIELD)
    }

    /// The op's own mask.
    fn transfer_mask(self, ir: &Ir) -> Option<Value> {
        self.into().value_of(ir, Self::MASK_FIELD)
    }

    /// The type of the vector.
    fn vector_type(self, ir: &Ir) -> Type {
        self.transfer_vector(ir).ty(ir)
    }

    /// Whether the slice may reach past the end of the base.
    fn may_be_out_of_bounds(self, ir: &Ir) -> bool {
        self.in_bounds_flags(ir).contains(&false)
    }
}

macro_rules! transfers {
    ($($op:ident of $vector:ident in $field:ident),*) => {$(
        impl Transfer for $op {
            const BASE_FIELD: Field = Self::BASE;
            const INDICES_FIELD: Field = Self::INDICES;
            const VECTOR_FIELD: Field = Self::$field;
            const MASK_FIELD: Field = Self::MASK;
            const MAP_FIELD: Field = Self::PERMUTATION_MAP;
            const IN_BOUNDS_FIELD: Field = Self::IN_BOUNDS;

            fn transfer_base(self, ir: &Ir) -> Value {
                self.base(ir)
            }

            fn transfer_vector(self, ir: &Ir) -> Value {
                self.$vector(ir)
            }

            fn transfer_map(self, ir: &Ir) -> AffineMap {
                self.permutation_map(ir)
            }

            fn in_bounds_flags(self, ir: &Ir) -> SmallVec<[bool; 6]> {
                self.in_bounds(ir).collect()
            }
        }
    )*};
}

transfers!(TransferReadOp of vector in VECTOR, TransferWriteOp of value_to_store in VALUE_TO_STORE);

/// The map of a transfer that names none: along the last dimensions of `base`, if it has enough.
pub fn default_transfer_map(base: Type, vector: Type) -> Option<AffineMap> {
    let (rank, sizes) = (base.rank()?, sizes_of(vector));
    let results = sizes.len().checked_sub(sizes_of(base.element_type()?).len())?;
    (results <= rank).then(|| AffineMap::minor_identity(rank as u32, results as u32))
}

/// The type of the mask of a transfer. It follows the dimensions of the base, and leaves out broadcasts.
pub fn transfer_mask_type(vector: Type, map: AffineMap) -> Type {
    let mut along: SmallVec<[(u32, Dim); 6]> = map
        .results()
        .iter()
        .zip(dims_of(vector))
        .filter_map(|(result, dim)| Some((result.as_dim()?, dim)))
        .collect();
    along.sort_by_key(|&(position, _)| position);
    let dims: Dims = along.into_iter().map(|(_, dim)| dim).collect();
    vector_of(if dims.is_empty() { &[Dim::UNIT] } else { &dims }, Type::I1)
}

/// Whether `op` has a mask of its own, or stands in a `vector.mask`.
pub(crate) fn is_masked(ir: &Ir, op: impl Transfer) -> bool {
    op.transfer_mask(ir).is_some() || MaskOp::around(ir, op).is_some()
}

/// Whether `op` moves every element of its vector: none is masked off, and none can be out of bounds.
pub(crate) fn moves_all(ir: &Ir, op: impl Transfer) -> bool {
    !is_masked(ir, op) && !op.may_be_out_of_bounds(ir)
}

/// Whether two transfers pair the same places with the same elements of one type of vector.
pub(crate) fn are_same_slice(ir: &Ir, first: impl Transfer, second: impl Transfer) -> bool {
    first.vector_type(ir) == second.vector_type(ir)
        && first.transfer_map(ir) == second.transfer_map(ir)
        && first.transfer_indices(ir) == second.transfer_indices(ir)
}

/// The extent of a transfer along each dimension of its base.
pub(crate) fn extents(ir: &Ir, op: impl Transfer) -> Dims {
    let map = op.transfer_map(ir);
    let mut extents: Dims = smallvec![Dim::UNIT; map.dims() as usize];
    for (result, dim) in map.results().iter().zip(dims_of(op.vector_type(ir))) {
        if let Some(along) = result.as_dim() {
            extents[along as usize] = dim;
        }
    }
    extents
}

/// Whether constant indices show that two transfers of one type of vector touch no place in common.
pub(crate) fn are_disjoint(ir: &Ir, first: impl Transfer, second: impl Transfer) -> bool {
    let ends_before = |(start, extent): (Value, Dim), (other, _): (Value, Dim)| {
        let end = ir.constant_i64(start).and_then(|start| start.checked_add(extent.size));
        !extent.is_scalable && end.is_some_and(|end| Some(end) <= ir.constant_i64(other))
    };
    let firsts = first.transfer_indices(ir).into_iter().zip(extents(ir, first));
    let seconds = second.transfer_indices(ir).into_iter().zip(extents(ir, second));
    first.vector_type(ir) == second.vector_type(ir)
        && firsts.zip(seconds).any(|(one, other)| ends_before(one, other) || ends_before(other, one))
}
