//! `--affine-loop-invariant-code-motion`.

use terrace_affine::{AffineAccess, ForOp, IfOp, ParallelOp};
use terrace_api::prelude::*;
use terrace_dependence::{Aliasing, Legality, Obstacle};
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption, Survey};

use crate::function::{CALL_SITES, FUNCTIONS, aliasing, explained, loops_in, remarks_option};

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
        for op in loops_in(ir, function) {
            for (kept, obstacle) in hoist_invariants(ir, &aliasing, op) {
                explained::<()>(ir, self.remarks, kept, "hoisted", Err(obstacle));
            }
        }
        Ok(())
    }
}

/// Moves the ops of the body of `op` that do the same in every iteration to just before it, where that is legal.
///
/// Returns those that had to stay although their operands do not change.
pub fn hoist_invariants(ir: &mut Ir, aliasing: &Aliasing, op: ForOp) -> Vec<(Op, Obstacle)> {
    let (body, mut hoisting) = (op.block(ir), Legality::new(ir, aliasing).hoisting(op));
    let (mut hoisted, mut is_hoisted, mut kept) = (Vec::new(), FxHashSet::default(), Vec::new());
    for candidate in body.ops_without_terminator(ir) {
        // Any other value is from outside the loop, or from inside the candidate.
        let is_invariant = |value: Value| {
            value.parent_block(ir) != body || value.defining_op(ir).is_some_and(|op| is_hoisted.contains(&op))
        };
        if candidate
            .pre_order(ir)
            .all(|inner| inner.iter_operands(ir).all(is_invariant) && is_movable(ir, inner))
        {
            match hoisting.allows(candidate) {
                Ok(()) => {
                    is_hoisted.insert(candidate);
                    hoisted.push(candidate);
                }
                Err(obstacle) => kept.push((candidate, obstacle)),
            }
        }
    }
    drop(hoisting);
    hoisted.into_iter().for_each(|invariant| ir.builder().move_op(invariant, InsertPoint::before(op)));
    kept
}

fn is_movable(ir: &Ir, op: Op) -> bool {
    op.is::<ForOp>(ir)
        || op.is::<IfOp>(ir)
        || op.is::<ParallelOp>(ir)
        || is_memory_effect_free(ir, op)
        || op.implements::<dyn AffineAccess>(ir)
}
