use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use terrace_interfaces::{
    DestructurableAccessor, DestructurableAllocation, DestructurableSlot, Disposal, PromotableUser,
    SafeSlotAccess, Subslots,
};
use terrace_ir::{Attr, Builder, Ir, Op, Type};
use terrace_rewrite::{Pass, PassContext, Statistic, for_each_body, ops_in_body};
use terrace_source::Result;

use super::blockers::Blockers;
use super::just_after;

const SPLIT: Statistic = Statistic::new("destructured slots", "slots that were split");
const SHRUNK: Statistic = Statistic::new("slots with memory benefit", "split slots with unused parts");

/// Splits memory whose parts are only addressed by constants into one allocation for each used part.
#[derive(Clone, Copy, Default, Debug)]
pub struct Sroa;

impl Pass for Sroa {
    const NAME: &str = "sroa";
    const DOC: &str = "Splits small allocations into one for each part that is used";
    const STATISTICS: &[Statistic] = &[SPLIT, SHRUNK];

    fn run(&self, ir: &mut Ir, op: Op, context: &mut PassContext) -> Result {
        let shrunk: Vec<bool> = for_each_body(ir, op, split_all).concat();
        context.count(SPLIT, shrunk.len());
        context.count(SHRUNK, shrunk.iter().filter(|&&shrunk| shrunk).count());
        Ok(())
    }
}

/// Returns, for each slot that was split, whether it had unused parts.
fn split_all(ir: &mut Ir, root: Op) -> Vec<bool> {
    let mut pending = VecDeque::from(ops_in_body(ir, root));
    pending.retain(|op| op.implements::<dyn DestructurableAllocation>(ir));
    let mut shrunk = Vec::new();
    // One split can allow another, as when a copy of the whole becomes copies of the parts.
    let mut failures_in_a_row = 0;
    while failures_in_a_row < pending.len()
        && let Some(op) = pending.pop_front()
    {
        let Some(allocation) = op.interface::<dyn DestructurableAllocation>(ir) else { continue };
        match allocation.destructurable_slots(ir).into_iter().find_map(|slot| Plan::new(ir, slot)) {
            Some(plan) => {
                shrunk.push(plan.used.len() < plan.slot.parts.len());
                pending.extend(plan.carry_out(&mut Builder::before(ir, op), &*allocation));
                failures_in_a_row = 0;
            }
            None => {
                pending.push_back(op);
                failures_in_a_row += 1;
            }
        }
    }
    shrunk
}

struct Plan {
    slot: DestructurableSlot,
    /// The index and the type of each part that is addressed.
    used: Vec<(Attr, Type)>,
    accessors: Vec<Box<dyn DestructurableAccessor>>,
    blockers: Blockers,
}

impl Plan {
    fn new(ir: &Ir, slot: DestructurableSlot) -> Option<Self> {
        let pointer = Some(slot.slot.pointer).filter(|pointer| !pointer.is_unused(ir))?;
        let (mut indices, mut derived, mut accessors, mut blocking) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut rewired = FxHashSet::default();
        for one in pointer.uses(ir) {
            let accessor = one.op.interface::<dyn DestructurableAccessor>(ir);
            match accessor.filter(|accessor| accessor.can_rewire(ir, &slot, &mut indices, &mut derived)) {
                Some(accessor) => accessors.extend(rewired.insert(one.op).then_some(accessor)),
                None => blocking.push(one),
            }
        }
        let mut checked = FxHashSet::default();
        while let Some(part) = derived.pop() {
            for one in part.pointer.uses(ir).filter(|&one| checked.insert(one)) {
                let access = one.op.interface::<dyn SafeSlotAccess>(ir);
                if !access.is_some_and(|access| access.stays_within(ir, part, &mut derived)) {
                    blocking.push(one);
                }
            }
        }
        let blockers = Blockers::close(blocking, |user, blocking, more| {
            !rewired.contains(&user)
                && user
                    .interface::<dyn PromotableUser>(ir)
                    .is_some_and(|user| user.can_remove_uses(ir, blocking, more))
        })?;
        let mut seen = FxHashSet::default();
        indices.retain(|&index| seen.insert(index));
        let used =
            indices.into_iter().map(|index| Some((index, slot.part_type(index)?))).collect::<Option<_>>()?;
        Some(Self { slot, used, accessors, blockers })
    }

    /// Returns the allocations that are worth another look.
    fn carry_out(self, b: &mut Builder<'_>, allocation: &dyn DestructurableAllocation) -> Vec<Op> {
        let (mut subslots, mut allocations, mut erased) = (Subslots::default(), Vec::new(), Vec::new());
        just_after(b, allocation.as_op(), |b| {
            for &(index, element) in &self.used {
                let part = allocation.allocate_part(b, &self.slot, index, element);
                allocations.extend(part.pointer.defining_op(b));
                subslots.insert(index, part);
            }
        });
        for (op, blocking) in self.blockers.users.iter().rev() {
            let user = op.interface::<dyn PromotableUser>(b).expect("every blocker agreed to go");
            let disposal = just_after(b, *op, |b| user.remove_uses(b, blocking));
            erased.extend((disposal == Disposal::Erase).then_some(*op));
        }
        for accessor in &self.accessors {
            let disposal = just_after(b, accessor.as_op(), |b| accessor.rewire(b, &self.slot, &subslots));
            erased.extend((disposal == Disposal::Erase).then_some(accessor.as_op()));
        }
        b.erase_ops(&erased);
        allocations.extend(allocation.finish_destructuring(b, &self.slot));
        allocations
    }
}
