//! What `vector.transfer_read` and `vector.transfer_write` share.

use terrace_api::prelude::*;

use crate::{Dim, Dims, TransferReadOp, TransferWriteOp, dims_of, sizes_of, vector_of};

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
