use terrace_attributes::{Attr, Name, ParametricDef, Type};
use terrace_source::Result;
use terrace_support::Interfaces;

use crate::{Builder, Ir, Op, OpDef, Pattern};

type ConstantHook = fn(&mut Builder<'_>, Attr, Type) -> Option<Op>;
type AttributeHook = fn(Op, &Ir, Name, Attr) -> Result;

/// A namespace of ops, types and attributes.
///
/// Declare one as a `static`, with `..Dialect::new(name, doc)` for what it does not need.
pub struct Dialect {
    /// The prefix of its ops' names.
    pub name: &'static str,
    /// What it is for, in a sentence.
    pub doc: &'static str,
    /// The `OPS` table of each of its `ops!` declarations.
    pub ops: &'static [&'static [OpDef]],
    /// Finds, by its full name, an op that is not in those tables because it is defined on first use.
    pub late_op: fn(&str) -> Option<&'static OpDef>,
    /// The table of each of its `types!` declarations.
    pub types: &'static [&'static [&'static ParametricDef]],
    /// The table of each of its `attributes!` and `enums!` declarations.
    pub attributes: &'static [&'static [&'static ParametricDef]],
    /// The dialects whose ops its folds, patterns and syntax create.
    pub dependencies: &'static [&'static Dialect],
    /// Creates the op that yields a constant which one of its folds returned.
    pub materialize_constant: Option<ConstantHook>,
    /// Checks a discardable attribute, on any op, whose name starts with this dialect's.
    pub verify_attribute: Option<AttributeHook>,
    /// Canonicalizations that are tried on ops of any dialect, before the op's own.
    pub patterns: &'static [Pattern],
    /// The kinds of op that `patterns` may apply to. By default, all.
    pub pattern_roots: fn(&OpDef) -> bool,
    /// Whether ops that it does not declare are accepted as unregistered ones.
    pub allows_unknown_ops: bool,
    /// Behaviour for the whole dialect, such as its rules for inlining.
    pub interfaces: Interfaces,
}

impl Dialect {
    /// A dialect with nothing in it.
    pub const fn new(name: &'static str, doc: &'static str) -> Self {
        Self {
            name,
            doc,
            ops: &[],
            late_op: |_| None,
            types: &[],
            attributes: &[],
            dependencies: &[],
            materialize_constant: None,
            verify_attribute: None,
            patterns: &[],
            pattern_roots: |_| true,
            allows_unknown_ops: false,
            interfaces: Interfaces::new(&[]),
        }
    }

    /// Every op of its tables, in declaration order.
    pub fn op_defs(&self) -> impl Iterator<Item = &'static OpDef> + use<> {
        self.ops.iter().copied().flatten()
    }
}
