//! The encoding that is spelled as a map from dimensions to levels.

mod inverse;
mod map;
mod packing;
mod syntax;
mod verify;

pub use inverse::infer as infer_inverse;
use packing::{PackedLevel, SliceBound};
use terrace_api::prelude::*;

use crate::{ConvertOp, DimSlice, SparseEncoding, SparseFormat};

attributes! { dialect "sparse_tensor";
    /// Makes a tensor sparse, by mapping its dimensions to levels that each have a format.
    EncodingAttr = "encoding" {
        parameters(
            levels: ArrayOf<PackedLevel>, map: optional AffineMapAttr, levelToDim: optional AffineMapAttr,
            positionWidth: UI32Attr, coordinateWidth: UI32Attr,
            explicitValue: optional AnyAttr, implicitValue: optional AnyAttr, slices: ArrayOf<DimSliceAttr>
        )
        syntax(syntax::parse, syntax::print) verify(verify::encoding) alias("sparse")
        implements(TensorEncoding, SparseEncoding)
    }
    /// The part of a stored dimension that a tensor shows.
    DimSliceAttr = "slice" {
        parameters(offset: SliceBound, size: SliceBound, stride: SliceBound)
        format("(" offset "," size "," stride ")") verify(verify::slice)
    }
}

impl EncodingAttr {
    /// The encoding that describes `format`.
    pub fn from_format(format: &SparseFormat) -> Self {
        Self::with_map(format, Some(format.dim_to_level))
    }

    /// Without a `map`, it is the encoding of a storage specifier. That prints as if the map were the identity,
    /// but under an alias of its own.
    pub(crate) fn with_map(format: &SparseFormat, map: Option<AffineMap>) -> Self {
        let slices =
            format.slices.iter().map(|slice| DimSliceAttr::new(slice.offset, slice.size, slice.stride));
        Self::new(
            &format.levels,
            map,
            format.level_to_dim,
            format.position_width,
            format.coordinate_width,
            format.explicit_value,
            format.implicit_value,
            &slices.collect::<Vec<_>>(),
        )
    }

    /// The encoding of a sparse tensor, in this spelling whichever it has.
    pub fn of(ty: Type) -> Option<Self> {
        Self::cast(ty.encoding()?).or_else(|| Some(Self::from_format(&SparseFormat::of(ty)?)))
    }

    /// The coordinates in the levels, given those in the dimensions.
    pub fn dim_to_level(self) -> AffineMap {
        self.map().unwrap_or_else(|| AffineMap::identity(self.levels().len() as u32))
    }

    /// The storage that it describes.
    pub fn format(self) -> SparseFormat {
        SparseFormat {
            levels: self.levels().collect(),
            dim_to_level: self.dim_to_level(),
            level_to_dim: self.level_to_dim(),
            position_width: self.position_width(),
            coordinate_width: self.coordinate_width(),
            explicit_value: self.explicit_value(),
            implicit_value: self.implicit_value(),
            slices: self.slices().map(DimSliceAttr::slice).collect(),
        }
    }
}

impl DimSliceAttr {
    /// Its three numbers.
    pub fn slice(self) -> DimSlice {
        DimSlice { offset: self.offset(), size: self.size(), stride: self.stride() }
    }
}

impl SparseEncoding for EncodingAttrDef {
    fn format(&self, encoding: Attr, _: usize) -> SparseFormat {
        EncodingAttr::read(encoding).format()
    }

    fn build_conversion(&self, b: &mut Builder<'_>, ty: Type, source: Value) -> Option<Op> {
        Some(*ConvertOp::build(b, ty, source))
    }
}
