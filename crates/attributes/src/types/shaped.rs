//! Constructors and queries that vectors, tensors and memrefs share, and arithmetic on shapes.

use crate::{Attr, Type, TypeKind};

/// A size, stride or offset that is known only at run time, written `?`.
pub const DYNAMIC: i64 = i64::MIN;

/// The sum, or [`DYNAMIC`] if either side is or the sum overflows.
#[inline]
pub fn dynamic_add(left: i64, right: i64) -> i64 {
    if left == DYNAMIC || right == DYNAMIC { DYNAMIC } else { left.checked_add(right).unwrap_or(DYNAMIC) }
}

/// The product: 0 if either side is 0, else [`DYNAMIC`] if either side is or the product overflows.
#[inline]
pub fn dynamic_mul(left: i64, right: i64) -> i64 {
    // DYNAMIC times anything but 0 and 1 overflows, and those two give the right answers.
    left.checked_mul(right).unwrap_or(DYNAMIC)
}

/// How many elements a shape has. `None` if a size is dynamic or the count overflows.
pub fn element_count(shape: &[i64]) -> Option<i64> {
    if shape.iter().any(|&size| size < 0) {
        None
    } else if shape.contains(&0) {
        Some(0)
    } else {
        shape.iter().try_fold(1i64, |count, &size| count.checked_mul(size))
    }
}

/// Where the element at `subscripts` lies in row-major order, if it is within a static `shape`.
pub fn row_major_position(shape: &[i64], subscripts: &[i64]) -> Option<usize> {
    if shape.len() != subscripts.len() {
        return None;
    }
    let position = shape.iter().zip(subscripts).try_fold(0i64, |position, (&size, &subscript)| {
        (0..size).contains(&subscript).then_some(position)?.checked_mul(size)?.checked_add(subscript)
    })?;
    position.try_into().ok()
}

/// Whether two shapes have one rank, and equal sizes wherever both are static.
pub fn are_compatible_shapes(left: &[i64], right: &[i64]) -> bool {
    left.len() == right.len() && left.iter().zip(right).all(|(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC)
}

/// The shape that both broadcast to under NumPy's rules, if there is one.
pub fn broadcast_shapes(left: &[i64], right: &[i64]) -> Option<Vec<i64>> {
    let (longer, shorter) = if left.len() >= right.len() { (left, right) } else { (right, left) };
    let mut shape = longer.to_vec();
    for (size, &other) in shape.iter_mut().rev().zip(shorter.iter().rev()) {
        *size = match (*size, other) {
            (1, kept) | (kept, 1) => kept,
            (DYNAMIC, kept) | (kept, DYNAMIC) => kept,
            (a, b) if a == b => a,
            _ => return None,
        };
    }
    Some(shape)
}

impl Type {
    /// A vector of fixed size.
    pub fn vector(shape: &[i64], element: Type) -> Type {
        Type::scalable_vector(shape, &[], element)
    }

    /// A vector in which `scalable` marks the dimensions that grow with the machine's vector scale.
    pub fn scalable_vector(shape: &[i64], scalable: &[bool], element: Type) -> Type {
        Type::new(TypeKind::Vector { shape, scalable, element })
    }

    /// A ranked tensor with no encoding.
    pub fn tensor(shape: &[i64], element: Type) -> Type {
        Type::encoded_tensor(shape, element, None)
    }

    /// A ranked tensor.
    pub fn encoded_tensor(shape: &[i64], element: Type, encoding: Option<Attr>) -> Type {
        Type::new(TypeKind::Tensor { shape, element, encoding })
    }

    /// `tensor<*x element>`.
    pub fn unranked_tensor(element: Type) -> Type {
        Type::new(TypeKind::UnrankedTensor { element })
    }

    /// Whether this is a vector.
    #[inline]
    pub fn is_vector(self) -> bool {
        matches!(self.kind(), TypeKind::Vector { .. })
    }

    /// Whether this is a vector with a scalable dimension.
    #[inline]
    pub fn is_scalable(self) -> bool {
        self.scalable_dims().contains(&true)
    }

    /// Whether this is a tensor, ranked or not.
    #[inline]
    pub fn is_tensor(self) -> bool {
        matches!(self.kind(), TypeKind::Tensor { .. } | TypeKind::UnrankedTensor { .. })
    }

    /// Whether this is a tensor of known rank.
    #[inline]
    pub fn is_ranked_tensor(self) -> bool {
        matches!(self.kind(), TypeKind::Tensor { .. })
    }

    /// Whether this is a vector, a tensor, a memref or a dialect's shaped type.
    #[inline]
    pub fn is_shaped(self) -> bool {
        self.element_type().is_some()
    }

    /// Whether this is a tensor or memref of unknown rank.
    #[inline]
    pub fn is_unranked(self) -> bool {
        matches!(self.kind(), TypeKind::UnrankedTensor { .. } | TypeKind::UnrankedMemRef { .. })
    }

    /// The element type of a shaped type.
    #[inline]
    pub fn element_type(self) -> Option<Type> {
        match *self.kind() {
            TypeKind::Vector { element, .. }
            | TypeKind::Tensor { element, .. }
            | TypeKind::UnrankedTensor { element }
            | TypeKind::MemRef { element, .. }
            | TypeKind::UnrankedMemRef { element, .. } => Some(element),
            TypeKind::Dialect { def, params } => def.type_of?(params).element_type(),
            _ => None,
        }
    }

    /// The element type of a shaped type, and any other type itself.
    #[inline]
    pub fn element_or_self(self) -> Type {
        self.element_type().unwrap_or(self)
    }

    /// The sizes of a ranked shaped type.
    #[inline]
    pub fn shape(self) -> Option<&'static [i64]> {
        match *self.kind() {
            TypeKind::Vector { shape, .. }
            | TypeKind::Tensor { shape, .. }
            | TypeKind::MemRef { shape, .. } => Some(shape),
            TypeKind::Dialect { def, params } => def.type_of?(params).shape(),
            _ => None,
        }
    }

    /// The number of dimensions of a ranked shaped type.
    #[inline]
    pub fn rank(self) -> Option<usize> {
        self.shape().map(<[i64]>::len)
    }

    /// The size of one dimension, which may be [`DYNAMIC`]. `None` if there is no such dimension.
    #[inline]
    pub fn dim_size(self, dim: usize) -> Option<i64> {
        self.shape()?.get(dim).copied()
    }

    /// For each dimension of a vector, whether it is scalable. Empty for other types.
    #[inline]
    pub fn scalable_dims(self) -> &'static [bool] {
        match *self.kind() {
            TypeKind::Vector { scalable, .. } => scalable,
            _ => &[],
        }
    }

    /// The encoding of a ranked tensor.
    #[inline]
    pub fn encoding(self) -> Option<Attr> {
        match *self.kind() {
            TypeKind::Tensor { encoding, .. } => encoding,
            _ => None,
        }
    }

    /// Whether this is a ranked shaped type with no dynamic size.
    #[inline]
    pub fn has_static_shape(self) -> bool {
        self.shape().is_some_and(|shape| !shape.contains(&DYNAMIC))
    }

    /// How many sizes are dynamic.
    #[inline]
    pub fn dynamic_dim_count(self) -> usize {
        self.shape().unwrap_or_default().iter().filter(|&&size| size == DYNAMIC).count()
    }

    /// How many elements a statically shaped type has, at a vector scale of 1. `None` on overflow.
    pub fn element_count(self) -> Option<i64> {
        element_count(self.shape()?)
    }

    /// This vector, tensor or memref with another element type. For any other type, `element` itself.
    pub fn with_element(self, new_element: Type) -> Type {
        let mut kind = *self.kind();
        match &mut kind {
            TypeKind::Vector { element, .. }
            | TypeKind::Tensor { element, .. }
            | TypeKind::UnrankedTensor { element }
            | TypeKind::MemRef { element, .. }
            | TypeKind::UnrankedMemRef { element, .. } => *element = new_element,
            _ => return new_element,
        }
        if self.element_type() == Some(new_element) { self } else { Type::new(kind) }
    }

    /// This vector, tensor or memref with other sizes. Any other type stays as it is.
    ///
    /// A memref's layout and a vector's scalable dimensions are kept only if the rank is.
    pub fn with_shape(self, shape: &[i64]) -> Type {
        let same_rank = self.rank() == Some(shape.len());
        match *self.kind() {
            TypeKind::Vector { scalable, element, .. } => {
                Type::scalable_vector(shape, if same_rank { scalable } else { &[] }, element)
            }
            TypeKind::Tensor { element, encoding, .. } => Type::encoded_tensor(shape, element, encoding),
            TypeKind::UnrankedTensor { element } => Type::tensor(shape, element),
            TypeKind::MemRef { element, layout, space, .. } => {
                Type::memref_with(shape, element, layout.filter(|_| same_rank), space)
            }
            TypeKind::UnrankedMemRef { element, space } => Type::memref_with(shape, element, None, space),
            _ => self,
        }
    }

    /// This ranked tensor with another encoding. Any other type stays as it is.
    pub fn with_encoding(self, encoding: Option<Attr>) -> Type {
        match *self.kind() {
            TypeKind::Tensor { shape, element, .. } => Type::encoded_tensor(shape, element, encoding),
            _ => self,
        }
    }

    /// Whether neither type is shaped, or both are and could have one shape at run time.
    pub fn has_compatible_shape(self, other: Type) -> bool {
        match (self.shape(), other.shape()) {
            (Some(left), Some(right)) => are_compatible_shapes(left, right),
            _ => self.is_shaped() == other.is_shaped(),
        }
    }
}
