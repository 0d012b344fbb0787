//! What ops do to memory.
//!
//! An op's effects are known if it has [`Traits::NoMemoryEffect`] or [`Traits::RecursiveMemoryEffects`],
//! declares some, or implements [`MemoryEffects`]. Any other op may do anything.

use smallvec::SmallVec;
use terrace_ir::{Arity, DeclaredEffect, EffectKind, Ir, Op, OpInterface, Traits, Value};

use crate::AnyOp;

/// One thing that an op does to memory.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Effect {
    /// What happens.
    pub kind: EffectKind,
    /// The buffer that it happens to, or `None` for any memory.
    pub on: Option<Value>,
}

impl Effect {
    /// An effect on the buffer `value`.
    pub fn on(kind: EffectKind, value: Value) -> Self {
        Self { kind, on: Some(value) }
    }

    /// An effect on any memory.
    pub fn anywhere(kind: EffectKind) -> Self {
        Self { kind, on: None }
    }

    /// Whether this allocates, on the heap or on the stack.
    pub fn is_allocation(self) -> bool {
        matches!(self.kind, EffectKind::Allocate | EffectKind::AllocateOnStack)
    }
}

/// A short list of effects.
pub type Effects = SmallVec<[Effect; 4]>;

/// An op whose effects depend on its operands or attributes.
pub trait MemoryEffects: AnyOp {
    /// Adds the effects that the op has beyond those that it declares.
    fn add_effects(&self, ir: &Ir, effects: &mut Effects);
}

impl OpInterface for dyn MemoryEffects {}

/// The effects of `op` without those of the ops in its regions, or `None` if they are unknown.
pub fn own_effects(ir: &Ir, op: impl Into<Op>) -> Option<Effects> {
    let mut effects = Effects::new();
    let is_known = all_own_effects(ir, op.into(), |effect| {
        effects.push(effect);
        true
    });
    is_known.then_some(effects)
}

/// Whether the effects of `op` itself are known, and `accept` takes each.
#[inline]
fn all_own_effects(ir: &Ir, op: Op, mut accept: impl FnMut(Effect) -> bool) -> bool {
    let def = op.def(ir);
    if def.has(Traits::NoMemoryEffect) {
        return true;
    }
    let accepts_declared = def.effects.iter().all(|declared| match declared.on {
        Some(field) => op.iter_values_of(ir, field).all(|value| accept(Effect::on(declared.kind, value))),
        None => accept(Effect::anywhere(declared.kind)),
    });
    if !accepts_declared {
        return false;
    }
    let Some(dynamic) = op.interface::<dyn MemoryEffects>(ir) else {
        return !def.effects.is_empty() || def.has(Traits::RecursiveMemoryEffects);
    };
    let mut effects = Effects::new();
    dynamic.add_effects(ir, &mut effects);
    effects.into_iter().all(accept)
}

/// Whether the effects of `op` and of the ops in it are known, and `accept` takes each with its op.
#[inline]
fn all_effects(ir: &Ir, op: Op, mut accept: impl FnMut(Op, Effect) -> bool) -> bool {
    let is_recursive = |op: Op| op.has(ir, Traits::RecursiveMemoryEffects);
    let mut accepts_all = |op: Op| all_own_effects(ir, op, |effect| accept(op, effect));
    if is_recursive(op) { op.pre_order_where(ir, is_recursive).all(accepts_all) } else { accepts_all(op) }
}

/// Whether the effects of `op` and of the ops in its regions are known, and `accept` takes each.
#[inline]
pub fn has_only_effects(ir: &Ir, op: impl Into<Op>, mut accept: impl FnMut(Effect) -> bool) -> bool {
    all_effects(ir, op.into(), |_, effect| accept(effect))
}

/// Whether `op` or an op in it has an effect of this kind, or has unknown effects.
pub fn might_have_effect(ir: &Ir, op: impl Into<Op>, kind: EffectKind) -> bool {
    !has_only_effects(ir, op, |effect| effect.kind != kind)
}

/// Whether `op` and the ops in it are known to leave memory alone.
#[inline]
pub fn is_memory_effect_free(ir: &Ir, op: impl Into<Op>) -> bool {
    has_only_effects(ir, op, |_| false)
}

/// Whether `op` could be erased if its results were unused: it only reads, or allocates its own results.
#[inline]
pub fn would_be_trivially_dead(ir: &Ir, op: impl Into<Op>) -> bool {
    let op = op.into();
    let is_unobservable = |actor: Op, effect: Effect| {
        let is_on_own_result = || effect.on.is_some_and(|value| value.defining_op(ir) == Some(actor));
        effect.kind == EffectKind::Read || (effect.is_allocation() && is_on_own_result())
    };
    let is_needed = Traits::Terminator.and(Traits::Unregistered).and(Traits::Symbol);
    let def = op.def(ir);
    // Stores are the commonest ops without users, so they are told at a glance.
    let always_writes = |effect: &DeclaredEffect| {
        effect.kind == EffectKind::Write
            && effect
                .on
                .and_then(|field| def.signature.group(field))
                .is_none_or(|group| group.arity == Arity::Single)
    };
    !def.traits.has_any(is_needed)
        && !def.effects.iter().any(always_writes)
        && all_effects(ir, op, is_unobservable)
}

/// Whether `op` is unused and can be erased.
#[inline]
pub fn is_trivially_dead(ir: &Ir, op: impl Into<Op>) -> bool {
    let op = op.into();
    op.is_unused(ir) && would_be_trivially_dead(ir, op)
}
