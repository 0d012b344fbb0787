//! The definition of a dialect's type or attribute.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};

use smallvec::SmallVec;
use terrace_source::{Place, Result, bail, ensure};
use terrace_support::Interfaces;

use super::{AttrConstraint, ParamFormat, Spacing};
use crate::{Attr, AttrKind, AttrPrinter, Parser, Type, TypeKind};

/// The parameters of one type or attribute, in declared order. An absent optional one is `None`.
pub type Params = SmallVec<[Option<Attr>; 4]>;

type Verifier = fn(&'static ParametricDef, &[Option<Attr>]) -> Result;
type AliasNamer = fn(&[Option<Attr>]) -> Option<Cow<'static, str>>;
type TypeFinder = fn(&[Option<Attr>]) -> Type;

/// Everything about one type or attribute of a dialect. Definitions are compared by address.
///
/// `types!` and `attributes!` write these as statics. One made at run time is leaked, and its hooks find
/// their state through [`interfaces`](Self::interfaces).
pub struct ParametricDef {
    /// The name of the dialect.
    pub dialect: &'static str,
    /// The name within the dialect.
    pub mnemonic: &'static str,
    /// What it is, for users.
    pub doc: &'static str,
    /// The parameters.
    pub params: &'static [ParamDef],
    /// How the text after the mnemonic is written.
    pub syntax: ParamSyntax,
    /// Further rules, checked once each parameter meets its own constraint.
    pub verify: Option<Verifier>,
    /// Suggests a name under which the printer defines a value once, at the top of the file.
    pub alias: Option<AliasNamer>,
    /// The type of a typed attribute, or the tensor whose shape and element type a shaped type has.
    pub type_of: Option<TypeFinder>,
    /// The interfaces that it implements.
    pub interfaces: Interfaces,
}

/// One parameter of a [`ParametricDef`].
#[derive(Clone, Copy)]
pub struct ParamDef {
    /// Its name, which is also its key in a `struct(...)` list.
    pub name: &'static str,
    /// What it may be, and how it is written.
    pub constraint: &'static AttrConstraint,
    /// Whether it may be left out.
    pub presence: ParamPresence,
}

/// Whether a parameter may be left out.
#[derive(Clone, Copy)]
pub enum ParamPresence {
    /// It may not.
    Required,
    /// It may, and is then `None`.
    Optional,
    /// It may, and then holds this value, which in turn is not printed.
    Default(fn() -> Attr),
}

/// How the parameters of a [`ParametricDef`] are written.
#[derive(Clone, Copy)]
pub enum ParamSyntax {
    /// As a table of elements describes.
    Format(&'static [ParamFormat]),
    /// By hand-written functions.
    Hooks {
        /// Reads what follows the mnemonic.
        parse: fn(&'static ParametricDef, &mut Parser<'_>) -> Result<Params>,
        /// Writes what follows the mnemonic.
        print: fn(&[Option<Attr>], &mut AttrPrinter<'_>),
    },
}

impl ParamDef {
    pub(super) fn is_required(&self) -> bool {
        matches!(self.presence, ParamPresence::Required)
    }

    /// What the parameter holds when it is left out.
    pub(super) fn default(&self) -> Option<Attr> {
        match self.presence {
            ParamPresence::Default(make) => Some(make()),
            _ => None,
        }
    }
}

impl ParametricDef {
    /// A definition without parameters or hooks, to complete with struct update syntax.
    pub const fn new(dialect: &'static str, mnemonic: &'static str) -> Self {
        Self {
            dialect,
            mnemonic,
            doc: "",
            params: &[],
            syntax: ParamSyntax::Format(&[]),
            verify: None,
            alias: None,
            type_of: None,
            interfaces: Interfaces::new(&[]),
        }
    }

    /// The type with these parameters, which are not verified.
    #[inline]
    pub fn make_type(&'static self, params: &[Option<Attr>]) -> Type {
        Type::new(TypeKind::Dialect { def: self, params })
    }

    /// The attribute with these parameters, which are not verified.
    #[inline]
    pub fn make_attr(&'static self, params: &[Option<Attr>]) -> Attr {
        Attr::new(AttrKind::Dialect { def: self, params })
    }

    /// The parameters of `ty`, if this is its definition.
    #[inline]
    pub fn type_params(&self, ty: Type) -> Option<&'static [Option<Attr>]> {
        match *ty.kind() {
            TypeKind::Dialect { def, params } if def == self => Some(params),
            _ => None,
        }
    }

    /// The parameters of `attr`, if this is its definition.
    #[inline]
    pub fn attr_params(&self, attr: Attr) -> Option<&'static [Option<Attr>]> {
        match *attr.kind() {
            AttrKind::Dialect { def, params } if def == self => Some(params),
            _ => None,
        }
    }

    /// Checks the number of parameters, the constraint of each, and the definition's own rules.
    pub fn verify_params(&'static self, params: &[Option<Attr>]) -> Result {
        let (wanted, given) = (self.params.len(), params.len());
        ensure!(wanted == given, "'{self}' takes {wanted} parameters, but was given {given}");
        for (ParamDef { name, constraint, presence }, value) in self.params.iter().zip(params) {
            match (*value, presence) {
                (Some(value), _) if !(constraint.accepts)(value) => {
                    bail!("parameter '{name}' of '{self}' must be {}, but is {value}", constraint.summary)
                }
                (Some(_), _) | (None, ParamPresence::Optional) => {}
                (None, _) => bail!("'{self}' needs its parameter '{name}'"),
            }
        }
        self.verify.map_or(Ok(()), |verify| verify(self, params))
    }

    /// Reads and verifies what follows the mnemonic.
    pub fn parse_body(&'static self, parser: &mut Parser<'_>) -> Result<Params> {
        let start = parser.offset();
        parser.enter()?;
        let params = match self.syntax {
            ParamSyntax::Format(format) => self.parse_format(format, parser),
            ParamSyntax::Hooks { parse, .. } => parse(self, parser),
        };
        parser.leave();
        params
            .and_then(|params| self.verify_params(&params).map(|()| params))
            .map_err(|error| error.or_at(|| Place::Offset(start)))
    }

    /// Whether the next token can begin what follows the mnemonic. Hand-written syntax is taken to begin with `<`.
    pub fn body_starts(&self, parser: &mut Parser<'_>) -> bool {
        match self.syntax {
            ParamSyntax::Format(format) => self.format_starts(format, parser),
            ParamSyntax::Hooks { .. } => parser.at("<"),
        }
    }

    /// Writes what follows the mnemonic. It begins with a space where the mnemonic needs one after it.
    pub fn print_body(&self, params: &[Option<Attr>], printer: &mut AttrPrinter<'_>) {
        match self.syntax {
            ParamSyntax::Format(format) => {
                self.print_format(format, params, &mut { Spacing::START }, printer)
            }
            ParamSyntax::Hooks { print, .. } => print(params, printer),
        }
    }

    /// Reads a type of this definition, with or without its name, as a type attribute, if one starts here.
    pub fn parse_type_attr(&'static self, parser: &mut Parser<'_>) -> Result<Option<Attr>> {
        let is_present = parser.peek() == b'!' || self.body_starts(parser);
        is_present.then(|| parser.stripped_type(self).map(Attr::from_type)).transpose()
    }

    /// Writes a type attribute as [`parse_type_attr`](Self::parse_type_attr) reads it.
    pub fn print_type_attr(printer: &mut AttrPrinter<'_>, attr: Attr) {
        match attr.as_type() {
            Some(ty) => printer.stripped_type(ty),
            None => printer.attr(attr),
        };
    }

    /// The alias that the value with these parameters would like.
    pub fn alias_name(&self, params: &[Option<Attr>]) -> Option<Cow<'static, str>> {
        self.alias?(params)
    }

    /// The type of the attribute with these parameters, if it is a typed attribute.
    pub fn attr_type(&self, params: &[Option<Attr>]) -> Option<Type> {
        self.type_of.map(|type_of| type_of(params))
    }
}

impl PartialEq for ParametricDef {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for ParametricDef {}

impl Hash for ParametricDef {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

/// Shows `dialect.mnemonic`.
impl fmt::Display for ParametricDef {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.dialect, self.mnemonic)
    }
}

impl fmt::Debug for ParametricDef {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Joins lists of definitions into one, in a constant: `join_defs![ATTRIBUTES, ENUM_ATTRIBUTES]`.
#[macro_export]
macro_rules! join_defs {
    ($($list:expr),+ $(,)?) => {
        &const { $crate::join_def_lists::<{ 0 $(+ $list.len())+ }>(&[$($list),+]) }
    };
}

/// The `N` definitions in `lists`, for [`join_defs!`].
#[doc(hidden)]
pub const fn join_def_lists<const N: usize>(
    mut lists: &[&[&'static ParametricDef]],
) -> [&'static ParametricDef; N] {
    static UNFILLED: ParametricDef = ParametricDef::new("", "");
    let mut joined = [&UNFILLED; N];
    let mut unfilled = joined.as_mut_slice();
    while let [list, later @ ..] = lists {
        let (filled, rest) = unfilled.split_at_mut(list.len());
        filled.copy_from_slice(list);
        (unfilled, lists) = (rest, later);
    }
    joined
}
