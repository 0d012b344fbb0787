//! Operands that are valid only because of where they are defined.
//!
//! Any index that is defined directly in an op with [`Traits::AffineScope`] may be an affine symbol. Deeper inside, few
//! may. So a rewrite asks [`feeds_affine_operand`] before it moves a definition inwards, or makes it a block argument there.

use rustc_hash::FxHashSet;
use terrace_ir::{Block, Ir, Op, Traits, Use};
use terrace_support::Implementation;

/// After a look at this many uses, the answer is the one that forbids the rewrite.
const MOST_USES: usize = 1024;

struct TakesAffineOperands;

/// Marks a dialect whose ops take indices as the dimensions and symbols of affine maps.
///
/// List it among the dialect's `interfaces`.
pub const TAKES_AFFINE_OPERANDS: Implementation = &&TakesAffineOperands;

/// Whether `block` lies directly in an op with [`Traits::AffineScope`].
pub fn is_top_of_affine_scope(ir: &Ir, block: Block) -> bool {
    block.parent_op(ir).is_none_or(|op| op.has(ir, Traits::AffineScope))
}

/// Whether one of `uses` may be an affine operand, or make one valid by way of indices and the sizes of buffers.
pub fn feeds_affine_operand(ir: &Ir, uses: impl IntoIterator<Item = Use>) -> bool {
    let is_affine =
        |op: Op| op.dialect(ir).is_some_and(|it| it.interfaces.get::<TakesAffineOperands>().is_some());
    let may_matter = |one: &Use| one.value(ir).ty(ir).is_index() || one.value(ir).ty(ir).is_shaped();
    let mut pending: Vec<Use> = uses.into_iter().filter(may_matter).take(MOST_USES).collect();
    let mut followed = FxHashSet::default();
    for _ in 0..MOST_USES {
        let Some(one) = pending.pop() else { return false };
        if is_affine(one.op) && one.value(ir).ty(ir).is_index() {
            return true;
        }
        if !is_top_of_affine_scope(ir, one.op.parent_block(ir)) && followed.insert(one.op) {
            let onward = one.op.iter_results(ir).flat_map(|result| result.uses(ir));
            pending.extend(onward.filter(may_matter).take(MOST_USES));
        }
    }
    true
}
