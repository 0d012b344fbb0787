//! The structure of an attribute.

use terrace_maps::{AffineMap, IntegerSet};
use terrace_numbers::Float;
use terrace_support::leak_slice;

use crate::handle::Summary;
use crate::{Attr, LocationKind, Name, ParametricDef, Type, TypeOrAttr};

/// The structure of an [`Attr`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum AttrKind<'a> {
    /// `unit`.
    Unit,
    /// `42 : i32` or `true`, for `index` and integer types of up to 64 bits.
    Integer {
        /// The integer or index type.
        ty: Type,
        /// Zero-extended for `i1` and unsigned types, sign-extended for the rest.
        value: i64,
    },
    /// An integer of more than 64 bits.
    WideInteger {
        /// The integer type.
        ty: Type,
        /// Its bits, least significant word first.
        words: &'a [u64],
    },
    /// `1.0 : f32`.
    Float(Float),
    /// `"text"` or `"text" : i32`.
    String {
        /// The contents, which need not be UTF-8.
        bytes: &'a [u8],
        /// The type, unless it is `none`.
        ty: Option<Type>,
    },
    /// A type used as a constant.
    Type(Type),
    /// `[1, "a"]`.
    Array(&'a [Attr]),
    /// `{a = 1, b}`, sorted by the bytes of the names, each of which appears once.
    Dictionary(&'a [(Name, Attr)]),
    /// `@root::@nested`.
    SymbolRef {
        /// The outermost name.
        root: Name,
        /// The names that follow it.
        nested: &'a [Name],
    },
    /// `affine_map<(d0) -> (d0)>`.
    AffineMap(AffineMap),
    /// `affine_set<(d0) : (d0 >= 0)>`.
    IntegerSet(IntegerSet),
    /// `array<i32: 1, 2>`.
    DenseArray {
        /// The integer or float type of the elements.
        element: Type,
        /// Sign-extended integers (0 or 1 for `i1`) or the bits of floats. An element wider than 64
        /// bits takes several words, least significant first.
        words: &'a [i64],
    },
    /// `dense<[1, 2]> : tensor<2xi32>`.
    Dense {
        /// The statically shaped type.
        ty: Type,
        /// Little-endian elements of [`Type::storage_bytes`] each, in row-major order.
        data: &'a [u8],
        /// Whether `data` is one element that stands for all, as it is whenever all are equal.
        splat: bool,
    },
    /// `dense<["a", "b"]> : tensor<2x!d.string>`.
    DenseStrings {
        /// The statically shaped type.
        ty: Type,
        /// The elements in row-major order, or only one if all are equal.
        strings: &'a [Name],
    },
    /// `dense_resource<key> : tensor<2xi32>`.
    DenseResource {
        /// The shaped type.
        ty: Type,
        /// The name of the blob among the module's resources.
        key: Name,
    },
    /// `sparse<[[0]], [1]> : tensor<2xi32>`.
    Sparse {
        /// The statically shaped type.
        ty: Type,
        /// Dense `i64` subscripts, one row for each stored value.
        indices: Attr,
        /// The dense stored values. All other elements are zero.
        values: Attr,
    },
    /// `strided<[4, 1], offset: ?>`.
    Strided {
        /// The position of the first element, or [`DYNAMIC`](crate::DYNAMIC).
        offset: i64,
        /// The distance between neighbours in each dimension, or [`DYNAMIC`](crate::DYNAMIC).
        strides: &'a [i64],
    },
    /// `distinct[0]<referent>`, which equals only itself.
    Distinct {
        /// Unique in the process, and unrelated to the printed number.
        id: u64,
        /// The attribute that it gives an identity.
        referent: Attr,
    },
    /// An attribute of an unregistered dialect, kept as text.
    Opaque {
        /// The dialect's name.
        dialect: Name,
        /// What follows `#dialect.`, or stands between the brackets of `#dialect<..>`.
        data: &'a [u8],
        /// The type, unless it is `none`.
        ty: Option<Type>,
    },
    /// `loc(..)`.
    Location(LocationKind<'a>),
    /// An attribute that a dialect defines.
    Dialect {
        /// Its definition.
        def: &'static ParametricDef,
        /// Its parameters; `None` is an absent optional one.
        params: &'a [Option<Attr>],
    },
}

impl AttrKind<'_> {
    /// Calls `visit` on each type and attribute directly inside, in the order of the text.
    ///
    /// Names are not visited, nor is a type that only says how a scalar's bits are read.
    pub fn for_each_child(&self, mut visit: impl FnMut(TypeOrAttr)) {
        match *self {
            Self::Type(ty)
            | Self::String { ty: Some(ty), .. }
            | Self::Opaque { ty: Some(ty), .. }
            | Self::Dense { ty, .. }
            | Self::DenseStrings { ty, .. }
            | Self::DenseResource { ty, .. }
            | Self::Sparse { ty, .. } => visit(ty.into()),
            Self::Array(items) => items.iter().for_each(|&item| visit(item.into())),
            Self::Dictionary(entries) => entries.iter().for_each(|&(_, value)| visit(value.into())),
            Self::Distinct { referent, .. } => visit(referent.into()),
            Self::Location(location) => location.for_each_child(|child| visit(child.into())),
            Self::Dialect { params, .. } => params.iter().flatten().for_each(|&param| visit(param.into())),
            _ => {}
        }
    }

    /// The stem of the alias that a builtin attribute is printed through.
    pub(crate) fn builtin_alias(&self) -> Option<&'static str> {
        match *self {
            Self::AffineMap(_) => Some("map"),
            Self::IntegerSet(_) => Some("set"),
            Self::Location(_) => Some("loc"),
            Self::Distinct { referent, .. } if referent != Attr::UNIT => Some("distinct"),
            _ => None,
        }
    }

    pub(super) fn summarize(&self) -> Summary {
        let mut summary = match *self {
            Self::Dialect { def, .. } => Summary::leaf(def.alias.is_some(), 0),
            Self::Distinct { .. } | Self::DenseResource { .. } => Summary::leaf(true, 0),
            Self::String { bytes: data, .. } | Self::Dense { data, .. } | Self::Opaque { data, .. } => {
                Summary::leaf(false, data.len())
            }
            Self::DenseArray { words, .. } => Summary::leaf(false, size_of_val(words)),
            Self::SymbolRef { .. } => Summary { names_symbol: true, ..Summary::leaf(false, 0) },
            _ => Summary::leaf(self.builtin_alias().is_some(), 0),
        };
        self.for_each_child(|child| summary.include(child));
        summary
    }

    pub(super) fn leak(&self) -> AttrKind<'static> {
        match *self {
            Self::Unit => AttrKind::Unit,
            Self::Integer { ty, value } => AttrKind::Integer { ty, value },
            Self::WideInteger { ty, words } => AttrKind::WideInteger { ty, words: leak_slice(words) },
            Self::Float(value) => AttrKind::Float(value),
            Self::String { bytes, ty } => AttrKind::String { bytes: leak_slice(bytes), ty },
            Self::Type(ty) => AttrKind::Type(ty),
            Self::Array(items) => AttrKind::Array(leak_slice(items)),
            Self::Dictionary(entries) => {
                debug_assert!(entries.is_sorted_by(|a, b| a.0.bytes() < b.0.bytes()), "unsorted dictionary");
                AttrKind::Dictionary(leak_slice(entries))
            }
            Self::SymbolRef { root, nested } => AttrKind::SymbolRef { root, nested: leak_slice(nested) },
            Self::AffineMap(map) => AttrKind::AffineMap(map),
            Self::IntegerSet(set) => AttrKind::IntegerSet(set),
            Self::DenseArray { element, words } => AttrKind::DenseArray { element, words: leak_slice(words) },
            Self::Dense { ty, data, splat } => AttrKind::Dense { ty, data: leak_slice(data), splat },
            Self::DenseStrings { ty, strings } => AttrKind::DenseStrings { ty, strings: leak_slice(strings) },
            Self::DenseResource { ty, key } => AttrKind::DenseResource { ty, key },
            Self::Sparse { ty, indices, values } => AttrKind::Sparse { ty, indices, values },
            Self::Strided { offset, strides } => AttrKind::Strided { offset, strides: leak_slice(strides) },
            Self::Distinct { id, referent } => AttrKind::Distinct { id, referent },
            Self::Opaque { dialect, data, ty } => AttrKind::Opaque { dialect, data: leak_slice(data), ty },
            Self::Location(location) => AttrKind::Location(location.leak()),
            Self::Dialect { def, params } => AttrKind::Dialect { def, params: leak_slice(params) },
        }
    }
}
