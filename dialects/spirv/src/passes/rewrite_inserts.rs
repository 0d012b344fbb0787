//! `--spirv-rewrite-inserts`.

use terrace_api::prelude::*;
use terrace_rewrite::{Anchor, Pass, PassContext};

use crate::{CompositeConstructOp, CompositeInsertOp, Members};

/// Turns each chain of insertions that sets all members of a composite, in order, into one construction.
#[derive(Default)]
pub struct RewriteInserts;

impl Pass for RewriteInserts {
    const NAME: &str = "spirv-rewrite-inserts";
    const DOC: &str = "Turns chains of spirv.CompositeInsert into spirv.CompositeConstruct";
    const ANCHOR: Anchor = Anchor::Op("spirv.module");

    fn run(&self, ir: &mut Ir, module: Op, _: &mut PassContext) -> Result {
        let chains: Vec<_> =
            module.pre_order(ir).filter_map(|op| chain_ending_at(op.cast(ir)?, ir)).collect();
        for chain in chains {
            let b = &mut Builder::before(ir, chain[0]);
            let members: Values = chain.iter().rev().map(|insertion| insertion.object(b)).collect();
            let construction = CompositeConstructOp::build(b, chain[0].result(b).ty(b), &members);
            b.replace_op_with(chain[0], construction);
            for &insertion in &chain[1..] {
                if insertion.is_unused(b) {
                    b.erase_op(insertion);
                }
            }
        }
        Ok(())
    }
}

/// The insertions that set each member up to `last`, which sets the last one. They are listed backwards.
fn chain_ending_at(last: CompositeInsertOp, ir: &Ir) -> Option<Vec<CompositeInsertOp>> {
    let count = Members::of(last.result(ir).ty(ir))?.count()?;
    let mut earlier = std::iter::successors(Some(last), |later| later.composite(ir).defined_by(ir));
    let sets = |op: &CompositeInsertOp, member| op.indices(ir).map(|index| index as u64).eq([member]);
    (0..count).rev().map(|member| earlier.next().filter(|op| sets(op, member))).collect()
}
