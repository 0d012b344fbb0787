//! Finds the nests of a function, and puts a better form in the place of each.

use terrace_api::prelude::*;
use terrace_dependence::Aliasing;
use terrace_scf as scf;

use crate::emit::{Guards, emit};
use crate::lift::{Assumptions, Nest, is_loop, lift, unproved_symbols};

/// The most neighbouring loops that are taken as one nest, so that they may be fused.
const MAX_ROOTS: usize = 4;

/// The most pairs of buffers that are compared at run time.
const MAX_CHECKS: usize = 128;

/// Calls `improve` for each largest nest under `root`, with its first loop. If that gives `true`, the nest is
/// replaced, where necessary behind a check of its buffers and its bounds.
pub fn rewrite_nests(
    ir: &mut Ir,
    root: Op,
    aliasing: &Aliasing,
    assumptions: Assumptions,
    mut improve: impl FnMut(&Ir, Op, &mut Nest) -> bool,
) {
    let inner_blocks = |ir: &Ir, op: Op| -> Vec<Block> {
        op.regions(ir)
            .filter(|region| region.has_dominance(ir))
            .flat_map(|region| region.blocks(ir))
            .collect()
    };
    let mut blocks = inner_blocks(ir, root);
    while let Some(block) = blocks.pop() {
        let mut next = block.first_op(ir);
        while let Some(op) = next {
            let Some((roots, mut nest, rivals)) = nest_from(ir, op, aliasing, assumptions) else {
                if op.region_count(ir) > 0 && !op.has(ir, Traits::IsolatedFromAbove) {
                    blocks.extend(inner_blocks(ir, op));
                }
                next = op.next(ir);
                continue;
            };
            next = roots[roots.len() - 1].next(ir);
            let symbols = if assumptions.trusts_bounds { Values::new() } else { unproved_symbols(ir, &nest) };
            if improve(ir, op, &mut nest) {
                replace(&mut Builder::before(ir, op), &roots, &nest, &Guards { rivals, symbols });
            }
        }
    }
}

type Checks = Vec<(Value, Value)>;

/// As many loops from `first` on as make one nest, with the pairs of their buffers that may overlap.
fn nest_from(
    ir: &Ir,
    first: Op,
    aliasing: &Aliasing,
    assumptions: Assumptions,
) -> Option<(Vec<Op>, Nest, Checks)> {
    if !is_loop(ir, first) || has_irregular_bounds(ir, first) {
        return None;
    }
    let (mut roots, mut best) = (Vec::new(), None);
    for op in
        std::iter::successors(Some(first), |op| op.next(ir)).take(MAX_ROOTS).take_while(|&op| is_loop(ir, op))
    {
        roots.push(op);
        let Some(nest) = lift(ir, &roots, assumptions) else { break };
        let Some(checks) = checks(ir, &nest, aliasing) else { break };
        best = Some((roots.clone(), nest, checks));
        if op.result_count(ir) > 0 {
            break;
        }
    }
    best
}

/// Whether an outer loop finds the bounds of `op` in memory. Such loops, as over a sparse row, are mostly short.
fn has_irregular_bounds(ir: &Ir, op: Op) -> bool {
    let Some(op) = op.cast::<scf::ForOp>(ir) else { return false };
    let is_irregular = |bound: Value| {
        let source = bound.defining_op(ir).filter(|source| source.operand_count(ir) > 0);
        source.is_some_and(|source| source.ancestors(ir).any(|outer| outer.implements::<dyn LoopLike>(ir)))
    };
    is_irregular(op.lower_bound(ir)) || is_irregular(op.upper_bound(ir))
}

fn checks(ir: &Ir, nest: &Nest, aliasing: &Aliasing) -> Option<Checks> {
    let pairs = nest
        .memrefs
        .iter()
        .enumerate()
        .flat_map(|(at, second)| nest.memrefs[..at].iter().map(move |first| (first, second)));
    let rivals = pairs.filter(|(first, second)| {
        (first.1 || second.1) && aliasing.may_overlap_at_once(ir, first.0, second.0)
    });
    let checks: Checks = rivals.map(|(first, second)| (first.0, second.0)).take(MAX_CHECKS + 1).collect();
    let has_address = |memref: Value| memref.ty(ir).memory_space().is_none();
    (checks.len() <= MAX_CHECKS && checks.iter().all(|pair| has_address(pair.0) && has_address(pair.1)))
        .then_some(checks)
}

fn replace(b: &mut Builder<'_>, roots: &[Op], nest: &Nest, guards: &Guards) {
    let last = roots[roots.len() - 1];
    b.location = roots[0].location(b);
    let old = last.results(b);
    let Some(is_safe) = guards.hold(b) else {
        let new = emit(b, nest);
        old.iter().zip(new).for_each(|(&old, new)| b.replace_uses(old, new));
        return b.erase_ops(roots);
    };
    let choice = scf::IfOp::build(b, &last.result_types(b), is_safe);
    old.iter().zip(choice.results(b)).for_each(|(&old, new)| b.replace_uses(old, new));
    b.fill_block(choice.then_region(b), &[], |b, _| {
        let new = emit(b, nest);
        scf::YieldOp::build(b, &new);
    });
    b.fill_block(choice.else_region(b), &[], |b, _| {
        roots.iter().for_each(|&root| b.move_op(root, b.point));
        scf::YieldOp::build(b, &old);
    });
}
