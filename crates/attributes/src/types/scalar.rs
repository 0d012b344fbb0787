//! Constructors and queries of the types that have no shape.

use terrace_numbers::FloatFormat;

use crate::{Signedness, Type, TypeKind};

impl Type {
    /// The number of bits in which an `index` constant is stored.
    pub const INDEX_WIDTH: u32 = 64;

    /// The signless integer type `i<width>`.
    #[inline]
    pub fn integer(width: u32) -> Type {
        Type::new(TypeKind::Integer { width, signedness: Signedness::Signless })
    }

    /// `si<width>`.
    pub fn signed_integer(width: u32) -> Type {
        Type::new(TypeKind::Integer { width, signedness: Signedness::Signed })
    }

    /// `ui<width>`.
    pub fn unsigned_integer(width: u32) -> Type {
        Type::new(TypeKind::Integer { width, signedness: Signedness::Unsigned })
    }

    /// The float type with this format.
    #[inline]
    pub fn float(format: FloatFormat) -> Type {
        Type::new(TypeKind::Float(format))
    }

    /// `complex<element>`.
    pub fn complex(element: Type) -> Type {
        Type::new(TypeKind::Complex(element))
    }

    /// `tuple<elements>`.
    pub fn tuple(elements: &[Type]) -> Type {
        Type::new(TypeKind::Tuple(elements))
    }

    /// `(inputs) -> (results)`.
    pub fn function(inputs: &[Type], results: &[Type]) -> Type {
        Type::new(TypeKind::Function { inputs, results })
    }

    /// Whether this is `index`.
    #[inline]
    pub fn is_index(self) -> bool {
        self == Type::INDEX
    }

    /// Whether this is an integer type of any signedness. `index` is not one.
    #[inline]
    pub fn is_integer(self) -> bool {
        self.signedness().is_some()
    }

    /// Whether this is `i<n>`.
    #[inline]
    pub fn is_signless_integer(self) -> bool {
        self.signedness() == Some(Signedness::Signless)
    }

    /// Whether this is `si<n>`.
    #[inline]
    pub fn is_signed_integer(self) -> bool {
        self.signedness() == Some(Signedness::Signed)
    }

    /// Whether this is `ui<n>`.
    #[inline]
    pub fn is_unsigned_integer(self) -> bool {
        self.signedness() == Some(Signedness::Unsigned)
    }

    /// Whether this is one of the float types.
    #[inline]
    pub fn is_float(self) -> bool {
        self.float_format().is_some()
    }

    /// Whether this is an integer type or `index`.
    #[inline]
    pub fn is_integer_or_index(self) -> bool {
        self.is_index() || self.is_integer()
    }

    /// Whether this is `i<n>` or `index`.
    #[inline]
    pub fn is_signless_integer_or_index(self) -> bool {
        self.is_index() || self.is_signless_integer()
    }

    /// Whether this is an integer or float type.
    #[inline]
    pub fn is_integer_or_float(self) -> bool {
        self.bit_width().is_some()
    }

    /// Whether this is an integer type, `index` or a float type.
    #[inline]
    pub fn is_scalar(self) -> bool {
        self.is_index() || self.is_integer_or_float()
    }

    /// Whether this is a `complex` type.
    #[inline]
    pub fn is_complex(self) -> bool {
        self.as_complex().is_some()
    }

    /// The signedness of an integer type.
    #[inline]
    pub fn signedness(self) -> Option<Signedness> {
        match *self.kind() {
            TypeKind::Integer { signedness, .. } => Some(signedness),
            _ => None,
        }
    }

    /// The format of a float type.
    #[inline]
    pub fn float_format(self) -> Option<FloatFormat> {
        match *self.kind() {
            TypeKind::Float(format) => Some(format),
            _ => None,
        }
    }

    /// The width of an integer or float type. That of `index` depends on the target, so it has none.
    #[inline]
    pub fn bit_width(self) -> Option<u32> {
        match *self.kind() {
            TypeKind::Integer { width, .. } => Some(width),
            TypeKind::Float(format) => Some(format.width()),
            _ => None,
        }
    }

    /// The width of a constant of this type: [`bit_width`](Self::bit_width), or 64 for `index`.
    #[inline]
    pub fn storage_width(self) -> Option<u32> {
        if self.is_index() { Some(Self::INDEX_WIDTH) } else { self.bit_width() }
    }

    /// How many bytes a scalar or complex element of this type takes in a dense attribute.
    pub fn storage_bytes(self) -> Option<usize> {
        let (part, parts) = self.as_complex().map_or((self, 1), |part| (part, 2));
        Some(part.storage_width()?.div_ceil(8) as usize * parts)
    }

    /// Whether constants of this integer type read as unsigned numbers: `ui<n>` and `i1`.
    #[inline]
    pub(crate) fn has_unsigned_values(self) -> bool {
        self == Type::I1 || self.is_unsigned_integer()
    }

    /// The type of the two parts of a `complex` type.
    #[inline]
    pub fn as_complex(self) -> Option<Type> {
        match *self.kind() {
            TypeKind::Complex(element) => Some(element),
            _ => None,
        }
    }

    /// The elements of a `tuple` type.
    pub fn as_tuple(self) -> Option<&'static [Type]> {
        match *self.kind() {
            TypeKind::Tuple(elements) => Some(elements),
            _ => None,
        }
    }

    /// The inputs and results of a function type.
    #[inline]
    pub fn as_function(self) -> Option<(&'static [Type], &'static [Type])> {
        match *self.kind() {
            TypeKind::Function { inputs, results } => Some((inputs, results)),
            _ => None,
        }
    }
}
