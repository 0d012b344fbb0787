//! Memrefs and their layouts.

use smallvec::{SmallVec, smallvec};
use terrace_maps::{AffineExpr, AffineExprKind, AffineMap, AffineOp};

use crate::{Attr, AttrKind, DYNAMIC, MemRefLayout, Type, TypeKind, dynamic_add, dynamic_mul};

/// For each dimension, the distance in elements between neighbours, or [`DYNAMIC`].
pub type Strides = SmallVec<[i64; 6]>;

/// The strides of the identity layout. Those outside a dynamic or empty dimension are dynamic.
pub fn row_major_strides(shape: &[i64]) -> Strides {
    let mut strides: Strides = smallvec![0; shape.len()];
    let mut running = 1;
    for (stride, &size) in strides.iter_mut().zip(shape).rev() {
        *stride = running;
        running = if size > 0 { dynamic_mul(running, size) } else { DYNAMIC };
    }
    strides
}

pub(super) fn is_identity_layout(layout: Attr, rank: usize) -> bool {
    layout.as_affine_map().is_some_and(|map| map.dims() as usize == rank && map.is_identity())
}

/// The value of an expression with no dimensions ([`DYNAMIC`] unless constant), or `None` if it has some.
fn symbolic_value(expr: AffineExpr) -> Option<i64> {
    match expr.kind() {
        AffineExprKind::Constant(value) => Some(value),
        AffineExprKind::Symbol(_) => Some(DYNAMIC),
        AffineExprKind::Dim(_) => None,
        AffineExprKind::Binary(_, left, right) => {
            symbolic_value(left).and(symbolic_value(right)).map(|_| DYNAMIC)
        }
    }
}

/// Adds `expr * factor` to the strides and offset. `None` if it is not linear in the dimensions.
fn add_terms(expr: AffineExpr, factor: i64, strides: &mut [i64], offset: &mut i64) -> Option<()> {
    let (sum, term) = match expr.kind() {
        AffineExprKind::Constant(value) => (offset, dynamic_mul(value, factor)),
        AffineExprKind::Symbol(_) => (offset, dynamic_mul(DYNAMIC, factor)),
        AffineExprKind::Dim(dim) => (strides.get_mut(dim as usize)?, factor),
        AffineExprKind::Binary(AffineOp::Add, left, right) => {
            add_terms(left, factor, strides, offset)?;
            return add_terms(right, factor, strides, offset);
        }
        AffineExprKind::Binary(AffineOp::Mul, left, right) => {
            let (scaled, scale) = match symbolic_value(right) {
                Some(scale) => (left, scale),
                None => (right, symbolic_value(left)?),
            };
            return add_terms(scaled, dynamic_mul(factor, scale), strides, offset);
        }
        AffineExprKind::Binary(..) => return None,
    };
    *sum = dynamic_add(*sum, term);
    Some(())
}

fn strides_of_map(map: AffineMap, shape: &[i64]) -> Option<(Strides, i64)> {
    if map.is_identity() {
        return Some((row_major_strides(shape), 0));
    }
    let &[address] = map.results() else { return None };
    let (mut strides, mut offset): (Strides, _) = (smallvec![0; shape.len()], 0);
    add_terms(address.simplify(), 1, &mut strides, &mut offset)?;
    Some((strides, offset))
}

/// `offset + d0 * strides[0] + ..`, with a new symbol for each dynamic number.
fn map_of_strides(offset: i64, strides: &[i64]) -> AffineMap {
    let mut symbols = 0;
    let mut number = |value: i64| {
        if value != DYNAMIC {
            return AffineExpr::constant(value);
        }
        symbols += 1;
        AffineExpr::symbol(symbols - 1)
    };
    let start = number(offset);
    let address =
        (0..).zip(strides).fold(start, |sum, (dim, &stride)| sum + AffineExpr::dim(dim) * number(stride));
    AffineMap::new(strides.len() as u32, symbols, &[address])
}

impl Attr {
    /// Whether this attribute can be the layout of a memref.
    pub fn is_memref_layout(self) -> bool {
        matches!(self.kind(), AttrKind::AffineMap(_) | AttrKind::Strided { .. })
            || self.interface::<dyn MemRefLayout>().is_some()
    }

    /// A memref layout as a map from subscripts to a position.
    pub fn layout_map(self) -> Option<AffineMap> {
        match *self.kind() {
            AttrKind::AffineMap(map) => Some(map),
            AttrKind::Strided { offset, strides } => Some(map_of_strides(offset, strides)),
            _ => Some(self.interface::<dyn MemRefLayout>()?.affine_map(self)),
        }
    }
}

impl Type {
    /// A ranked memref with the identity layout, in the default memory space.
    pub fn memref(shape: &[i64], element: Type) -> Type {
        Type::memref_with(shape, element, None, None)
    }

    /// A ranked memref.
    pub fn memref_with(shape: &[i64], element: Type, layout: Option<Attr>, space: Option<Attr>) -> Type {
        Type::new(TypeKind::MemRef { shape, element, layout, space })
    }

    /// `memref<*x element, space>`.
    pub fn unranked_memref(element: Type, space: Option<Attr>) -> Type {
        Type::new(TypeKind::UnrankedMemRef { element, space })
    }

    /// Whether this is a memref, ranked or not.
    #[inline]
    pub fn is_memref(self) -> bool {
        matches!(self.kind(), TypeKind::MemRef { .. } | TypeKind::UnrankedMemRef { .. })
    }

    /// Whether this is a memref of known rank.
    #[inline]
    pub fn is_ranked_memref(self) -> bool {
        matches!(self.kind(), TypeKind::MemRef { .. })
    }

    /// The layout of a ranked memref, unless it is the identity.
    #[inline]
    pub fn layout(self) -> Option<Attr> {
        match *self.kind() {
            TypeKind::MemRef { layout, .. } => layout,
            _ => None,
        }
    }

    /// Whether this is a ranked memref with the identity layout.
    #[inline]
    pub fn has_identity_layout(self) -> bool {
        matches!(self.kind(), TypeKind::MemRef { layout: None, .. })
    }

    /// The layout of a ranked memref as a map from subscripts to a position.
    pub fn layout_map(self) -> Option<AffineMap> {
        let TypeKind::MemRef { shape, layout, .. } = *self.kind() else { return None };
        layout.map_or_else(|| Some(AffineMap::identity(shape.len() as u32)), Attr::layout_map)
    }

    /// The memory space of a memref, unless it is the default one.
    #[inline]
    pub fn memory_space(self) -> Option<Attr> {
        match *self.kind() {
            TypeKind::MemRef { space, .. } | TypeKind::UnrankedMemRef { space, .. } => space,
            _ => None,
        }
    }

    /// This ranked memref with another layout. Any other type stays as it is.
    pub fn with_layout(self, layout: Option<Attr>) -> Type {
        match *self.kind() {
            TypeKind::MemRef { shape, element, space, .. } => {
                Type::memref_with(shape, element, layout, space)
            }
            _ => self,
        }
    }

    /// This memref in another memory space. Any other type stays as it is.
    pub fn with_memory_space(self, space: Option<Attr>) -> Type {
        match *self.kind() {
            TypeKind::MemRef { shape, element, layout, .. } => {
                Type::memref_with(shape, element, layout, space)
            }
            TypeKind::UnrankedMemRef { element, .. } => Type::unranked_memref(element, space),
            _ => self,
        }
    }

    /// The strides and offset of a ranked memref, in elements, if its layout can be put that way.
    pub fn strides_and_offset(self) -> Option<(Strides, i64)> {
        let TypeKind::MemRef { shape, layout, .. } = *self.kind() else { return None };
        let Some(layout) = layout else { return Some((row_major_strides(shape), 0)) };
        match *layout.kind() {
            AttrKind::Strided { offset, strides } => Some((strides.into(), offset)),
            _ => strides_of_map(layout.layout_map()?, shape),
        }
    }

    /// Whether this is a ranked memref whose layout has strides.
    pub fn is_strided(self) -> bool {
        self.has_identity_layout() || self.strides_and_offset().is_some()
    }

    /// Whether this is a strided memref whose last stride, if it has one, is 1.
    pub fn has_unit_last_stride(self) -> bool {
        self.strides_and_offset().is_some_and(|(strides, _)| strides.last().is_none_or(|&last| last == 1))
    }

    /// How many of a memref's last dimensions are known to cover one unbroken run of memory.
    pub fn contiguous_trailing_dims(self) -> usize {
        let TypeKind::MemRef { shape, layout, .. } = *self.kind() else { return 0 };
        if layout.is_none() {
            return shape.len();
        }
        let Some((strides, _)) = self.strides_and_offset() else { return 0 };
        let mut run = 1;
        let continues_run = |&(&size, &stride): &(&i64, &i64)| {
            let continues = run != DYNAMIC && (size == 1 || stride == run);
            run = dynamic_mul(run, size);
            continues
        };
        shape.iter().zip(&strides).rev().take_while(continues_run).count()
    }

    /// Whether this is a ranked memref known to cover one unbroken run of memory in row-major order.
    pub fn is_contiguous(self) -> bool {
        self.is_ranked_memref() && self.rank() == Some(self.contiguous_trailing_dims())
    }

    /// This memref with its layout in a form in which equal strided layouts compare equal: none if
    /// it is known to be the identity, and otherwise a simplified map. Other types stay as they are.
    pub fn with_canonical_strided_layout(self) -> Type {
        let TypeKind::MemRef { shape, layout: Some(layout), .. } = *self.kind() else { return self };
        let Some(map) = layout.layout_map().filter(|map| map.results().len() == 1) else { return self };
        let is_identity = self.strides_and_offset().is_some_and(|(strides, offset)| {
            offset == 0 && !strides.contains(&DYNAMIC) && strides == row_major_strides(shape)
        });
        self.with_layout((!is_identity).then(|| Attr::affine_map(map.simplify())))
    }
}
