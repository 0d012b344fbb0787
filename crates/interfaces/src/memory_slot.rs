//! Memory that can become SSA values (`--mem2reg`), or be split into its parts (`--sroa`).
//!
//! A *blocking use* is one that must go before the slot can. Each method that gets a builder finds it
//! where new ops belong.

use rustc_hash::FxHashMap;
use terrace_ir::{Attr, Builder, Ir, Op, OpInterface, Type, Use, Value};

use crate::AnyOp;

/// Memory that holds one value.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct MemorySlot {
    /// The pointer or memref that addresses it.
    pub pointer: Value,
    /// The type of the value.
    pub element: Type,
}

/// A slot whose value has parts.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct DestructurableSlot {
    /// The whole slot.
    pub slot: MemorySlot,
    /// The index and the type of each part.
    pub parts: Vec<(Attr, Type)>,
}

impl DestructurableSlot {
    /// The type of the part at `index`.
    pub fn part_type(&self, index: Attr) -> Option<Type> {
        self.parts.iter().find(|part| part.0 == index).map(|part| part.1)
    }
}

/// The slots that replace the used parts of one, by index.
pub type Subslots = FxHashMap<Attr, MemorySlot>;

/// What the pass is to do with an op that has been rewritten.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Disposal {
    /// Leave it.
    Keep,
    /// Erase it.
    Erase,
}

/// An op that allocates slots which may become values.
pub trait PromotableAllocation: AnyOp {
    /// The slots.
    fn promotable_slots(&self, ir: &Ir) -> Vec<MemorySlot>;

    /// Creates the value that a load gets before anything was stored.
    fn default_value(&self, b: &mut Builder<'_>, slot: MemorySlot) -> Value;

    /// Hears of a block argument that was added to hold the slot's value.
    fn on_block_argument(&self, _b: &mut Builder<'_>, _slot: MemorySlot, _argument: Value) {}

    /// Removes the unused slot, and returns the op that allocates the others, if there are any.
    ///
    /// By default, this erases the op, and the default value if nothing uses that.
    fn finish_promotion(&self, b: &mut Builder<'_>, _slot: MemorySlot, default: Option<Value>) -> Option<Op> {
        if let Some(unused) = default.and_then(|value| value.defining_op(b)).filter(|op| op.is_unused(b)) {
            b.erase_op(unused);
        }
        b.erase_op(self.as_op());
        None
    }
}

impl OpInterface for dyn PromotableAllocation {}

/// An op that loads from or stores to a slot.
pub trait PromotableAccess: AnyOp {
    /// Whether the op reads the slot's value.
    fn loads_from(&self, _ir: &Ir, _slot: MemorySlot) -> bool {
        false
    }

    /// Whether the op gives the slot a new value.
    fn stores_to(&self, _ir: &Ir, _slot: MemorySlot) -> bool {
        false
    }

    /// The slot's value after an op that stores to it, where `reaching` is the value before.
    fn stored_value(&self, _b: &mut Builder<'_>, _slot: MemorySlot, reaching: Value) -> Value {
        reaching
    }

    /// Whether the op can do without its `blocking` uses. Adds the uses that must then go too to `more`.
    fn can_promote(&self, ir: &Ir, slot: MemorySlot, blocking: &[Use], more: &mut Vec<Use>) -> bool;

    /// Does without the `blocking` uses, given that the slot holds `reaching`.
    ///
    /// By default, the result of a load is replaced by `reaching`, and the op is erased.
    fn promote(&self, b: &mut Builder<'_>, slot: MemorySlot, _blocking: &[Use], reaching: Value) -> Disposal {
        if self.loads_from(b, slot) {
            let loaded = self.as_op().result(b, 0);
            b.replace_uses(loaded, reaching);
        }
        Disposal::Erase
    }
}

impl OpInterface for dyn PromotableAccess {}

/// An op that uses a slot's pointer without accessing it, such as a cast or a lifetime marker.
pub trait PromotableUser: AnyOp {
    /// Whether the op can do without its `blocking` uses. Adds the uses that must then go too to `more`.
    ///
    /// By default it can, once its own results are unused.
    fn can_remove_uses(&self, ir: &Ir, _blocking: &[Use], more: &mut Vec<Use>) -> bool {
        more.extend(self.as_op().iter_results(ir).flat_map(|result| result.uses(ir)));
        true
    }

    /// Does without the `blocking` uses. By default, the op is erased.
    fn remove_uses(&self, _b: &mut Builder<'_>, _blocking: &[Use]) -> Disposal {
        Disposal::Erase
    }

    /// Whether the op wants [`PromotableUser::visit_stored_values`] to be called.
    fn wants_stored_values(&self) -> bool {
        false
    }

    /// Hears of each op that stored to the slot and of the value that it stored, before they are erased.
    fn visit_stored_values(&self, _b: &mut Builder<'_>, _stores: &[(Op, Value)]) {}
}

impl OpInterface for dyn PromotableUser {}

/// An op that allocates slots which may be split.
pub trait DestructurableAllocation: AnyOp {
    /// The slots.
    fn destructurable_slots(&self, ir: &Ir) -> Vec<DestructurableSlot>;

    /// Allocates a slot for the part at `index`, which has the type `element`.
    fn allocate_part(
        &self,
        b: &mut Builder<'_>,
        slot: &DestructurableSlot,
        index: Attr,
        element: Type,
    ) -> MemorySlot;

    /// Removes the unused slot, and returns the op that allocates the others. By default, erases the op.
    fn finish_destructuring(&self, b: &mut Builder<'_>, _slot: &DestructurableSlot) -> Option<Op> {
        b.erase_op(self.as_op());
        None
    }
}

impl OpInterface for dyn DestructurableAllocation {}

/// An op that addresses parts of a slot, and could address separate slots instead.
pub trait DestructurableAccessor: AnyOp {
    /// Whether it can. Adds the indices of the parts that it uses to `used`, and the slots that it
    /// derives, and that must not be accessed out of bounds, to `derived`.
    fn can_rewire(
        &self,
        ir: &Ir,
        slot: &DestructurableSlot,
        used: &mut Vec<Attr>,
        derived: &mut Vec<MemorySlot>,
    ) -> bool;

    /// Addresses `subslots` in place of `slot`.
    fn rewire(&self, b: &mut Builder<'_>, slot: &DestructurableSlot, subslots: &Subslots) -> Disposal;
}

impl OpInterface for dyn DestructurableAccessor {}

/// An op that can tell whether it stays within a slot.
pub trait SafeSlotAccess: AnyOp {
    /// Whether it does, provided that all accesses stay within the slots that it adds to `derived`.
    fn stays_within(&self, ir: &Ir, slot: MemorySlot, derived: &mut Vec<MemorySlot>) -> bool;
}

impl OpInterface for dyn SafeSlotAccess {}
