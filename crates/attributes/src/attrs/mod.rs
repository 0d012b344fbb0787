//! Attributes: their table, constructors and queries.

mod builtin;
mod dense;
mod dictionary;
mod elements;
mod kind;
mod name;

use terrace_support::{Interner, hash_of};

pub(crate) use dense::ScalarCodec;
pub use elements::Elements;
pub use kind::AttrKind;
pub use name::Name;

use crate::handle::{Handle, Summary};
use crate::{LocationKind, ParametricDef, Type};

/// An interned constant. Two attributes are equal exactly when their handles are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attr(Handle);

struct Entry {
    kind: AttrKind<'static>,
    summary: Summary,
}

const fn common(kind: AttrKind<'static>) -> Entry {
    Entry { kind, summary: Summary::leaf(matches!(kind, AttrKind::Location(_)), 0) }
}

/// The attributes that come before the interned ones, in the order of their constants.
static COMMON: [Entry; 6] = [
    common(AttrKind::Unit),
    common(AttrKind::Integer { ty: Type::I1, value: 0 }),
    common(AttrKind::Integer { ty: Type::I1, value: 1 }),
    common(AttrKind::Dictionary(&[])),
    common(AttrKind::Array(&[])),
    common(AttrKind::Location(LocationKind::Unknown)),
];

static TABLE: Interner<Entry> = Interner::new();

impl Attr {
    /// `unit`.
    pub const UNIT: Attr = Attr(Handle::new(0, false));
    /// `false`.
    pub const FALSE: Attr = Attr(Handle::new(1, false));
    /// `true`.
    pub const TRUE: Attr = Attr(Handle::new(2, false));
    /// `{}`.
    pub const EMPTY_DICTIONARY: Attr = Attr(Handle::new(3, false));
    /// `[]`.
    pub const EMPTY_ARRAY: Attr = Attr(Handle::new(4, false));
    /// `loc(unknown)`.
    pub const UNKNOWN_LOCATION: Attr = Attr(Handle::new(5, true));

    /// The attribute with this structure, brought into the stored form that [`AttrKind`] describes.
    ///
    /// The entries of a dictionary must be sorted already; [`Attr::dictionary`] sorts them.
    pub fn new(kind: AttrKind<'_>) -> Attr {
        match kind {
            AttrKind::Unit => Attr::UNIT,
            AttrKind::Dictionary([]) => Attr::EMPTY_DICTIONARY,
            AttrKind::Array([]) => Attr::EMPTY_ARRAY,
            AttrKind::Location(LocationKind::Unknown) => Attr::UNKNOWN_LOCATION,
            AttrKind::Integer { ty, value } => Attr::integer(ty, value),
            AttrKind::String { bytes, ty: Some(Type::NONE) } => Attr::string(bytes),
            AttrKind::Opaque { dialect, data, ty: Some(Type::NONE) } => {
                Attr::intern(AttrKind::Opaque { dialect, data, ty: None })
            }
            AttrKind::Dense { ty, data, .. } => Attr::dense(ty, data),
            AttrKind::DenseStrings { ty, strings } => Attr::dense_strings(ty, strings),
            _ => Attr::intern(kind),
        }
    }

    /// Interns a structure that is in its stored form and is not one of the constants.
    #[inline]
    pub(crate) fn intern(kind: AttrKind<'_>) -> Attr {
        Attr::find_or_add(hash_of(&kind), |known| *known == kind, || kind.leak())
    }

    #[inline]
    fn find_or_add(
        hash: u64,
        matches: impl Fn(&AttrKind<'static>) -> bool,
        make: impl FnOnce() -> AttrKind<'static>,
    ) -> Attr {
        let make_entry = || {
            let kind = make();
            Entry { kind, summary: kind.summarize() }
        };
        let number = TABLE.intern(hash, |entry| matches(&entry.kind), make_entry);
        Attr(Handle::new(COMMON.len() + number as usize, TABLE.get(number).summary.may_have_alias))
    }

    #[inline]
    fn entry(self) -> &'static Entry {
        let position = self.0.position();
        COMMON.get(position).unwrap_or_else(|| TABLE.get((position - COMMON.len()) as u32))
    }

    /// The structure of this attribute.
    #[inline]
    pub fn kind(self) -> &'static AttrKind<'static> {
        &self.entry().kind
    }

    /// The handle as a number that is never 0 and is below 2^31. It differs from run to run.
    #[inline]
    pub const fn to_bits(self) -> u32 {
        self.0.to_bits()
    }

    /// The attribute whose [`to_bits`](Self::to_bits) gave `bits`, or `None` for 0.
    #[inline]
    pub fn from_bits(bits: u32) -> Option<Attr> {
        Handle::from_bits(bits).map(Attr)
    }

    /// Whether printing this attribute could mention an alias, a distinct attribute or a resource.
    #[inline]
    pub const fn may_have_alias(self) -> bool {
        self.0.may_have_alias()
    }

    #[inline]
    pub(crate) fn summary(self) -> Summary {
        self.entry().summary
    }

    /// How many levels of types and attributes this attribute has, itself included.
    #[inline]
    pub fn depth(self) -> u32 {
        self.summary().depth.into()
    }

    /// The size of this attribute with every shared part written out, in nodes. It saturates.
    #[inline]
    pub fn expanded_nodes(self) -> u32 {
        self.summary().expanded_nodes
    }

    /// The dialect attribute `def` with these parameters. They are not checked.
    pub fn dialect(def: &'static ParametricDef, params: &[Option<Attr>]) -> Attr {
        Attr::intern(AttrKind::Dialect { def, params })
    }

    /// The definition of a dialect attribute.
    #[inline]
    pub fn def(self) -> Option<&'static ParametricDef> {
        match *self.kind() {
            AttrKind::Dialect { def, .. } => Some(def),
            _ => None,
        }
    }

    /// The parameters of this attribute, if `wanted` defines it.
    #[inline]
    pub fn params_of(self, wanted: &ParametricDef) -> Option<&'static [Option<Attr>]> {
        match *self.kind() {
            AttrKind::Dialect { def, params } if std::ptr::eq(def, wanted) => Some(params),
            _ => None,
        }
    }

    /// How the definition of a dialect attribute implements `I`.
    pub fn interface<I: ?Sized + 'static>(self) -> Option<&'static I> {
        self.def()?.interfaces.get()
    }

    /// The type of the value that this attribute stands for. That of a plain string is `none`.
    #[inline]
    pub fn ty(self) -> Option<Type> {
        match *self.kind() {
            AttrKind::Integer { ty, .. }
            | AttrKind::WideInteger { ty, .. }
            | AttrKind::Dense { ty, .. }
            | AttrKind::DenseStrings { ty, .. }
            | AttrKind::DenseResource { ty, .. }
            | AttrKind::Sparse { ty, .. } => Some(ty),
            AttrKind::Float(value) => Some(Type::float(value.format())),
            AttrKind::String { ty, .. } | AttrKind::Opaque { ty, .. } => Some(ty.unwrap_or(Type::NONE)),
            AttrKind::Dialect { def, params } => def.attr_type(params),
            _ => None,
        }
    }
}
