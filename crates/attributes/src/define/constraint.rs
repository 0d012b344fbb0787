//! Conditions on types and attributes, and the short forms that they allow in assembly formats.

use terrace_source::Result;

use super::{EnumDef, ParametricDef};
use crate::{Attr, AttrPrinter, Parser, Type};

/// A condition on a type.
///
/// ```
/// use terrace_attributes::TypeConstraint;
/// const MATRIX: TypeConstraint = TypeConstraint::new("a matrix", |ty| ty.rank() == Some(2));
/// ```
#[derive(Clone, Copy)]
pub struct TypeConstraint {
    /// A noun phrase that completes "must be ...", such as "a ranked tensor".
    pub summary: &'static str,
    /// Whether a type meets the condition.
    pub accepts: fn(Type) -> bool,
    /// The definition that all accepted types share. Assembly formats leave out its `!dialect.mnemonic`.
    pub def: Option<&'static ParametricDef>,
}

impl TypeConstraint {
    /// A condition on types that are written in full.
    pub const fn new(summary: &'static str, accepts: fn(Type) -> bool) -> Self {
        Self { summary, accepts, def: None }
    }
}

/// A condition on an attribute, and how assembly formats write an attribute that meets it.
#[derive(Clone, Copy)]
pub struct AttrConstraint {
    /// A noun phrase that completes "must be ...", such as "a string".
    pub summary: &'static str,
    /// Whether an attribute meets the condition.
    pub accepts: fn(Attr) -> bool,
    /// The form used in assembly formats.
    pub form: AttrForm,
}

impl AttrConstraint {
    /// A condition on attributes that are written in full.
    pub const fn new(summary: &'static str, accepts: fn(Attr) -> bool) -> Self {
        Self { summary, accepts, form: AttrForm::Any }
    }
}

/// How an assembly format writes an attribute, leaving out what its constraint implies.
#[derive(Clone, Copy)]
pub enum AttrForm {
    /// In full.
    Any,
    /// Without its type, which is this one: `3`.
    Typed(Type),
    /// As `unit`, or just by the presence of the optional group that it anchors.
    Unit,
    /// A string, as `@name`.
    SymbolName,
    /// A dense array of this element type, as `[1, 2]`.
    DenseArray(Type),
    /// An integer, as the names of its cases.
    Enum(&'static EnumDef),
    /// A dialect's attribute, without `#dialect.mnemonic`.
    Dialect(&'static ParametricDef),
    /// By hand-written functions.
    Custom {
        /// Reads the attribute. Gives `None`, having consumed nothing, if none starts here.
        parse: fn(&mut Parser<'_>) -> Result<Option<Attr>>,
        /// Writes the attribute.
        print: fn(&mut AttrPrinter<'_>, Attr),
    },
}

/// A kind of attribute as declarations name it: its constraint, and the Rust value that it stands for.
///
/// [`constraints`](super::constraints) has the stock ones, and [`attr_spec!`](crate::attr_spec) declares more.
pub trait AttrSpec {
    /// What accessors return.
    type Value;
    /// What constructors take.
    type Input<'a>: Copy + 'a;
    /// Which attributes are of this kind.
    const CONSTRAINT: &'static AttrConstraint;

    /// The value of `attr`.
    ///
    /// # Panics
    /// May panic if [`Self::CONSTRAINT`] does not accept `attr`.
    fn read(attr: Attr) -> Self::Value;

    /// The attribute that holds `value`.
    fn make(value: Self::Input<'_>) -> Attr;

    /// The value of `attr`, if it is of this kind.
    #[inline]
    fn try_read(attr: Attr) -> Option<Self::Value> {
        (Self::CONSTRAINT.accepts)(attr).then(|| Self::read(attr))
    }
}
