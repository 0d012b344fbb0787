//! `--sccp`: sparse conditional constant propagation.

use terrace_dataflow::{BodySolution, Constant, ConstantPropagation, solve};
use terrace_interfaces::would_be_trivially_dead;
use terrace_ir::{Block, Builder, Ir, Op, Value};
use terrace_rewrite::{ConstantPool, Pass, PassContext, for_each_body};
use terrace_source::Result;

/// Replaces each value that is one constant on every path that can run, across branches and calls.
#[derive(Default)]
pub struct Sccp;

impl Pass for Sccp {
    const NAME: &str = "sccp";
    const DOC: &str = "Propagates constants along the branches and calls that can run";

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        let solution = solve(ir, op, &ConstantPropagation);
        for_each_body(ir, op, |ir, owner| {
            let arena = owner.inner_arena(ir).unwrap_or(owner.arena());
            if let Some(found) = solution.body(arena) {
                Replacer { found, constants: ConstantPool::new() }
                    .run(&mut Builder::before(ir, owner), owner);
            }
        });
        Ok(())
    }
}

struct Replacer<'a> {
    found: &'a BodySolution<Option<Constant>>,
    constants: ConstantPool,
}

impl Replacer<'_> {
    fn run(&mut self, b: &mut Builder<'_>, owner: Op) {
        let mut blocks = Vec::new();
        push_blocks(b, owner, &mut blocks);
        while let Some(block) = blocks.pop() {
            if !self.found.is_live(block) {
                continue;
            }
            let mut next = block.first_op(b);
            while let Some(op) = next {
                next = op.next(b);
                let replaced = op.iter_results(b).filter(|&result| self.replace(b, block, result)).count();
                if replaced > 0 && replaced == op.result_count(b) && would_be_trivially_dead(b, op) {
                    b.erase_op(op);
                } else if op.region_count(b) > 0 && op.inner_arena(b).is_none() {
                    push_blocks(b, op, &mut blocks);
                }
            }
            for argument in block.arguments(b) {
                self.replace(b, block, argument);
            }
        }
    }

    /// Gives the uses of `value`, which `block` defines, to a constant if it is one.
    #[inline]
    fn replace(&mut self, b: &mut Builder<'_>, block: Block, value: Value) -> bool {
        let Some(&Some(constant)) = self.found.fact(value) else { return false };
        let ty = value.ty(b);
        let new = self.constants.get_or_create(b, block, constant.source, constant.value, ty);
        new.filter(|new| new.ty(b) == ty).map(|new| b.replace_uses(value, new)).is_some()
    }
}

/// Stacks the blocks of `op` so that those of each region come off first to last.
fn push_blocks(ir: &Ir, op: Op, blocks: &mut Vec<Block>) {
    for region in op.regions(ir) {
        blocks.extend(std::iter::successors(region.last_block(ir), |block| block.previous(ir)));
    }
}
