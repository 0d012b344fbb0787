use rustc_hash::{FxHashMap, FxHashSet};
use terrace_interfaces::{LoopLike, is_pure};
use terrace_ir::{InsertPoint, Ir, Op, Region, Traits};
use terrace_rewrite::{Pass, PassContext, Statistic, for_each_body};
use terrace_source::Result;

const HOISTED: Statistic = Statistic::new("num-hoisted", "moves of an op out of a loop");

/// Moves the pure ops whose operands do not change in a loop to just before it, inner loops first.
#[derive(Clone, Copy, Default, Debug)]
pub struct LoopInvariantCodeMotion;

impl Pass for LoopInvariantCodeMotion {
    const NAME: &str = "loop-invariant-code-motion";
    const DOC: &str = "Moves pure ops that give the same result in every iteration out of their loops";
    const STATISTICS: &[Statistic] = &[HOISTED];

    fn run(&self, ir: &mut Ir, op: Op, context: &mut PassContext) -> Result {
        let counts = for_each_body(ir, op, |ir, root| hoist_from_loops(ir, root, &mut PureOps::default()));
        context.count(HOISTED, counts.iter().sum());
        Ok(())
    }
}

/// What [`hoist_from_loops`] may move, as far as that does not follow from the operands.
pub trait HoistingRule {
    /// Whether ops may leave `region` of `op`.
    fn is_loop(&self, ir: &Ir, op: Op, region: Region) -> bool;

    /// Whether `op` is of a kind that can move.
    fn is_movable(&mut self, ir: &Ir, op: Op) -> bool;

    /// How many of `loops`, which are around `op` and are listed outermost first, it may leave.
    fn reach(&mut self, _ir: &Ir, _op: Op, loops: &[Op]) -> usize {
        loops.len()
    }
}

/// Moves each op in `root` to just before the outermost loop in which its operands do not change, as far as
/// `rule` allows. An op that holds others goes after those. Returns how often an op has left a loop.
pub fn hoist_from_loops(ir: &mut Ir, root: Op, rule: &mut dyn HoistingRule) -> usize {
    let mut walk = Walk { rule, owners: Vec::new(), levels: FxHashMap::default(), count: 0 };
    walk.regions(ir, root, 0);
    walk.count
}

struct Walk<'a> {
    rule: &'a mut dyn HoistingRule,
    /// The ops around the region that is being visited, outermost first.
    owners: Vec<Op>,
    /// For that region and those around it, how many of the owners they are in.
    levels: FxHashMap<Region, usize>,
    count: usize,
}

impl Walk<'_> {
    /// The owners from `first_loop` on are all loops.
    fn regions(&mut self, ir: &mut Ir, owner: Op, first_loop: usize) {
        self.owners.push(owner);
        let level = self.owners.len();
        for index in 0..owner.region_count(ir) {
            let region = owner.region(ir, index);
            let first_loop =
                if level > 1 && self.rule.is_loop(ir, owner, region) { first_loop } else { level };
            self.levels.insert(region, level);
            let may_matter = |op: &Op| first_loop < level || op.region_count(ir) > 0;
            for op in region.ops(ir).filter(may_matter).collect::<Vec<_>>() {
                if op.region_count(ir) > 0 && op.inner_arena(ir).is_none() {
                    self.regions(ir, op, first_loop);
                }
                self.hoist(ir, op, first_loop);
            }
            self.levels.remove(&region);
        }
        self.owners.pop();
    }

    fn hoist(&mut self, ir: &mut Ir, op: Op, first_loop: usize) -> Option<()> {
        let level = self.owners.len();
        let first = self.level_needed(ir, op, first_loop)?;
        if first == level || op.has(ir, Traits::Terminator) || !self.rule.is_movable(ir, op) {
            return None;
        }
        let first = op
            .pre_order_in_body(ir)
            .skip(1)
            .try_fold(first, |first, inner| self.level_needed(ir, inner, first))?;
        let reach = self.rule.reach(ir, op, &self.owners[first..]);
        ir.builder().move_op(op, InsertPoint::Before(*self.owners.get(level - reach)?));
        self.count += reach;
        Some(())
    }

    /// How many owners `op` must stay in for its operands, and at least `least`. `None` if that is all of them.
    fn level_needed(&self, ir: &Ir, op: Op, least: usize) -> Option<usize> {
        let mut levels = op.iter_operands(ir).filter_map(|value| self.levels.get(&value.parent_region(ir)?));
        levels.try_fold(least, |most, &level| (level < self.owners.len()).then_some(most.max(level)))
    }
}

#[derive(Default)]
struct PureOps {
    /// Ops with regions that were found impure, which spares each loop around them a search of its own.
    impure: FxHashSet<Op>,
}

impl HoistingRule for PureOps {
    fn is_loop(&self, ir: &Ir, op: Op, region: Region) -> bool {
        op.interface::<dyn LoopLike>(ir).is_some_and(|op| op.loop_regions(ir).contains(&region))
    }

    fn is_movable(&mut self, ir: &Ir, op: Op) -> bool {
        if op.region_count(ir) == 0 {
            return is_pure(ir, op);
        }
        let holds_impure = op.children(ir).any(|inner| self.impure.contains(&inner));
        let is_movable = !(holds_impure && op.has(ir, Traits::RecursiveMemoryEffects)) && is_pure(ir, op);
        self.impure.extend((!is_movable).then_some(op));
        is_movable
    }
}
