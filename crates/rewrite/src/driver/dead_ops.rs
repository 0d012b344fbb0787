//! Telling whether an op is dead, for a driver that asks again after every change inside it.

use rustc_hash::FxHashMap;
use terrace_interfaces::would_be_trivially_dead;
use terrace_ir::{Ir, Op, Traits};

#[derive(Default)]
pub(super) struct DeadOps {
    /// For an op with regions, a child whose effects kept it alive. While that holds, nothing is searched.
    witnesses: FxHashMap<Op, Op>,
}

impl DeadOps {
    /// Whether `op` is unused and can be erased.
    #[inline]
    pub fn contains(&mut self, ir: &Ir, op: Op) -> bool {
        op.is_unused(ir) && !self.is_observable(ir, op)
    }

    fn is_observable(&mut self, ir: &Ir, op: Op) -> bool {
        if !op.has(ir, Traits::RecursiveMemoryEffects) {
            return !would_be_trivially_dead(ir, op);
        }
        let is_still_child = |child: &Op| !child.is_erased(ir) && child.parent_op(ir) == Some(op);
        let witness = self.witnesses.get(&op).copied().filter(is_still_child);
        if witness.is_some_and(|child| self.is_observable(ir, child)) {
            return true;
        }
        if would_be_trivially_dead(ir, op) {
            return false;
        }
        let has_effects = |child: &Op| {
            !child.def(ir).traits.has_any(Traits::Terminator.and(Traits::Symbol))
                && !would_be_trivially_dead(ir, *child)
        };
        self.witnesses.extend(op.children(ir).find(has_effects).map(|child| (op, child)));
        true
    }
}
