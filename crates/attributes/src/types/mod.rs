//! Types: their table, constructors and queries.

mod kind;
mod memref;
mod scalar;
mod shaped;
mod verify;

use std::sync::OnceLock;

use smallvec::{SmallVec, smallvec};
use terrace_numbers::FloatFormat;
use terrace_support::{Interner, hash_of};

pub use kind::{Signedness, TypeKind};
pub use memref::{Strides, row_major_strides};
pub use shaped::{
    DYNAMIC, are_compatible_shapes, broadcast_shapes, dynamic_add, dynamic_mul, element_count,
    row_major_position,
};
pub use verify::MAX_INTEGER_WIDTH;

use crate::handle::{Handle, Summary};
use crate::{Attr, ParametricDef};

/// An interned type. Two types are equal exactly when their handles are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(Handle);

struct Entry {
    kind: TypeKind<'static>,
    summary: Summary,
    /// The body of an identified type, and the summary that includes it.
    late_body: OnceLock<(Attr, Summary)>,
    /// The printed form, once it is known not to depend on the printer.
    text: OnceLock<Box<[u8]>>,
}

impl Entry {
    const fn new(kind: TypeKind<'static>, summary: Summary) -> Self {
        Self { kind, summary, late_body: OnceLock::new(), text: OnceLock::new() }
    }
}

static TABLE: Interner<Entry> = Interner::new();

/// Declares the types that come before the interned ones, and so can be constants.
macro_rules! common_types {
    ($($position:literal $name:ident $text:literal = [$($kind:tt)+];)*) => {
        static COMMON: [Entry; [$($position),*].len()] =
            [$(Entry::new(TypeKind::$($kind)+, Summary::leaf(false, 0))),*];

        impl Type {
            $(
                #[doc = concat!("`", $text, "`.")]
                pub const $name: Type = Type(Handle::new($position, false));
            )*

            #[inline]
            fn common(kind: &TypeKind<'_>) -> Option<Type> {
                match kind {
                    $(TypeKind::$($kind)+ => Some(Type::$name),)*
                    _ => None,
                }
            }
        }
    };
}

common_types! {
    0 I1 "i1" = [Integer { width: 1, signedness: Signedness::Signless }];
    1 I8 "i8" = [Integer { width: 8, signedness: Signedness::Signless }];
    2 I16 "i16" = [Integer { width: 16, signedness: Signedness::Signless }];
    3 I32 "i32" = [Integer { width: 32, signedness: Signedness::Signless }];
    4 I64 "i64" = [Integer { width: 64, signedness: Signedness::Signless }];
    5 I128 "i128" = [Integer { width: 128, signedness: Signedness::Signless }];
    6 SI32 "si32" = [Integer { width: 32, signedness: Signedness::Signed }];
    7 SI64 "si64" = [Integer { width: 64, signedness: Signedness::Signed }];
    8 UI8 "ui8" = [Integer { width: 8, signedness: Signedness::Unsigned }];
    9 UI32 "ui32" = [Integer { width: 32, signedness: Signedness::Unsigned }];
    10 UI64 "ui64" = [Integer { width: 64, signedness: Signedness::Unsigned }];
    11 INDEX "index" = [Index];
    12 NONE "none" = [None];
    13 F16 "f16" = [Float(FloatFormat::F16)];
    14 BF16 "bf16" = [Float(FloatFormat::BF16)];
    15 F32 "f32" = [Float(FloatFormat::F32)];
    16 F64 "f64" = [Float(FloatFormat::F64)];
    17 F80 "f80" = [Float(FloatFormat::F80)];
    18 F128 "f128" = [Float(FloatFormat::F128)];
}

impl Type {
    /// The type with this structure. It is not checked: see [`Type::verify`].
    ///
    /// A memref's identity layout and memory space 0 are dropped, and an empty `scalable` list
    /// stands for a vector of fixed size.
    #[inline]
    pub fn new(kind: TypeKind<'_>) -> Type {
        Self::common(&kind).unwrap_or_else(|| Self::normalize_and_intern(kind))
    }

    fn normalize_and_intern(mut kind: TypeKind<'_>) -> Type {
        match &mut kind {
            &mut TypeKind::Vector { shape, scalable: [], element } => {
                let fixed: SmallVec<[bool; 16]> = smallvec![false; shape.len()];
                return Self::intern(TypeKind::Vector { shape, scalable: &fixed, element });
            }
            TypeKind::MemRef { shape, layout, space, .. } => {
                layout.take_if(|layout| memref::is_identity_layout(*layout, shape.len()));
                space.take_if(|space| space.as_i64() == Some(0));
            }
            TypeKind::UnrankedMemRef { space, .. } => {
                space.take_if(|space| space.as_i64() == Some(0));
            }
            _ => {}
        }
        Self::intern(kind)
    }

    fn intern(kind: TypeKind<'_>) -> Type {
        let make = || Entry::new(kind.leak(), kind.summarize());
        let number = TABLE.intern(hash_of(&kind), |entry| entry.kind == kind, make);
        Type(Handle::new(COMMON.len() + number as usize, TABLE.get(number).summary.may_have_alias))
    }

    #[inline]
    fn entry(self) -> &'static Entry {
        let position = self.0.position();
        COMMON.get(position).unwrap_or_else(|| TABLE.get((position - COMMON.len()) as u32))
    }

    /// The structure of this type.
    #[inline]
    pub fn kind(self) -> &'static TypeKind<'static> {
        &self.entry().kind
    }

    /// The handle as a number that is never 0 and is below 2^31. It differs from run to run.
    #[inline]
    pub const fn to_bits(self) -> u32 {
        self.0.to_bits()
    }

    /// The type whose [`to_bits`](Self::to_bits) gave `bits`, or `None` for 0.
    #[inline]
    pub fn from_bits(bits: u32) -> Option<Type> {
        Handle::from_bits(bits).map(Type)
    }

    /// Whether printing this type could mention an alias, a distinct attribute or a resource.
    #[inline]
    pub const fn may_have_alias(self) -> bool {
        self.0.may_have_alias()
    }

    pub(crate) fn summary(self) -> Summary {
        let entry = self.entry();
        entry.late_body.get().map_or(entry.summary, |&(_, summary)| summary)
    }

    /// How many levels of types and attributes this type has, itself included.
    pub fn depth(self) -> u32 {
        self.summary().depth.into()
    }

    /// The size of this type with every shared part written out, in nodes. It saturates.
    pub fn expanded_nodes(self) -> u32 {
        self.summary().expanded_nodes
    }

    #[inline]
    pub(crate) fn cached_text(self) -> &'static OnceLock<Box<[u8]>> {
        &self.entry().text
    }

    /// The dialect type `def` with these parameters. They are not checked.
    pub fn dialect(def: &'static ParametricDef, params: &[Option<Attr>]) -> Type {
        Type::new(TypeKind::Dialect { def, params })
    }

    /// The definition of a dialect type.
    #[inline]
    pub fn def(self) -> Option<&'static ParametricDef> {
        match *self.kind() {
            TypeKind::Dialect { def, .. } => Some(def),
            _ => None,
        }
    }

    /// The parameters of this type, if `wanted` defines it.
    #[inline]
    pub fn params_of(self, wanted: &ParametricDef) -> Option<&'static [Option<Attr>]> {
        match *self.kind() {
            TypeKind::Dialect { def, params } if std::ptr::eq(def, wanted) => Some(params),
            _ => None,
        }
    }

    /// How the definition of a dialect type implements `I`.
    pub fn interface<I: ?Sized + 'static>(self) -> Option<&'static I> {
        self.def()?.interfaces.get()
    }

    /// The body of an identified type, once [`set_late_body`](Self::set_late_body) has given it one.
    pub fn late_body(self) -> Option<Attr> {
        self.entry().late_body.get().map(|&(body, _)| body)
    }

    /// Gives an identified type its body, which may mention the type itself.
    ///
    /// The body is no part of the type's identity and can be set only once: the result is false if
    /// the type already has a different one. Print it inside
    /// [`AttrPrinter::unless_cyclic`](crate::AttrPrinter::unless_cyclic).
    #[must_use]
    pub fn set_late_body(self, body: Attr) -> bool {
        let entry = self.entry();
        let mut summary = entry.summary;
        summary.include(body.into());
        entry.late_body.get_or_init(|| (body, summary)).0 == body
    }
}
