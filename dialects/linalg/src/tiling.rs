//! How `linalg.pack` and `linalg.unpack` relate a plain tensor to a packed one.

use terrace_api::prelude::*;

use crate::{PackOp, Sizes, UnPackOp, looped_shape};

/// A tiled layout. A packed tensor has one outer dimension for each plain one, and then those of a tile.
#[derive(Clone)]
pub struct Tiling {
    /// The plain dimension of each outer one. Empty if they keep their order.
    pub outer_order: &'static [i64],
    /// The plain dimension of each dimension of a tile.
    pub tiled: &'static [i64],
    /// The size of each dimension of a tile.
    pub tiles: MixedValues,
}

macro_rules! relayout_ops {
    ($($view:ident),*) => {$(
        impl $view {
            /// Where the op stores the size of a tile.
            pub const TILES: MixedList = MixedList::new(Self::STATIC_INNER_TILES, Self::INNER_TILES);

            /// The layout of the packed tensor.
            pub fn tiling(self, ir: &Ir) -> Tiling {
                let tiles = Self::TILES.get(ir, self);
                Tiling { outer_order: self.outer_dims_perm(ir), tiled: self.inner_dims_pos(ir), tiles }
            }
        }
    )*};
}

relayout_ops!(PackOp, UnPackOp);

impl Tiling {
    /// The plain dimension that the outer dimension at `position` runs along.
    pub fn plain_dimension(&self, position: usize) -> usize {
        self.outer_order.get(position).map_or(position, |&dimension| dimension as usize)
    }

    /// The size of a tile along a plain dimension, if that is tiled.
    pub fn tile_along(&self, dimension: usize) -> Option<ValueOrAttr> {
        self.tiles.get(self.tiled.iter().position(|&tiled| tiled == dimension as i64)?).copied()
    }

    /// The position, the plain dimension and any tile size of each outer dimension, for a plain tensor of `rank`.
    pub fn outer_dimensions(&self, rank: usize) -> impl Iterator<Item = (usize, usize, Option<ValueOrAttr>)> {
        (0..rank).map(|position| {
            let dimension = self.plain_dimension(position);
            (position, dimension, self.tile_along(dimension))
        })
    }

    /// The packed shape for a `plain` one, which this layout must suit.
    pub fn packed_shape(&self, plain: &[i64]) -> Sizes {
        let outer = self.outer_dimensions(plain.len()).map(|(_, dimension, tile)| {
            match (plain[dimension], tile.map_or(1, static_or_dynamic)) {
                (size @ 0.., tile @ 1..) => size.cast_unsigned().div_ceil(tile.cast_unsigned()).cast_signed(),
                _ => DYNAMIC,
            }
        });
        outer.chain(self.tiles.iter().copied().map(static_or_dynamic)).collect()
    }

    /// Whether packing `plain` into `packed`, which this layout must suit, is known to leave a tile partly empty.
    pub fn needs_padding(&self, plain: Type, packed: Type) -> bool {
        let (plain, packed) = (looped_shape(plain), looped_shape(packed));
        self.outer_dimensions(plain.len()).any(|(position, dimension, tile)| {
            let divisor = match tile.map_or(1, static_or_dynamic) {
                DYNAMIC => packed[position],
                size => size,
            };
            plain[dimension] != DYNAMIC && divisor > 0 && plain[dimension] % divisor != 0
        })
    }

    /// Whether `other` is known to be the same layout.
    pub fn is_same(&self, ir: &Ir, other: &Self) -> bool {
        let mut positions = 0..self.outer_order.len().max(other.outer_order.len());
        self.tiled == other.tiled
            && positions.all(|position| self.plain_dimension(position) == other.plain_dimension(position))
            && self.tiles.iter().zip(&other.tiles).all(|(&mine, &theirs)| ir.is_same_integer(mine, theirs))
    }
}
