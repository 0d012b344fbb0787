//! Constructors and queries of the small builtin attributes.

use std::sync::atomic::{AtomicU64, Ordering};

use smallvec::SmallVec;
use terrace_maps::{AffineMap, IntegerSet};
use terrace_numbers::{ApInt, Float, FloatFormat};

use crate::{Attr, AttrKind, Name, Type};

/// The low `width` bits of `value`, extended to 64 again.
#[inline]
pub(super) fn extend(value: i64, width: u32, unsigned: bool) -> i64 {
    match 64u32.saturating_sub(width) {
        64 => 0,
        unused if unsigned => ((value as u64) << unused >> unused) as i64,
        unused => value << unused >> unused,
    }
}

impl Attr {
    /// A constant of an integer or index type: `value`, truncated or sign-extended to its width.
    pub fn integer(ty: Type, value: i64) -> Attr {
        if ty == Type::I1 {
            return Attr::bool(value & 1 != 0);
        }
        match ty.bit_width().unwrap_or(Type::INDEX_WIDTH) {
            width @ 65.. => Attr::from_apint(ty, &ApInt::from_i64(width, value)),
            width => {
                Attr::intern(AttrKind::Integer { ty, value: extend(value, width, ty.is_unsigned_integer()) })
            }
        }
    }

    /// A constant of an integer or index type: `value`, truncated or extended as the type reads it.
    pub fn from_apint(ty: Type, value: &ApInt) -> Attr {
        let width = ty.bit_width().unwrap_or(Type::INDEX_WIDTH);
        let value =
            if ty.is_unsigned_integer() { value.zext_or_trunc(width) } else { value.sext_or_trunc(width) };
        if width > 64 {
            Attr::intern(AttrKind::WideInteger { ty, words: value.words() })
        } else {
            Attr::integer(ty, value.words().first().map_or(0, |&word| word as i64))
        }
    }

    /// `value : index`.
    pub fn index(value: i64) -> Attr {
        Attr::intern(AttrKind::Integer { ty: Type::INDEX, value })
    }

    /// `value : i64`.
    pub fn i64(value: i64) -> Attr {
        Attr::intern(AttrKind::Integer { ty: Type::I64, value })
    }

    /// `value : i32`.
    pub fn i32(value: i32) -> Attr {
        Attr::intern(AttrKind::Integer { ty: Type::I32, value: value.into() })
    }

    /// `true` or `false`.
    #[inline]
    pub const fn bool(value: bool) -> Attr {
        if value { Attr::TRUE } else { Attr::FALSE }
    }

    /// A constant of the float type that has `value`'s format.
    pub fn float(value: Float) -> Attr {
        Attr::intern(AttrKind::Float(value))
    }

    /// `value : f32`.
    pub fn f32(value: f32) -> Attr {
        Attr::float(Float::from_bits(FloatFormat::F32, value.to_bits().into()))
    }

    /// `value : f64`.
    pub fn f64(value: f64) -> Attr {
        Attr::float(Float::from_bits(FloatFormat::F64, value.to_bits().into()))
    }

    /// The number `value` as a scalar of type `ty`, or in every element of a static vector or tensor.
    pub fn number(ty: Type, value: i64) -> Option<Attr> {
        let scalar = |ty: Type, value: i64| match ty.float_format() {
            Some(format) => Some(Attr::float(Float::from_f64(format, value as f64))),
            None => ty.is_integer_or_index().then(|| Attr::integer(ty, value)),
        };
        let element = ty.element_or_self();
        let number = match element.as_complex() {
            Some(part) => Attr::array(&[scalar(part, value)?, scalar(part, 0)?]),
            None => scalar(element, value)?,
        };
        if element == ty {
            Some(number)
        } else {
            (ty.has_static_shape() && !ty.is_memref()).then(|| Attr::splat(ty, number))
        }
    }

    /// The zero of `ty`, as [`Attr::number`] makes it.
    pub fn zero(ty: Type) -> Option<Attr> {
        Attr::number(ty, 0)
    }

    /// A type as a constant.
    pub fn from_type(ty: Type) -> Attr {
        Attr::intern(AttrKind::Type(ty))
    }

    /// `[items]`.
    pub fn array(items: &[Attr]) -> Attr {
        Attr::new(AttrKind::Array(items))
    }

    /// `[items]`, from an iterator.
    pub fn array_of(items: impl IntoIterator<Item = Attr>) -> Attr {
        Attr::array(&items.into_iter().collect::<SmallVec<[Attr; 8]>>())
    }

    /// `@name`.
    pub fn symbol(name: Name) -> Attr {
        Attr::nested_symbol(name, &[])
    }

    /// `@root::@nested`.
    pub fn nested_symbol(root: Name, nested: &[Name]) -> Attr {
        Attr::intern(AttrKind::SymbolRef { root, nested })
    }

    /// `affine_map<map>`.
    pub fn affine_map(map: AffineMap) -> Attr {
        Attr::intern(AttrKind::AffineMap(map))
    }

    /// `affine_set<set>`.
    pub fn integer_set(set: IntegerSet) -> Attr {
        Attr::intern(AttrKind::IntegerSet(set))
    }

    /// `strided<[strides], offset: offset>`.
    pub fn strided(offset: i64, strides: &[i64]) -> Attr {
        Attr::intern(AttrKind::Strided { offset, strides })
    }

    /// `array<element: ..>`, from words as [`AttrKind::DenseArray`] stores them.
    pub fn dense_array(element: Type, words: &[i64]) -> Attr {
        Attr::intern(AttrKind::DenseArray { element, words })
    }

    /// `array<i64: values>`.
    pub fn i64_array(values: &[i64]) -> Attr {
        Attr::dense_array(Type::I64, values)
    }

    /// `array<i32: values>`.
    pub fn i32_array(values: &[i32]) -> Attr {
        Attr::widened_array(Type::I32, values)
    }

    fn widened_array(element: Type, values: &[impl Copy + Into<i64>]) -> Attr {
        let words: SmallVec<[i64; 8]> = values.iter().map(|&value| value.into()).collect();
        Attr::dense_array(element, &words)
    }

    /// A new attribute that refers to `referent` and equals no other.
    pub fn distinct(referent: Attr) -> Attr {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Attr::intern(AttrKind::Distinct { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), referent })
    }

    /// Whether this is an integer constant of any width.
    #[inline]
    pub fn is_integer(self) -> bool {
        matches!(self.kind(), AttrKind::Integer { .. } | AttrKind::WideInteger { .. })
    }

    /// The value of an integer constant, extended as [`AttrKind::Integer`] says. A wider one must fit.
    #[inline]
    pub fn as_i64(self) -> Option<i64> {
        match *self.kind() {
            AttrKind::Integer { value, .. } => Some(value),
            AttrKind::WideInteger { .. } => self.wide_as_i64(),
            _ => None,
        }
    }

    #[cold]
    fn wide_as_i64(self) -> Option<i64> {
        let is_unsigned = self.ty()?.is_unsigned_integer();
        self.as_apint()?.to_i64().filter(|&value| value >= 0 || !is_unsigned)
    }

    /// The bits of an integer constant, at the width of its type.
    pub fn as_apint(self) -> Option<ApInt> {
        match *self.kind() {
            AttrKind::Integer { ty, value } => Some(ApInt::from_i64(ty.storage_width()?, value)),
            AttrKind::WideInteger { ty, words } => Some(ApInt::from_words(ty.bit_width()?, words)),
            _ => None,
        }
    }

    /// The value of an `i1` constant.
    #[inline]
    pub fn as_bool(self) -> Option<bool> {
        match self {
            Attr::TRUE => Some(true),
            Attr::FALSE => Some(false),
            _ => None,
        }
    }

    /// The value of a float constant.
    #[inline]
    pub fn as_float(self) -> Option<Float> {
        match *self.kind() {
            AttrKind::Float(value) => Some(value),
            _ => None,
        }
    }

    /// The type that this attribute holds.
    #[inline]
    pub fn as_type(self) -> Option<Type> {
        match *self.kind() {
            AttrKind::Type(ty) => Some(ty),
            _ => None,
        }
    }

    /// The items of `[..]`.
    #[inline]
    pub fn as_array(self) -> Option<&'static [Attr]> {
        match *self.kind() {
            AttrKind::Array(items) => Some(items),
            _ => None,
        }
    }

    /// The first name of a symbol reference, and those nested in it.
    #[inline]
    pub fn as_symbol(self) -> Option<(Name, &'static [Name])> {
        match *self.kind() {
            AttrKind::SymbolRef { root, nested } => Some((root, nested)),
            _ => None,
        }
    }

    /// The name in `@name`, if no others are nested in it.
    #[inline]
    pub fn as_flat_symbol(self) -> Option<Name> {
        self.as_symbol().and_then(|(root, nested)| nested.is_empty().then_some(root))
    }

    /// The map of `affine_map<..>`.
    #[inline]
    pub fn as_affine_map(self) -> Option<AffineMap> {
        match *self.kind() {
            AttrKind::AffineMap(map) => Some(map),
            _ => None,
        }
    }

    /// The set of `affine_set<..>`.
    #[inline]
    pub fn as_integer_set(self) -> Option<IntegerSet> {
        match *self.kind() {
            AttrKind::IntegerSet(set) => Some(set),
            _ => None,
        }
    }

    /// The words of `array<..>`, as [`AttrKind::DenseArray`] stores them.
    #[inline]
    pub fn as_dense_array(self) -> Option<&'static [i64]> {
        match *self.kind() {
            AttrKind::DenseArray { words, .. } => Some(words),
            _ => None,
        }
    }
}
