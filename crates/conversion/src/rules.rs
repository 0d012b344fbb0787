//! What a conversion consists of.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use terrace_ir::{Builder, Ir, Op, OpDef, OpKind, Type, Types, Value};

use crate::Converter;

type Pattern = Arc<dyn Fn(Op, &mut Converter<'_>) -> Option<()> + Send + Sync>;
type TypeRule = Arc<dyn Fn(Type, &Conversion) -> Option<Type> + Send + Sync>;
type Materializer = fn(&mut Builder<'_>, Value, Type) -> Option<Value>;
type Condition = fn(Op, &Ir, &Conversion) -> bool;

/// Rules for types, patterns for ops, and the target: which ops may remain.
///
/// An op that has patterns is converted if one applies. It is an error only if an op that is forbidden remains.
#[derive(Clone, Default)]
pub struct Conversion {
    type_rules: Vec<TypeRule>,
    materializers: Vec<Materializer>,
    patterns: FxHashMap<&'static OpDef, Vec<Pattern>>,
    conditions: FxHashMap<&'static OpDef, Condition>,
    forbidden_dialects: Vec<&'static str>,
    only_dialects: Option<&'static [&'static str]>,
    folded_ops: Option<fn(&OpDef) -> bool>,
    left_ops: Option<fn(Op, &Ir) -> bool>,
}

impl Conversion {
    /// A conversion that changes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a rule for types. The last rule to give an answer decides, and without one a type stays as it is.
    pub fn type_rule(
        &mut self,
        rule: impl Fn(Type, &Self) -> Option<Type> + Send + Sync + 'static,
    ) -> &mut Self {
        self.type_rules.push(Arc::new(rule));
        self
    }

    /// Adds a way to turn a value into another type, in place of a `builtin.unrealized_conversion_cast`.
    pub fn materializer(&mut self, materialize: Materializer) -> &mut Self {
        self.materializers.push(materialize);
        self
    }

    /// Adds a pattern for the ops of `def`, to be tried after those added before.
    ///
    /// A pattern that does not apply returns `None`, and must find that out before it builds anything.
    pub fn pattern<T: OpKind>(
        &mut self,
        def: &'static OpDef,
        pattern: impl Fn(T, &mut Converter<'_>) -> Option<()> + Send + Sync + 'static,
    ) -> &mut Self {
        assert!(T::matches(def), "the pattern does not take a {}", def.name);
        self.untyped_pattern(def, move |op, converter| pattern(T::assume(op), converter))
    }

    /// [`Conversion::pattern`] for a function that serves several kinds of op.
    pub fn untyped_pattern(
        &mut self,
        def: &'static OpDef,
        pattern: impl Fn(Op, &mut Converter<'_>) -> Option<()> + Send + Sync + 'static,
    ) -> &mut Self {
        self.patterns.entry(def).or_default().push(Arc::new(pattern));
        self
    }

    /// Adds a pattern that replaces an op by one of `to`, with the same operands, results and attributes.
    pub fn rename(&mut self, from: &'static OpDef, to: &'static OpDef) -> &mut Self {
        self.untyped_pattern(from, move |op, converter| converter.recreate_as(op, to).map(drop))
    }

    /// Leaves an op of `def` alone if `is_legal` accepts it, and otherwise forbids it.
    pub fn legal_if(&mut self, def: &'static OpDef, is_legal: Condition) -> &mut Self {
        self.conditions.insert(def, is_legal);
        self
    }

    /// Leaves alone each op that `is_left` accepts, whatever its kind.
    pub fn leave_where(&mut self, is_left: fn(Op, &Ir) -> bool) -> &mut Self {
        self.left_ops = Some(is_left);
        self
    }

    /// Folds the kinds of op that `is_folded` accepts before their patterns are tried, unless they are legal.
    ///
    /// A fold is not taken if it needs a constant of such a kind, for which there is no pattern.
    pub fn fold_where(&mut self, is_folded: fn(&OpDef) -> bool) -> &mut Self {
        self.folded_ops = Some(is_folded);
        self
    }

    /// Forbids the ops of a dialect to remain.
    pub fn forbid_dialect(&mut self, dialect: &'static str) -> &mut Self {
        self.forbidden_dialects.push(dialect);
        self
    }

    /// Forbids the ops of all other dialects to remain.
    pub fn allow_only(&mut self, dialects: &'static [&'static str]) -> &mut Self {
        self.only_dialects = Some(dialects);
        self
    }

    /// What `ty` becomes.
    pub fn convert_type(&self, ty: Type) -> Type {
        self.type_rules.iter().rev().find_map(|rule| rule(ty, self)).unwrap_or(ty)
    }

    /// What each of `types` becomes.
    pub fn convert_types(&self, types: &[Type]) -> Types {
        types.iter().map(|&ty| self.convert_type(ty)).collect()
    }

    /// Whether no operand or result of `op` has a type that changes: the usual condition for [`Self::legal_if`].
    pub fn has_converted_types(op: Op, ir: &Ir, conversion: &Self) -> bool {
        let mut types = op.iter_operands(ir).chain(op.iter_results(ir)).map(|value| value.ty(ir));
        types.all(|ty| conversion.convert_type(ty) == ty)
    }

    pub(crate) fn materializers(&self) -> &[Materializer] {
        &self.materializers
    }

    pub(crate) fn patterns_for(&self, def: &'static OpDef) -> &[Pattern] {
        self.patterns.get(def).map_or(&[], Vec::as_slice)
    }

    /// Whether the op must be left alone, if it has a condition.
    pub(crate) fn condition_of(&self, ir: &Ir, op: Op) -> Option<bool> {
        if self.left_ops.is_some_and(|is_left| is_left(op, ir)) {
            return Some(true);
        }
        self.conditions.get(op.def(ir)).map(|is_legal| is_legal(op, ir, self))
    }

    pub(crate) fn forbids(&self, def: &OpDef) -> bool {
        self.forbidden_dialects.contains(&def.dialect)
            || self.only_dialects.is_some_and(|allowed| !allowed.contains(&def.dialect))
    }

    pub(crate) fn converts_types(&self) -> bool {
        !self.type_rules.is_empty()
    }

    pub(crate) fn folds(&self, def: &OpDef) -> bool {
        self.folded_ops.is_some_and(|is_folded| is_folded(def))
    }

    /// Whether the driver needs to look at ops of this kind at all.
    pub(crate) fn concerns(&self, def: &'static OpDef) -> bool {
        self.patterns.contains_key(def)
            || self.conditions.contains_key(def)
            || self.forbids(def)
            || (def.may_fold() && self.folds(def))
    }
}
