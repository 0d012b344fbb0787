use smallvec::SmallVec;
use terrace_ir::{Attr, Builder, Op, OpDef, Traits, Type, ValueOrAttr};

use crate::{Facts, ForwardAnalysis};

const FOLDING_TRAITS: Traits = Traits::Idempotent.and(Traits::Involution);

/// The constant that a value always is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Constant {
    /// The constant.
    pub value: Attr,
    /// The kind of op that folded to it, whose dialect can create an op for it.
    pub source: &'static OpDef,
}

/// Finds the values that are constant, by folding each op as if its operands were what they are known to be.
pub struct ConstantPropagation;

impl ForwardAnalysis for ConstantPropagation {
    /// `None` for a value that varies.
    type Fact = Option<Constant>;

    fn unknown(&self, _: Type) -> Self::Fact {
        None
    }

    fn join(&self, old: &Self::Fact, new: &Self::Fact) -> Self::Fact {
        old.filter(|_| self.constant(old) == self.constant(new))
    }

    fn constant(&self, fact: &Self::Fact) -> Option<Attr> {
        fact.map(|constant| constant.value)
    }

    fn transfer(&self, b: &mut Builder<'_>, op: Op, facts: &mut Facts<'_, Self>) {
        let source = op.def(b);
        if let Some(value) = op.constant_value(b) {
            return facts.add(b, op.result(b, 0), Some(Constant { value, source }));
        }
        // A fold that changed a region could not be undone.
        let may_fold =
            (source.fold.is_some() || source.traits.has_any(FOLDING_TRAITS)) && op.region_count(b) == 0;
        let constants: SmallVec<[_; 4]> = op.iter_operands(b).map(|value| facts.constant(value)).collect();
        let Some(folded) = may_fold.then(|| b.fold_assuming(op, &constants)).flatten() else {
            return op.iter_results(b).for_each(|result| facts.add(b, result, None));
        };
        for (result, folded) in op.iter_results(b).zip(folded) {
            let fact = match folded {
                ValueOrAttr::Attr(value) => Some(Some(Constant { value, source })),
                ValueOrAttr::Value(value) if value.ty(b) == result.ty(b) => {
                    facts.watch(b, value, op).copied()
                }
                ValueOrAttr::Value(_) => Some(None),
            };
            fact.into_iter().for_each(|fact| facts.add(b, result, fact));
        }
    }
}
