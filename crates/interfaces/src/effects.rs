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
    let op = op.into();
    let def = op.def(ir);
    let mut effects = Effects::new();
    if def.has(Traits::NoMemoryEffect) {
        return Some(effects);
    }
    for declared in def.effects {
        match declared.on {
            Some(field) => {
                effects.extend(op.iter_values_of(ir, field).map(|value| Effect::on(declared.kind, value)));
            }
            None => effects.push(Effect::anywhere(declared.kind)),
        }
    }
    match op.interface::<dyn MemoryEffects>(ir) {
        Some(dynamic) => dynamic.add_effects(ir, &mut effects),
        None if def.effects.is_empty() && !def.has(Traits::RecursiveMemoryEffects) => return None,
        None => {}
    }
    Some(effects)
}

/// `op` and the nested ops whose effects count as its own.
fn contributors(ir: &Ir, op: Op) -> impl Iterator<Item = Op> {
    op.pre_order_where(ir, |op| op.has(ir, Traits::RecursiveMemoryEffects))
}

/// Whether the effects of `op` and of the ops in it are known, and `accept` takes each with its op.
#[inline]
fn all_effects(ir: &Ir, op: Op, mut accept: impl FnMut(Op, Effect) -> bool) -> bool {
    let traits = op.def(ir).traits;
    if traits.has(Traits::NoMemoryEffect) && !traits.has(Traits::RecursiveMemoryEffects) {
        return true;
    }
    let mut is_accepted = |op: Op| {
        op.has(ir, Traits::NoMemoryEffect)
            || own_effects(ir, op).is_some_and(|effects| effects.iter().all(|&effect| accept(op, effect)))
    };
    if traits.has(Traits::RecursiveMemoryEffects) {
        contributors(ir, op).all(is_accepted)
    } else {
        is_accepted(op)
    }
}

/// The effects of `op` with those of the ops in its regions, or `None` if any are unknown.
pub fn recursive_effects(ir: &Ir, op: impl Into<Op>) -> Option<Effects> {
    let mut effects = Effects::new();
    let is_known = has_only_effects(ir, op, |effect| {
        effects.push(effect);
        true
    });
    is_known.then_some(effects)
}

/// Whether the [recursive effects](recursive_effects) of `op` are known, and `accept` takes each.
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
