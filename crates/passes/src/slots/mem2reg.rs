use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};
use terrace_interfaces::{
    Branch, Disposal, MemorySlot, PromotableAccess, PromotableAllocation, PromotableUser,
};
use terrace_ir::{Block, Builder, InsertPoint, Ir, Op, Region, Value};
use terrace_rewrite::{Pass, PassContext, PassOption, Statistic, for_each_body, ops_in_body};
use terrace_source::Result;

use super::blockers::Blockers;
use super::flow::Flow;
use super::just_after;

const PROMOTED: Statistic = Statistic::new("promoted slots", "slots that became values");
const ARGUMENTS: Statistic = Statistic::new("new block args", "block arguments added");

/// Replaces memory that is only loaded and stored, all in one region, by values and block arguments.
#[derive(Clone, Copy, Debug)]
pub struct Mem2Reg {
    /// Has no effect, here as in MLIR, whose pipelines set it.
    region_simplify: bool,
}

impl Default for Mem2Reg {
    fn default() -> Self {
        Self { region_simplify: true }
    }
}

impl Pass for Mem2Reg {
    const NAME: &str = "mem2reg";
    const DOC: &str = "Turns memory that is only loaded and stored into values";
    const STATISTICS: &[Statistic] = &[PROMOTED, ARGUMENTS];

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![PassOption::new(
            "region-simplify",
            "Accepted as in MLIR; it has no effect",
            &mut self.region_simplify,
        )]
    }

    fn run(&self, ir: &mut Ir, op: Op, context: &mut PassContext) -> Result {
        let counts = for_each_body(ir, op, |ir, root| {
            let mut pending = ops_in_body(ir, root);
            pending.retain(|op| op.implements::<dyn PromotableAllocation>(ir));
            let mut promoter = Promoter::default();
            // A slot whose address was stored in another can go once that one has.
            loop {
                let promoted = promoter.slot_count;
                pending = pending.into_iter().filter_map(|op| promoter.promote_one_slot(ir, op)).collect();
                if promoter.slot_count == promoted {
                    return (promoted, promoter.argument_count);
                }
            }
        });
        context.count(PROMOTED, counts.iter().map(|count| count.0).sum());
        context.count(ARGUMENTS, counts.iter().map(|count| count.1).sum());
        Ok(())
    }
}

#[derive(Default)]
struct Promoter {
    flows: FxHashMap<Region, Flow>,
    slot_count: usize,
    argument_count: usize,
}

impl Promoter {
    /// Promotes the first slot of `op` that can be, and returns the op that allocates the rest.
    fn promote_one_slot(&mut self, ir: &mut Ir, op: Op) -> Option<Op> {
        let allocation = op.interface::<dyn PromotableAllocation>(ir)?;
        for slot in allocation.promotable_slots(ir) {
            let Some(blockers) = blockers_of(ir, slot) else { continue };
            let region = slot.pointer.parent_region(ir).filter(|region| region.has_dominance(ir))?;
            let flow = self.flows.entry(region).or_insert_with(|| Flow::new(ir, region));
            let Some(plan) = Plan::new(ir, &*allocation, slot, blockers, flow) else { continue };
            self.slot_count += 1;
            self.argument_count += plan.merges.len();
            return plan.carry_out(&mut Builder::before(ir, op));
        }
        Some(op)
    }
}

/// The uses that must go, if there are some and all can.
fn blockers_of(ir: &Ir, slot: MemorySlot) -> Option<Blockers> {
    let blockers = Blockers::close(slot.pointer.uses(ir).collect(), |user, blocking, more| {
        match user.interface::<dyn PromotableAccess>(ir) {
            Some(access) => {
                user.parent_region(ir) == slot.pointer.parent_region(ir)
                    && access.can_promote(ir, slot, blocking, more)
            }
            None => user
                .interface::<dyn PromotableUser>(ir)
                .is_some_and(|user| user.can_remove_uses(ir, blocking, more)),
        }
    });
    blockers.filter(|blockers| !blockers.users.is_empty())
}

/// How one slot becomes values. Its cost depends on where the slot is live, not on the size of the region.
struct Plan<'a> {
    allocation: &'a dyn PromotableAllocation,
    slot: MemorySlot,
    flow: &'a Flow,
    /// With each user after those that dominate it.
    blockers: Blockers,
    /// The loads and stores of each block, in order.
    accesses: FxHashMap<Block, Vec<Box<dyn PromotableAccess>>>,
    /// The blocks that get an argument.
    merges: FxHashSet<Block>,
}

/// What the slot holds before each access, and what each store leaves in it.
#[derive(Default)]
struct Contents {
    before: FxHashMap<Op, Value>,
    after: FxHashMap<Op, Value>,
}

impl Contents {
    /// `value`, or if that was loaded from the slot, what the load found.
    fn before_loads(&self, ir: &Ir, value: Value) -> Value {
        let found = |value: &Value| self.before.get(&value.defining_op(ir)?).copied();
        std::iter::successors(Some(value), found).last().unwrap_or(value)
    }
}

impl<'a> Plan<'a> {
    fn new(
        ir: &Ir,
        allocation: &'a dyn PromotableAllocation,
        slot: MemorySlot,
        mut blockers: Blockers,
        flow: &'a Flow,
    ) -> Option<Self> {
        let (home, region) = (slot.pointer.parent_block(ir), slot.pointer.parent_region(ir)?);
        blockers.users.sort_by(|(first, _), (second, _)| {
            let [first, second] = [*first, *second].map(|op| region.ancestor_of(ir, op).unwrap_or(op));
            match (first.parent_block(ir), second.parent_block(ir)) {
                (one, other) if one != other => flow.rank(one).cmp(&flow.rank(other)),
                _ if first == second => Ordering::Equal,
                _ if first.is_before(ir, second) => Ordering::Less,
                _ => Ordering::Greater,
            }
        });
        let mut accesses = FxHashMap::<_, Vec<_>>::default();
        // Each run of the allocation starts afresh, so no value flows into its block.
        let (mut writers, mut readers) = (FxHashSet::from_iter([home]), Vec::new());
        for &(user, _) in &blockers.users {
            let Some(access) = user.interface::<dyn PromotableAccess>(ir) else { continue };
            let block = user.parent_block(ir);
            readers.extend((access.loads_from(ir, slot) && !writers.contains(&block)).then_some(block));
            writers.extend(access.stores_to(ir, slot).then_some(block));
            accesses.entry(block).or_default().push(access);
        }
        let merges = flow.merge_points(ir, &writers, readers);
        let are_branches_known =
            merges.iter().flat_map(|block| block.uses(ir)).all(|edge| edge.op.implements::<dyn Branch>(ir));
        are_branches_known.then_some(Self { allocation, slot, flow, blockers, accesses, merges })
    }

    /// Returns the op that allocates the remaining slots.
    fn carry_out(self, b: &mut Builder<'_>) -> Option<Op> {
        let start = InsertPoint::start(b, self.slot.pointer.parent_block(b));
        let default = b.at(start, |b| self.allocation.default_value(b, self.slot));
        let contents = self.trace_contents(b, default);
        self.remove_blockers(b, &contents);
        self.allocation.finish_promotion(b, self.slot, Some(default))
    }

    /// Follows the slot's value down the dominator tree, adding block arguments and feeding them.
    fn trace_contents(&self, b: &mut Builder<'_>, default: Value) -> Contents {
        let Self { slot, flow, .. } = *self;
        let mut blocks: Vec<Block> = self.accesses.keys().chain(&self.merges).copied().collect();
        blocks.extend(self.merges.iter().flat_map(|block| block.predecessors(b)));
        blocks.sort_unstable_by_key(|&block| flow.rank(block));
        blocks.dedup();
        let mut contents = Contents::default();
        let mut dominators: Vec<(Block, Value)> = Vec::new();
        for block in blocks {
            let is_reachable = flow.tree.is_reachable(block);
            while dominators
                .pop_if(|(above, _)| !is_reachable || !flow.tree.dominates(*above, block))
                .is_some()
            {}
            let mut value = dominators.last().map_or(default, |&(_, value)| value);
            if self.merges.contains(&block) {
                b.location = slot.pointer.location(b);
                value = b.add_argument(block, slot.element);
                b.at(InsertPoint::start(b, block), |b| self.allocation.on_block_argument(b, slot, value));
            }
            for access in self.accesses.get(&block).into_iter().flatten() {
                let op = access.as_op();
                // Unreachable code may define a value after its use, so nothing is passed on in it.
                contents.before.insert(op, if is_reachable { value } else { default });
                if is_reachable && access.stores_to(b, slot) {
                    value = just_after(b, op, |b| access.stored_value(b, slot, value));
                    contents.after.insert(op, value);
                }
            }
            if let Some(branch) = block.last_op(b).and_then(|op| op.interface::<dyn Branch>(b)) {
                for index in 0..branch.as_op().successor_count(b) {
                    if self.merges.contains(&branch.as_op().successor(b, index)) {
                        branch.append_forwarded(b, index, &[value]);
                    }
                }
            }
            dominators.push((block, value));
        }
        contents
    }

    /// Goes backwards, so that a load is replaced only after everything that was given its result.
    fn remove_blockers(&self, b: &mut Builder<'_>, contents: &Contents) {
        let (mut erased, mut stores, mut observers) = (Vec::new(), Vec::new(), Vec::new());
        for (op, blocking) in self.blockers.users.iter().rev() {
            let disposal = if let Some(access) = op.interface::<dyn PromotableAccess>(b) {
                stores.extend(contents.after.get(op).map(|&value| (*op, value)));
                just_after(b, *op, |b| access.promote(b, self.slot, blocking, contents.before[op]))
            } else {
                let user = op.interface::<dyn PromotableUser>(b).expect("every blocker agreed to go");
                let disposal = just_after(b, *op, |b| user.remove_uses(b, blocking));
                observers.extend(user.wants_stored_values().then_some(user));
                disposal
            };
            erased.extend((disposal == Disposal::Erase).then_some(*op));
        }
        if !observers.is_empty() {
            stores.iter_mut().for_each(|(_, value)| *value = contents.before_loads(b, *value));
        }
        for observer in observers {
            just_after(b, observer.as_op(), |b| observer.visit_stored_values(b, &stores));
        }
        b.erase_ops(&erased);
    }
}
