//! The buffer that a layout map spreads the elements of a memref over.

use terrace_api::prelude::*;

/// A memref type with a layout, seen as one without.
#[derive(Clone, Copy)]
pub struct Physical {
    /// The type, which has a dimension for each result of the layout.
    pub ty: Type,
    /// The subscripts in `ty`, given those in the old type.
    pub layout: AffineMap,
    /// The sizes of `ty`, given those of the old type.
    pub sizes: AffineMap,
}

impl Physical {
    /// There is none if the layout has symbols, or may give a subscript below zero.
    pub fn of(memref: Type) -> Option<Self> {
        let (shape, layout) = (memref.shape()?, memref.layout_map().filter(|map| map.symbols() == 0)?);
        let bounds = shape
            .iter()
            .map(|&size| Bounds { lower: Some(0), upper: (size >= 0).then(|| (size - 1).max(0)) });
        let bounds: SmallVec<[Bounds; 4]> = bounds.collect();
        let size = |&subscript: &AffineExpr| match subscript.bounds(layout.dims(), &bounds) {
            _ if subscript.as_dim().is_some_and(|dim| shape[dim as usize] == 0) => {
                Some(AffineExpr::constant(0))
            }
            Bounds { lower: Some(0..), upper: Some(last) } => {
                Some(AffineExpr::constant(last.checked_add(1)?))
            }
            _ => Some((largest(subscript, shape)? + AffineExpr::constant(1)).simplify()),
        };
        let sizes: AffineExprs = layout.results().iter().map(size).collect::<Option<_>>()?;
        let new_shape: SmallVec<[i64; 6]> =
            sizes.iter().map(|size| size.as_constant().map_or(DYNAMIC, |size| size.max(0))).collect();
        let ty = Type::memref_with(&new_shape, memref.element_type()?, None, memref.memory_space());
        Some(Self { ty, layout, sizes: AffineMap::new(layout.dims(), 0, &sizes) })
    }

    /// The dimension of the new type that is the old one `dim`, whole.
    pub fn position_of(self, dim: usize) -> Option<usize> {
        self.layout.result_position(AffineExpr::dim(dim as u32))
    }
}

/// What `subscript` does not exceed, in terms of the sizes, if none of its parts can be below zero.
fn largest(subscript: AffineExpr, shape: &[i64]) -> Option<AffineExpr> {
    match subscript.kind() {
        AffineExprKind::Constant(0..) => Some(subscript),
        AffineExprKind::Dim(dim) => Some(match shape[dim as usize] {
            DYNAMIC => subscript + AffineExpr::constant(-1),
            size => AffineExpr::constant(size - 1),
        }),
        AffineExprKind::Binary(AffineOp::Add, lhs, rhs) => Some(largest(lhs, shape)? + largest(rhs, shape)?),
        AffineExprKind::Binary(op, lhs, rhs) => match (op, rhs.as_constant().filter(|&factor| factor > 0)?) {
            (AffineOp::Mod, modulus) => Some(AffineExpr::constant(modulus - 1)),
            _ => Some(AffineExpr::binary(op, largest(lhs, shape)?, rhs)),
        },
        _ => None,
    }
}
