//! The fields that stand for a sparse tensor, and the maps between its dimensions and its levels.

use terrace_api::prelude::*;
use terrace_sparse_tensor::{SparseFormat, StorageArray};

use crate::flatten::{join, split};
use crate::{Emit, Levels};

/// Where one dimension of a slice lies in the tensor that is stored.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    /// The stored coordinate of its first element.
    pub offset: Value,
    /// The distance between its elements.
    pub stride: Value,
    /// The size of the stored dimension.
    pub stored_size: Value,
}

/// The fields of a sparse tensor.
#[derive(Clone, Debug)]
pub struct Storage {
    /// The type of the tensor.
    pub ty: Type,
    /// The format in that type.
    pub format: SparseFormat,
    /// The size of each dimension.
    pub sizes: Values,
    /// One for each dimension if the tensor is a slice, or else none.
    pub windows: Vec<Window>,
    /// Tensors of rank 1, each wholly in use: those of [`SparseFormat::arrays`], and then the values.
    ///
    /// A batch level is stored as a dense one is, with the batches end to end.
    pub arrays: Values,
}

/// What a level takes of its dimension.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Whole,
    /// Which block of this size a coordinate lies in.
    Block(i64),
    /// Where a coordinate lies in a block of this size.
    Within(i64),
}

/// The dimension of each level, and its part of that.
pub(crate) fn level_parts(format: &SparseFormat) -> impl Iterator<Item = (usize, Part)> + use<> {
    format.dim_to_level.results().iter().map(|&level| {
        let with =
            |op, part: fn(i64) -> Part| level.as_binary_with_constant(op).map(|(dim, n)| (dim, part(n)));
        let split = with(AffineOp::FloorDiv, Part::Block).or_else(|| with(AffineOp::Mod, Part::Within));
        let (dim, part) = split.unwrap_or((level, Part::Whole));
        (dim.as_dim().unwrap_or(0) as usize, part)
    })
}

/// The level coordinates of the entry at the coordinates `dims`.
pub(crate) fn to_levels(b: &mut Builder<'_>, format: &SparseFormat, dims: &[Value]) -> Values {
    let coordinate = |(dim, part): (usize, Part)| match part {
        Part::Whole => dims[dim],
        Part::Block(size) => b.div(dims[dim], size),
        Part::Within(size) => b.rem(dims[dim], size),
    };
    level_parts(format).map(coordinate).collect()
}

/// The inverse of [`to_levels`].
pub(crate) fn to_dims(b: &mut Builder<'_>, format: &SparseFormat, levels: &[Value]) -> Values {
    let mut dims = Values::from_slice(&levels[..format.dim_to_level.dims() as usize]);
    for ((dim, part), &coordinate) in level_parts(format).zip(levels) {
        dims[dim] = match part {
            Part::Whole | Part::Block(_) => coordinate,
            Part::Within(size) => b.mul_add(dims[dim], size, coordinate),
        };
    }
    dims
}

/// The type of each array, ending with the values.
fn array_types(format: &SparseFormat, element: Type) -> impl Iterator<Item = Type> {
    let overhead = |array| match array {
        StorageArray::Positions(_) => format.position_type(),
        StorageArray::Coordinates(_) => format.coordinate_type(),
    };
    format.arrays().map(overhead).chain([element]).map(|element| Type::tensor(&[DYNAMIC], element))
}

/// The types of the fields of `ty`, if it is a sparse tensor.
pub(crate) fn field_types(ty: Type) -> Option<Types> {
    let format = SparseFormat::of(ty)?;
    let arrays = array_types(&format, ty.element_or_self());
    Some(arrays.chain(std::iter::repeat_n(Type::INDEX, ty.rank()? + 3 * format.slices.len())).collect())
}

fn format_of(ty: Type) -> SparseFormat {
    SparseFormat::of(ty).expect("the type is that of a sparse tensor")
}

impl Storage {
    /// The fields of `tensor`.
    ///
    /// # Panics
    ///
    /// If `tensor` is not sparse.
    pub fn of(b: &mut Builder<'_>, tensor: Value) -> Self {
        let (ty, fields) = (tensor.ty(b), split(b, tensor));
        let (arrays, numbers) = fields.split_at(format_of(ty).arrays().count() + 1);
        let (sizes, windows) = numbers.split_at(ty.rank().unwrap_or(0));
        let mut storage = Self { arrays: arrays.into(), ..Self::unfilled(b, ty, sizes) };
        for ((window, slice), fields) in
            storage.windows.iter_mut().zip(&storage.format.slices).zip(windows.chunks(3))
        {
            window.offset = slice.offset.map_or(fields[0], |_| window.offset);
            window.stride = slice.stride.map_or(fields[1], |_| window.stride);
            window.stored_size = fields[2];
        }
        storage
    }

    /// The storage of a new tensor of the sparse type `ty`, which has no arrays yet.
    pub fn unfilled(b: &mut Builder<'_>, ty: Type, sizes: &[Value]) -> Self {
        let known = ty.shape().unwrap_or_default().iter();
        let sizes: Values = known
            .zip(sizes)
            .map(|(&known, &size)| if known == DYNAMIC { size } else { b.index(known) })
            .collect();
        let format = format_of(ty);
        let windows = format.slices.iter().zip(&sizes).map(|(slice, &size)| {
            let (offset, stride) = (b.index(slice.offset.unwrap_or(0)), b.index(slice.stride.unwrap_or(1)));
            Window { offset, stride, stored_size: b.mul_add(size, stride, offset) }
        });
        Self { ty, windows: windows.collect(), format, sizes, arrays: Values::new() }
    }

    /// The storage that lives in filled `buffers`, which have the identity layout and must not change again.
    pub fn from_buffers(b: &mut Builder<'_>, ty: Type, sizes: &[Value], buffers: &[Value]) -> Self {
        let arrays = buffers.iter().map(|&buffer| b.freeze(buffer)).collect();
        Self { arrays, ..Self::unfilled(b, ty, sizes) }
    }

    /// The sparse tensor that these fields make.
    pub fn tensor(&self, b: &mut Builder<'_>) -> Value {
        let windows =
            self.windows.iter().flat_map(|window| [window.offset, window.stride, window.stored_size]);
        let fields: Values = self.arrays.iter().chain(&self.sizes).copied().chain(windows).collect();
        join(b, self.ty, &fields)
    }

    /// The types of the arrays.
    pub(crate) fn array_types(&self) -> Types {
        array_types(&self.format, self.ty.element_or_self()).collect()
    }

    /// The size of each level that is stored. A block keeps its full size at the edge.
    pub fn level_sizes(&self, b: &mut Builder<'_>) -> Values {
        let size = |(dim, part): (usize, Part)| {
            let whole = self.windows.get(dim).map_or(self.sizes[dim], |window| window.stored_size);
            match part {
                Part::Whole => whole,
                Part::Block(size) => b.div_up(whole, size),
                Part::Within(size) => b.index(size),
            }
        };
        level_parts(&self.format).map(size).collect()
    }

    /// The stored level coordinates of the entry at the coordinates `dims`.
    pub fn locate(&self, b: &mut Builder<'_>, dims: &[Value]) -> Values {
        let mut stored = Values::from_slice(dims);
        for (coordinate, window) in stored.iter_mut().zip(&self.windows) {
            *coordinate = b.mul_add(*coordinate, window.stride, window.offset);
        }
        to_levels(b, &self.format, &stored)
    }

    /// The buffers of the arrays, to read.
    pub fn levels(&self, b: &mut Builder<'_>) -> Levels {
        let buffers: Values = self.arrays.iter().map(|&array| b.view(array)).collect();
        Levels::new(&self.format, self.level_sizes(b), &buffers)
    }
}
