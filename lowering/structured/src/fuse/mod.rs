//! `--linalg-fuse-elementwise-ops`.

mod constants;
mod expansion;
mod operands;
mod producers;
mod reshapes;

use terrace_api::prelude::*;
use terrace_linalg::{GenericOp, Structured};
use terrace_rewrite::{Greedy, Pass, PassContext, PatternSet};
use terrace_tensor::{CollapseShapeOp, ExpandShapeOp};

use crate::{folds, is_structured};

/// The canonicalizations of the linalg dialect that run too. Those of fills would hide them from fusion.
const LINALG_PATTERNS: [&str; 6] = [
    "erase_empty_loops",
    "share_loop_sizes",
    "share_sizes_before_casts",
    "cast_of_structured",
    "pack_of_casts",
    "unpack_of_casts",
];

/// Merges `linalg.generic` ops on tensors with the elementwise ops, constants and reshapes that feed them.
#[derive(Clone, Debug, Default)]
pub struct FuseElementwiseOps;

impl Pass for FuseElementwiseOps {
    const NAME: &str = "linalg-fuse-elementwise-ops";
    const DOC: &str = "Merges linalg.generic ops on tensors with the elementwise ops that feed them";

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        let own = fusion_patterns(|_, _, _, _| true)
            .with(expansion::expand_producer)
            .with(reshapes::pad_before_collapse)
            .with(reshapes::expand_before_pad)
            .with_where(is_structured, expansion::expand_consumer)
            .with(reshapes::expand_before_collapse);
        let linalg = &terrace_linalg::DIALECT;
        let tidied =
            [terrace_affine::ApplyOp::def(), GenericOp::def(), ExpandShapeOp::def(), CollapseShapeOp::def()];
        let patterns = tidied.into_iter().fold(own, |set, def| set.with_canonicalizations_of(def));
        let wanted = linalg.patterns.iter().filter(|pattern| LINALG_PATTERNS.contains(&pattern.name));
        let patterns = wanted.fold(patterns, |set, one| set.with_where(linalg.pattern_roots, one.apply));
        let patterns = patterns.with_where(is_structured, constants::transpose_constant);
        Greedy { top_down: true, ..Greedy::default() }.apply(ir, op, &patterns);
        Ok(())
    }
}

/// Whether a producer is to be fused into a consumer, whose operand at a position it gives.
pub type FusionFilter = fn(&Ir, GenericOp, GenericOp, usize) -> bool;

/// The patterns of [`FuseElementwiseOps`] that leave reshapes where they are.
pub fn fusion_patterns<'a>(is_wanted: FusionFilter) -> PatternSet<'a> {
    folds()
        .with(move |consumer, b| producers::fuse_producer(consumer, b, is_wanted))
        .with(constants::read_fill_values)
        .with(constants::inline_uniform_input)
        .with(operands::forget_overwritten_inits)
        .with(operands::drop_needless_operands)
        .with(operands::break_unused_cycles)
}

/// The op that defines `value`, if nothing else uses any of its results, and it comes before `user`.
fn private_producer(ir: &Ir, value: Value, user: impl Into<Op>) -> Option<Op> {
    let is_ordered = user.into().parent_region(ir)?.has_dominance(ir);
    value.defining_op(ir).filter(|producer| is_ordered && producer.users(ir).nth(1).is_none())
}

/// The body of a structured op that works on tensors alone.
fn tensor_body(ir: &Ir, op: &dyn Structured) -> Option<Block> {
    op.scalar_body(ir).filter(|_| op.has_pure_tensor_semantics(ir))
}

/// Whether the size of each of `count` loops can be read from an operand with one of these maps.
fn covers_loops(maps: impl IntoIterator<Item = AffineMap>, count: usize) -> bool {
    let mut is_covered: SmallVec<[bool; 16]> = smallvec![false; count];
    for position in maps.into_iter().flat_map(AffineMap::results).filter_map(|subscript| subscript.as_dim()) {
        is_covered[position as usize] = true;
    }
    !is_covered.contains(&false)
}
