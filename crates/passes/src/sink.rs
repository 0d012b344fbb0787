use rustc_hash::FxHashMap;
use terrace_interfaces::{
    RegionBranch, ShapedDim, feeds_affine_operand, is_memory_effect_free, is_pure, is_top_of_affine_scope,
};
use terrace_ir::{InsertPoint, Ir, Op, Region, Traits};
use terrace_rewrite::{Pass, PassContext, Statistic, for_each_body, ops_in_body};
use terrace_source::Result;

const SUNK: Statistic = Statistic::new("num-sunk", "moves of an op into a region");

/// Moves each op without effects into the region that alone uses it, if that region runs at most once.
#[derive(Clone, Copy, Default, Debug)]
pub struct ControlFlowSink;

impl Pass for ControlFlowSink {
    const NAME: &str = "control-flow-sink";
    const DOC: &str = "Moves ops into the conditional regions that alone use them";
    const STATISTICS: &[Statistic] = &[SUNK];

    fn run(&self, ir: &mut Ir, op: Op, context: &mut PassContext) -> Result {
        let counts = for_each_body(ir, op, |ir, root| {
            let ops = ops_in_body(ir, root).into_iter();
            let regions: Vec<_> = ops.flat_map(|op| regions_run_at_most_once(ir, op)).collect();
            regions.into_iter().map(|region| sink_into(ir, region)).sum::<usize>()
        });
        context.count(SUNK, counts.iter().sum());
        Ok(())
    }
}

fn regions_run_at_most_once(ir: &Ir, op: Op) -> Vec<Region> {
    let Some(branch) = op.interface::<dyn RegionBranch>(ir) else { return Vec::new() };
    let constants: Vec<_> = op.iter_operands(ir).map(|operand| operand.constant(ir)).collect();
    let is_rare = |region: &Region| {
        branch.invocation_bounds(ir, region.position(ir), &constants).upper.is_some_and(|upper| upper <= 1)
    };
    op.regions(ir).filter(is_rare).collect()
}

/// Returns how many ops came into `region`.
fn sink_into(ir: &mut Ir, region: Region) -> usize {
    let (Some(entry), Some(parent)) = (region.entry(ir), region.parent_op(ir)) else { return 0 };
    let mut outside_users = FxHashMap::<Op, OutsideUsers>::default();
    let mut pending: Vec<Op> = region.ops(ir).collect();
    let mut count = 0;
    while let Some(user) = pending.pop() {
        for operand in user.operands(ir) {
            let Some(op) = operand.defining_op(ir).filter(|&op| region.ancestor_of(ir, op).is_none()) else {
                continue;
            };
            if !outside_users.entry(op).or_default().any(ir, op, region)
                && is_memory_effect_free(ir, op)
                && !op.has(ir, Traits::Terminator)
                && !op.contains(ir, parent)
                && !would_spoil_affine_symbol(ir, op)
            {
                let start = InsertPoint::start(ir, entry);
                ir.builder().move_op(op, start);
                pending.push(op);
                count += 1;
            }
        }
    }
    count
}

/// Whether a result of `op` is an affine symbol only where it stands. Sizes and arithmetic on symbols are so anywhere.
fn would_spoil_affine_symbol(ir: &Ir, op: Op) -> bool {
    let is_on_indices = op.iter_operands(ir).chain(op.iter_results(ir)).all(|value| value.ty(ir).is_index());
    let stays_symbol = op.implements::<dyn ShapedDim>(ir) || is_on_indices && is_pure(ir, op);
    !stays_symbol
        && is_top_of_affine_scope(ir, op.parent_block(ir))
        && feeds_affine_operand(ir, op.iter_results(ir).flat_map(|result| result.uses(ir)))
}

/// Some users of an op that were outside a region. They spare a search of all its uses for each one inside.
#[derive(Default)]
struct OutsideUsers {
    users: Vec<Op>,
    /// Doubles whenever all of `users` have come inside, so searches are few.
    batch: usize,
}

impl OutsideUsers {
    fn any(&mut self, ir: &Ir, op: Op, region: Region) -> bool {
        let is_outside = |user: &Op| region.ancestor_of(ir, *user).is_none();
        while self.users.pop_if(|user| !is_outside(user)).is_some() {}
        if self.users.is_empty() {
            self.batch = 2 * self.batch + 1;
            self.users.extend(op.users(ir).filter(is_outside).take(self.batch));
        }
        !self.users.is_empty()
    }
}
