//! The description of storage that every sparse encoding gives.

use std::ops::Range;

use terrace_api::prelude::*;

use super::{Level, LevelFormat};

/// An attribute that makes a tensor sparse. [`SparseFormat::of`] is the way to ask it.
pub trait SparseEncoding: Sync {
    /// How `encoding` stores a tensor of this rank, which it suits.
    fn format(&self, encoding: Attr, rank: usize) -> SparseFormat;

    /// Builds an op that stores `source` as a `ty`, where one of them has this encoding. It may not be valid.
    fn build_conversion(&self, _b: &mut Builder<'_>, _ty: Type, _source: Value) -> Option<Op> {
        None
    }
}

/// The part of a stored dimension that a tensor shows. `None` is known only at run time.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct DimSlice {
    /// The first stored coordinate.
    pub offset: Option<i64>,
    /// The number of coordinates.
    pub size: Option<i64>,
    /// The distance between them.
    pub stride: Option<i64>,
}

impl DimSlice {
    /// All of a dimension.
    pub const WHOLE: Self = Self { offset: Some(0), size: None, stride: Some(1) };
}

/// One of the arrays that say where the values of a sparse tensor lie.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum StorageArray {
    /// The positions of this level.
    Positions(usize),
    /// The coordinates of this level, and of the levels that are interleaved with it.
    Coordinates(usize),
}

/// How a sparse tensor is stored.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct SparseFormat {
    /// The levels, outermost first.
    pub levels: SmallVec<[Level; 8]>,
    /// The coordinates in the levels, given those in the dimensions.
    pub dim_to_level: AffineMap,
    /// The inverse, which only a map with symbols may lack.
    pub level_to_dim: Option<AffineMap>,
    /// The bits in a position, or 0 for `index`.
    pub position_width: u32,
    /// The bits in a coordinate, or 0 for `index`.
    pub coordinate_width: u32,
    /// The value of every stored entry, if they are all the same.
    pub explicit_value: Option<Attr>,
    /// The zero that the other entries have, if it is spelled out.
    pub implicit_value: Option<Attr>,
    /// One for each dimension if the tensor is a slice of another, or else none.
    pub slices: Vec<DimSlice>,
}

impl SparseFormat {
    /// These levels, each of which is the dimension of the same number, at the native widths.
    pub fn new(levels: impl IntoIterator<Item = Level>) -> Self {
        let levels: SmallVec<[Level; 8]> = levels.into_iter().collect();
        let identity = AffineMap::identity(levels.len() as u32);
        Self {
            levels,
            dim_to_level: identity,
            level_to_dim: Some(identity),
            position_width: 0,
            coordinate_width: 0,
            explicit_value: None,
            implicit_value: None,
            slices: Vec::new(),
        }
    }

    /// The storage of `ty`, if it is a sparse tensor.
    pub fn of(ty: Type) -> Option<Self> {
        let encoding = ty.encoding()?;
        Some(encoding.interface::<dyn SparseEncoding>()?.format(encoding, ty.rank()?))
    }

    /// Whether `ty` is a sparse tensor.
    pub fn describes(ty: Type) -> bool {
        ty.encoding().is_some_and(|encoding| encoding.interface::<dyn SparseEncoding>().is_some())
    }

    /// The type of a stored position.
    pub fn position_type(&self) -> Type {
        overhead_type(self.position_width)
    }

    /// The type of a stored coordinate.
    pub fn coordinate_type(&self) -> Type {
        overhead_type(self.coordinate_width)
    }

    /// The number of batch levels, which come first.
    pub fn batch_rank(&self) -> usize {
        self.levels.iter().take_while(|level| level.format == LevelFormat::Batch).count()
    }

    /// Whether it is one list of entries, each with all its coordinates and unlike the others.
    pub fn is_coo(&self) -> bool {
        self.levels.split_first().is_some_and(|(first, rest)| {
            first.format.has_positions()
                && rest.iter().all(|level| level.format == LevelFormat::Singleton)
                && rest.last().unwrap_or(first).is_unique
        })
    }

    /// Each run of several levels whose coordinates are interleaved in one array.
    pub fn interleaved_levels(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.levels.len()).filter(|&start| self.owns_coordinates(start)).filter_map(|start| {
            let more = self.levels[start + 1..].iter().take_while(|level| level.is_interleaved()).count();
            (more > 0).then_some(start..start + 1 + more)
        })
    }

    /// Whether an array of coordinates starts at `level`.
    fn owns_coordinates(&self, level: usize) -> bool {
        let stores = |level: usize| self.levels[level].format.has_coordinates();
        stores(level) && !(self.levels[level].is_interleaved() && level > 0 && stores(level - 1))
    }

    /// The arrays besides that of the values, in order.
    pub fn arrays(&self) -> impl Iterator<Item = StorageArray> {
        self.levels.iter().enumerate().flat_map(|(index, level)| {
            let positions = level.format.has_positions().then_some(StorageArray::Positions(index));
            positions
                .into_iter()
                .chain(self.owns_coordinates(index).then_some(StorageArray::Coordinates(index)))
        })
    }

    /// The size of each level, in a tensor of this shape. A block keeps its full size at the edge.
    pub fn level_shape(&self, shape: &[i64]) -> SmallVec<[i64; 8]> {
        let last: SmallVec<[Option<i64>; 8]> =
            shape.iter().map(|&size| (size >= 0).then(|| size - 1)).collect();
        let size = |level: &AffineExpr| match level.as_binary_with_constant(AffineOp::Mod) {
            Some((_, block)) => (block > 0).then_some(block),
            None if !level.is_pure_affine() || level.symbols_needed() > 0 => None,
            None => level.evaluate(last.len() as u32, &last).ok()?.checked_add(1).filter(|&size| size >= 0),
        };
        self.dim_to_level.results().iter().map(|level| size(level).unwrap_or(DYNAMIC)).collect()
    }
}

fn overhead_type(width: u32) -> Type {
    if width == 0 { Type::INDEX } else { Type::integer(width) }
}

/// The width of positions or coordinates that `value` gives under `key`.
pub fn overhead_width(key: &str, value: Attr) -> Result<u32> {
    match value.as_i64() {
        Some(width @ (0 | 8 | 16 | 32 | 64)) if value.as_bool().is_none() => Ok(width as u32),
        _ => bail!("'{key}' must be a width of 0, 8, 16, 32 or 64 bits, but is {value}"),
    }
}
