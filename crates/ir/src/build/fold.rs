use smallvec::{SmallVec, smallvec};
use terrace_attributes::{Attr, Type};

use super::Builder;
use crate::{Op, OpDef, Traits, Value, Values};

/// An SSA value or a constant: what a fold gives for a result, and what a mixed list of sizes holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum ValueOrAttr {
    /// A value that exists.
    Value(Value),
    /// A constant.
    Attr(Attr),
}

impl From<Value> for ValueOrAttr {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<Attr> for ValueOrAttr {
    fn from(attr: Attr) -> Self {
        Self::Attr(attr)
    }
}

impl ValueOrAttr {
    /// The value, unless this is a constant.
    pub fn as_value(self) -> Option<Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    /// The constant, unless this is a value.
    pub fn as_attr(self) -> Option<Attr> {
        if let Self::Attr(attr) = self { Some(attr) } else { None }
    }

    /// The constant, or the constant that defines the value.
    pub fn constant(self, ir: &crate::Ir) -> Option<Attr> {
        self.as_attr().or_else(|| self.as_value()?.constant(ir))
    }
}

/// What a fold achieved.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Folded {
    /// It simplified the op itself.
    InPlace,
    /// Each result equals one of these, so the op is not needed.
    Into(SmallVec<[ValueOrAttr; 1]>),
}

impl<T: Into<ValueOrAttr>> From<T> for Folded {
    #[inline]
    fn from(only: T) -> Self {
        Self::Into(smallvec![only.into()])
    }
}

impl<T: Into<ValueOrAttr>> FromIterator<T> for Folded {
    fn from_iter<I: IntoIterator<Item = T>>(results: I) -> Self {
        Self::Into(results.into_iter().map(Into::into).collect())
    }
}

/// The traits that imply a fold.
const FOLDING_TRAITS: Traits = Traits::Commutative.and(Traits::Idempotent).and(Traits::Involution);

impl OpDef {
    /// Whether [`Builder::fold`] might simplify an op of this kind. A constant is as simple as it gets.
    #[inline]
    pub fn may_fold(&self) -> bool {
        !self.has(Traits::ConstantLike) && (self.fold.is_some() || self.traits.has_any(FOLDING_TRAITS))
    }
}

impl Builder<'_> {
    /// The constant that `value` is known to be. Folds ask this, so that an analysis can supply its own.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<Attr> {
        let assumed = self.assumed.iter().find(|(assumed, _)| *assumed == value);
        assumed.and_then(|&(_, constant)| value.in_own_type(self, constant?)).or_else(|| value.constant(self))
    }

    /// Runs the op's fold, and then those that its traits imply. The op is not replaced.
    pub fn fold(&mut self, op: impl Into<Op>) -> Option<Folded> {
        let op = op.into();
        let def = op.def(self);
        if let Some(value) = op.constant_value(self) {
            return Some(value.into());
        }
        let folded = match def.fold.and_then(|fold| fold(op, self)) {
            // In a graph region, an op can be its own operand.
            Some(Folded::Into(new)) if new.iter().any(|new| self.is_result_of(*new, op)) => None,
            Some(Folded::Into(new)) => return Some(Folded::Into(new)),
            in_place => in_place,
        };
        self.fold_by_traits(op, def).or(folded)
    }

    fn is_result_of(&self, item: ValueOrAttr, op: Op) -> bool {
        item.as_value().is_some_and(|value| value.defining_op(self) == Some(op))
    }

    /// [`Builder::fold`], taking each operand for the matching one of `constants`, and undoing any change.
    pub fn fold_assuming(
        &mut self,
        op: Op,
        constants: &[Option<Attr>],
    ) -> Option<SmallVec<[ValueOrAttr; 1]>> {
        let operands = op.operands(self);
        let (slots, attributes) = self.ir.attributes(op);
        let slots = SmallVec::<[u32; 6]>::from_slice(slots);
        let types = op.result_types(self);
        self.assumed
            .extend(operands.iter().copied().zip(constants.iter().copied()).filter(|pair| pair.1.is_some()));
        let folded = self.fold(op);
        self.assumed.clear();
        if !op.iter_operands(self).eq(operands.iter().copied()) {
            self.set_operands(op, &operands);
        }
        if folded.is_some() {
            op.iter_results(self).zip(types).for_each(|(result, ty)| self.set_type(result, ty));
            self.ir.edit_attributes(op, |new_slots, new_attributes| {
                new_slots.copy_from_slice(&slots);
                *new_attributes = attributes;
            });
        }
        if let Folded::Into(results) = folded? { Some(results) } else { None }
    }

    #[inline]
    fn fold_by_traits(&mut self, op: Op, def: &'static OpDef) -> Option<Folded> {
        if !def.traits.has_any(FOLDING_TRAITS) {
            return None;
        }
        let operands = op.operands(self);
        let same_op =
            |value: Value| value.defining_op(self).filter(|&inner| inner != op && inner.def(self) == def);
        let simpler = match operands[..] {
            [only] if def.has(Traits::Idempotent) => same_op(only).map(|_| only),
            [only] if def.has(Traits::Involution) => same_op(only).map(|inner| inner.operand(self, 0)),
            [left, right] if def.has(Traits::Idempotent) && left == right => Some(left),
            _ => None,
        };
        if let Some(simpler) = simpler.filter(|&value| !self.is_result_of(value.into(), op)) {
            return Some(simpler.into());
        }
        let is_constant = |value: &Value| self.constant(*value).is_some();
        if !def.has(Traits::Commutative) || operands.is_sorted_by_key(is_constant) {
            return None;
        }
        let mut sorted = operands.clone();
        sorted.sort_by_key(is_constant);
        self.set_operands(op, &sorted);
        Some(Folded::InPlace)
    }

    /// Creates a constant of type `ty` in the dialect of `like`, if that dialect can express it.
    pub fn materialize_constant(&mut self, like: &OpDef, value: Attr, ty: Type) -> Option<Op> {
        self.context().dialect(like.dialect)?.materialize_constant?(self, value, ty)
    }

    /// The values for what `op` folded into, with constants created at the insertion point.
    ///
    /// Returns `None`, leaving nothing behind, if a constant cannot be created or a type would change.
    pub fn materialize_folded(&mut self, op: Op, results: &[ValueOrAttr]) -> Option<Values> {
        let (mut values, mut created) = (Values::new(), SmallVec::<[Op; 2]>::new());
        for (result, &new) in op.iter_results(self).zip(results) {
            let ty = result.ty(self);
            let value = match new {
                ValueOrAttr::Value(value) => Some(value),
                ValueOrAttr::Attr(constant) => {
                    self.materialize_constant(op.def(self), constant, ty).map(|op| {
                        created.push(op);
                        op.result(self, 0)
                    })
                }
            };
            let Some(value) = value.filter(|value| value.ty(self) == ty) else {
                self.erase_ops(&created);
                return None;
            };
            values.push(value);
        }
        Some(values)
    }

    /// Folds an op that was just built and has no uses, and returns what stands for its results.
    pub fn folded_results(&mut self, op: impl Into<Op>) -> Values {
        let op = op.into();
        if !op.has(self, Traits::ConstantLike) {
            while let Some(folded) = self.fold(op) {
                let Folded::Into(results) = folded else { continue };
                let Some(values) = self.materialize_folded(op, &results) else { break };
                self.erase_op(op);
                return values;
            }
        }
        op.results(self)
    }

    /// [`Builder::folded_results`] of an op with one result.
    pub fn folded(&mut self, op: impl Into<Op>) -> Value {
        self.folded_results(op)[0]
    }
}
