//! The structure of a type.

use terrace_numbers::FloatFormat;
use terrace_support::leak_slice;

use crate::handle::Summary;
use crate::{Attr, Name, ParametricDef, Type, TypeOrAttr};

/// A tuple with more elements than this is printed through an alias.
const LONGEST_INLINE_TUPLE: usize = 16;

/// How the bits of an integer type are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    /// `i32`: each op decides.
    Signless,
    /// `si32`.
    Signed,
    /// `ui32`.
    Unsigned,
}

/// The structure of a [`Type`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TypeKind<'a> {
    /// `i32`, `si8`, `ui1`.
    Integer {
        /// The number of bits.
        width: u32,
        /// How they are read.
        signedness: Signedness,
    },
    /// `index`.
    Index,
    /// `f32`, `bf16` and the other floats.
    Float(FloatFormat),
    /// `none`.
    None,
    /// `complex<f32>`.
    Complex(Type),
    /// `tuple<i32, f32>`.
    Tuple(&'a [Type]),
    /// `(i32) -> f32`.
    Function {
        /// The types of the arguments.
        inputs: &'a [Type],
        /// The types of the results.
        results: &'a [Type],
    },
    /// `vector<4x[8]xf32>`.
    Vector {
        /// The size of each dimension.
        shape: &'a [i64],
        /// For each dimension, whether the machine's vector scale multiplies it.
        scalable: &'a [bool],
        /// The type of the elements.
        element: Type,
    },
    /// `tensor<4x?xf32>`.
    Tensor {
        /// The size of each dimension, or [`DYNAMIC`](crate::DYNAMIC).
        shape: &'a [i64],
        /// The type of the elements.
        element: Type,
        /// Further facts about the data, such as its sparsity.
        encoding: Option<Attr>,
    },
    /// `tensor<*xf32>`.
    UnrankedTensor {
        /// The type of the elements.
        element: Type,
    },
    /// `memref<4x?xf32, strided<[?, 1]>, 3>`.
    MemRef {
        /// The size of each dimension, or [`DYNAMIC`](crate::DYNAMIC).
        shape: &'a [i64],
        /// The type of the elements.
        element: Type,
        /// Where each element lies; `None` is the identity layout.
        layout: Option<Attr>,
        /// The memory space; `None` is the default one.
        space: Option<Attr>,
    },
    /// `memref<*xf32>`.
    UnrankedMemRef {
        /// The type of the elements.
        element: Type,
        /// The memory space; `None` is the default one.
        space: Option<Attr>,
    },
    /// A type of an unregistered dialect, kept as text.
    Opaque {
        /// The dialect's name.
        dialect: Name,
        /// What follows `!dialect.`, or stands between the brackets of `!dialect<..>`.
        data: &'a [u8],
    },
    /// A type that a dialect defines.
    Dialect {
        /// Its definition.
        def: &'static ParametricDef,
        /// Its parameters; `None` is an absent optional one.
        params: &'a [Option<Attr>],
    },
}

impl TypeKind<'_> {
    /// Calls `visit` on each type and attribute directly inside, in the order of the text.
    pub fn for_each_child(&self, mut visit: impl FnMut(TypeOrAttr)) {
        let mut each = |types: &[Type], attrs: &[Option<Attr>]| {
            types.iter().for_each(|&ty| visit(ty.into()));
            attrs.iter().flatten().for_each(|&attr| visit(attr.into()));
        };
        match *self {
            Self::Integer { .. } | Self::Index | Self::Float(_) | Self::None | Self::Opaque { .. } => {}
            Self::Complex(element) | Self::Vector { element, .. } | Self::UnrankedTensor { element } => {
                each(&[element], &[]);
            }
            Self::Tuple(elements) => each(elements, &[]),
            Self::Function { inputs, results } => {
                each(inputs, &[]);
                each(results, &[]);
            }
            Self::Tensor { element, encoding, .. } => each(&[element], &[encoding]),
            Self::MemRef { element, layout, space, .. } => each(&[element], &[layout, space]),
            Self::UnrankedMemRef { element, space } => each(&[element], &[space]),
            Self::Dialect { params, .. } => each(&[], params),
        }
    }

    /// The stem of the alias that a builtin type is printed through.
    pub(crate) fn builtin_alias(&self) -> Option<&'static str> {
        matches!(self, Self::Tuple(elements) if elements.len() > LONGEST_INLINE_TUPLE).then_some("tuple")
    }

    pub(super) fn summarize(&self) -> Summary {
        let mut summary = match *self {
            Self::Dialect { def, .. } => Summary::leaf(def.alias.is_some(), 0),
            Self::Opaque { data, .. } => Summary::leaf(false, data.len()),
            _ => Summary::leaf(self.builtin_alias().is_some(), 0),
        };
        self.for_each_child(|child| summary.include(child));
        summary
    }

    pub(super) fn leak(&self) -> TypeKind<'static> {
        match *self {
            Self::Integer { width, signedness } => TypeKind::Integer { width, signedness },
            Self::Index => TypeKind::Index,
            Self::Float(format) => TypeKind::Float(format),
            Self::None => TypeKind::None,
            Self::Complex(element) => TypeKind::Complex(element),
            Self::Tuple(elements) => TypeKind::Tuple(leak_slice(elements)),
            Self::Function { inputs, results } => {
                TypeKind::Function { inputs: leak_slice(inputs), results: leak_slice(results) }
            }
            Self::Vector { shape, scalable, element } => {
                TypeKind::Vector { shape: leak_slice(shape), scalable: leak_slice(scalable), element }
            }
            Self::Tensor { shape, element, encoding } => {
                TypeKind::Tensor { shape: leak_slice(shape), element, encoding }
            }
            Self::UnrankedTensor { element } => TypeKind::UnrankedTensor { element },
            Self::MemRef { shape, element, layout, space } => {
                TypeKind::MemRef { shape: leak_slice(shape), element, layout, space }
            }
            Self::UnrankedMemRef { element, space } => TypeKind::UnrankedMemRef { element, space },
            Self::Opaque { dialect, data } => TypeKind::Opaque { dialect, data: leak_slice(data) },
            Self::Dialect { def, params } => TypeKind::Dialect { def, params: leak_slice(params) },
        }
    }
}
