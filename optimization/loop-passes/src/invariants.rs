//! `--affine-loop-invariant-code-motion`.

use terrace_affine::{AffineAccess, ForOp, IfOp, ParallelOp};
use terrace_api::prelude::*;
use terrace_dependence::{Aliasing, Hoisting, Obstacle};
use terrace_passes::{HoistingRule, hoist_from_loops};
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption, Survey};

use crate::function::{CALL_SITES, FUNCTIONS, aliasing, explained, remarks_option};

/// Moves what is the same in every iteration of an affine loop to just before it, inner loops first.
#[derive(Clone, Default, Debug)]
pub struct AffineInvariantCodeMotion {
    /// Whether to say why an op whose operands do not change stays in its loop.
    pub remarks: bool,
}

impl Pass for AffineInvariantCodeMotion {
    const NAME: &str = "affine-loop-invariant-code-motion";
    const DOC: &str = "Moves ops, loads and stores that are the same in every iteration out of affine loops";
    const ANCHOR: Anchor = FUNCTIONS;
    const SURVEY: Option<Survey> = CALL_SITES;

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![remarks_option(&mut self.remarks)]
    }

    fn run(&self, ir: &mut Ir, function: Op, context: &mut PassContext) -> Result {
        let aliasing = aliasing(ir, function, context);
        for (kept, obstacle) in hoist_invariants(ir, &aliasing, function) {
            explained::<()>(ir, self.remarks, kept, "hoisted", Err(obstacle));
        }
        Ok(())
    }
}

/// Moves the ops in `root` out of the `affine.for` loops in which they do not change, where that is legal.
///
/// Returns those that had to stay in such a loop.
pub fn hoist_invariants(ir: &mut Ir, aliasing: &Aliasing, root: Op) -> Vec<(Op, Obstacle)> {
    let mut rule = AffineRule { hoisting: Hoisting::new(aliasing, root), kept: Vec::new() };
    hoist_from_loops(ir, root, &mut rule);
    rule.kept
}

struct AffineRule<'a> {
    hoisting: Hoisting<'a>,
    kept: Vec<(Op, Obstacle)>,
}

impl HoistingRule for AffineRule<'_> {
    fn is_loop(&self, ir: &Ir, op: Op, _: Region) -> bool {
        op.is::<ForOp>(ir)
    }

    fn is_movable(&mut self, ir: &Ir, op: Op) -> bool {
        is_movable(ir, op)
    }

    fn reach(&mut self, ir: &Ir, op: Op, loops: &[Op]) -> usize {
        if !op.pre_order(ir).skip(1).all(|inner| is_movable(ir, inner)) {
            return 0;
        }
        let (reach, verdict) = self.hoisting.reach(ir, op, loops.iter().rev().copied().map(ForOp::assume));
        self.kept.extend(verdict.err().map(|obstacle| (op, obstacle)));
        reach
    }
}

fn is_movable(ir: &Ir, op: Op) -> bool {
    op.is::<ForOp>(ir)
        || op.is::<IfOp>(ir)
        || op.is::<ParallelOp>(ir)
        || is_memory_effect_free(ir, op)
        || op.implements::<dyn AffineAccess>(ir)
}
