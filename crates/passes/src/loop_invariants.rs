use std::collections::VecDeque;

use terrace_interfaces::{LoopLike, is_pure};
use terrace_ir::{InsertPoint, Ir, Op, Region, Traits, Value};
use terrace_rewrite::{Pass, PassContext, Statistic, for_each_body, ops_in_body};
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
        let counts = for_each_body(ir, op, |ir, root| {
            let mut count = 0;
            for op in ops_in_body(ir, root) {
                if op.region_count(ir) > 0
                    && op.inner_arena(ir).is_none()
                    && let Some(loop_op) = op.interface::<dyn LoopLike>(ir)
                {
                    count += loop_op
                        .loop_regions(ir)
                        .into_iter()
                        .map(|region| hoist(ir, &*loop_op, region))
                        .sum::<usize>();
                }
            }
            count
        });
        context.count(HOISTED, counts.iter().sum());
        Ok(())
    }
}

/// Returns how many ops left `region`.
fn hoist(ir: &mut Ir, loop_op: &dyn LoopLike, region: Region) -> usize {
    let mut pending: VecDeque<Op> = region.ops(ir).collect();
    let mut count = 0;
    while let Some(op) = pending.pop_front() {
        if op.parent_region(ir) == Some(region) && is_invariant(ir, loop_op, region, op) {
            ir.builder().move_op(op, InsertPoint::Before(loop_op.as_op()));
            pending.extend(op.users(ir).filter(|user| user.parent_region(ir) == Some(region)));
            count += 1;
        }
    }
    count
}

fn is_invariant(ir: &Ir, loop_op: &dyn LoopLike, region: Region, op: Op) -> bool {
    let is_outside =
        |value: Value| value.parent_region(ir) != Some(region) && loop_op.is_defined_outside(ir, value);
    let captures_only_invariants = || {
        let mut operands = op.pre_order(ir).skip(1).flat_map(|inner| inner.iter_operands(ir));
        operands.all(|value| is_outside(value) || value.is_defined_inside(ir, op))
    };
    !op.has(ir, Traits::Terminator)
        && op.iter_operands(ir).all(is_outside)
        && is_pure(ir, op)
        && (op.region_count(ir) == 0 || captures_only_invariants())
}
