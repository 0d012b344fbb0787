//! Freeing buffers.

mod blocks;
mod owners;
mod release;

use terrace_api::prelude::*;
use terrace_bufferization::{CloneOp, DeallocOp};
use terrace_func::FuncOp;
use terrace_memref::ReallocOp;
use terrace_rewrite::{Pass, PassContext, PassOption, for_each_body, ops_in_body};
use terrace_structured::ExpandRealloc;

use self::release::Ownership;
use crate::clones;

/// Frees each heap buffer after its last use.
///
/// A function owns none of its arguments, and its caller owns all that it returns. Within it, each buffer has
/// one owning block at a time, and a flag goes along with each memref that is passed to another.
#[derive(Default)]
pub struct BufferDeallocation {
    private_function_dynamic_ownership: bool,
}

impl Pass for BufferDeallocation {
    const NAME: &str = "buffer-deallocation-pipeline";
    const DOC: &str = "Frees each heap buffer after its last use";

    fn options(&mut self) -> Vec<PassOption<'_>> {
        let doc = "Has no effect, since a private function too gives its caller all that it returns";
        vec![PassOption::new(
            "private-function-dynamic-ownership",
            doc,
            &mut self.private_function_dynamic_ownership,
        )]
    }

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        let run = |ir: &mut Ir, op: Op| {
            if !op.is::<FuncOp>(ir) {
                return Ok(());
            }
            if op.pre_order_in_body(ir).any(|op| op.is::<ReallocOp>(ir)) {
                ExpandRealloc { emit_deallocs: false }.run(ir, op, &mut PassContext::default())?;
            }
            owners::free_buffers(&mut Builder::before(ir, op), op)
        };
        for_each_body(ir, op, run).into_iter().collect()
    }
}

/// Lowers `bufferization.clone` and `bufferization.dealloc`.
#[derive(Default)]
pub struct BufferizationToMemRef;

impl Pass for BufferizationToMemRef {
    const NAME: &str = "convert-bufferization-to-memref";
    const DOC: &str = "Lowers bufferization.clone and bufferization.dealloc";

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        let run = |ir: &mut Ir, root| ops_in_body(ir, root).into_iter().try_for_each(|op| lower(ir, op));
        for_each_body(ir, op, run).into_iter().collect()
    }
}

fn lower(ir: &mut Ir, op: Op) -> Result {
    if let Some(clone) = op.cast::<CloneOp>(ir) {
        let b = &mut Builder::before(ir, op);
        let copy =
            clones::clone_as(b, clone.input(b), clone.output(b).ty(b)).map_err(|error| op.blame(b, error))?;
        b.replace_op(op, &[copy]);
    } else if let Some(dealloc) = op.cast::<DeallocOp>(ir) {
        let b = &mut Builder::before(ir, op);
        let entries = dealloc.memrefs(b).into_iter().zip(dealloc.conditions(b));
        let mut owned: Vec<_> =
            entries.map(|(buffer, flag)| Ownership { buffer, flag: flag.into() }).collect();
        release::keep_first_owners(b, &mut owned);
        let mut kept = release::release(b, &owned, &dealloc.retained(b));
        release::share_among_aliases(b, &mut kept);
        let flags: Values = kept.iter().map(|kept| release::flag_value(b, kept.flag)).collect();
        b.replace_op(op, &flags);
    }
    Ok(())
}
