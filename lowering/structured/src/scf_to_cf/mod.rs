//! `--convert-scf-to-cf`.

mod branches;
mod grids;

use terrace_api::prelude::*;
use terrace_llvm::{StackRestoreOp, StackSaveOp, pointer_type};
use terrace_memref::AllocaScopeOp;
use terrace_rewrite::{Pass, PassContext, PassOption, for_each_body, ops_in_body};
use terrace_scf::{ExecuteRegionOp, ForOp, ForallOp, IfOp, IndexSwitchOp, ParallelOp, WhileOp};

/// The longest test of an `scf.while` that rotation writes twice.
const MOST_REPEATED_OPS: usize = 16;

/// Turns the loops and conditionals of the scf dialect into blocks and branches.
#[derive(Clone, Debug, Default)]
pub struct ScfToCf {
    allow_pattern_rollback: bool,
    rotate_loops: bool,
}

impl Pass for ScfToCf {
    const NAME: &str = "convert-scf-to-cf";
    const DOC: &str = "Turns scf loops and conditionals into blocks and branches";

    fn options(&mut self) -> Vec<PassOption<'_>> {
        let doc = "Has no effect, since this pass never undoes a change";
        vec![
            PassOption::new("allow-pattern-rollback", doc, &mut self.allow_pattern_rollback),
            PassOption::new(
                "rotate-loops",
                "Test once before each loop, and then at its end",
                &mut self.rotate_loops,
            ),
        ]
    }

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        for_each_body(ir, op, |ir, root| lower_body(ir, root, self.rotate_loops)).into_iter().collect()
    }
}

/// Outer ops go first, so that no block moves twice, and later ones before earlier, so that no op does.
fn lower_body(ir: &mut Ir, root: Op, rotates: bool) -> Result {
    let mut pending = ops_in_body(ir, root);
    pending.retain(|op| {
        op.region_count(ir) > 0 && op.def(ir).dialect == "scf" && !op.has(ir, Traits::Terminator)
    });
    pending.iter().for_each(|&op| open_scopes_around(ir, op));
    while let Some(op) = pending.pop() {
        check_room_for_blocks(ir, op)?;
        let b = &mut Builder::before(ir, op);
        if let Some(op) = op.cast::<ForOp>(b) {
            if rotates { branches::lower_rotated_for(b, op) } else { branches::lower_for(b, op) }
        } else if let Some(op) = op.cast::<IfOp>(b) {
            branches::lower_if(b, op);
        } else if let Some(op) = op.cast::<WhileOp>(b) {
            let is_simple = op.before_block(b).ops(b).all(|op| op.region_count(b) == 0);
            if rotates && is_simple && op.before_block(b).ops(b).count() <= MOST_REPEATED_OPS {
                branches::lower_rotated_while(b, op)
            } else {
                branches::lower_while(b, op)
            }
        } else if let Some(op) = op.cast::<IndexSwitchOp>(b) {
            branches::lower_switch(b, op);
        } else if let Some(op) = op.cast::<ExecuteRegionOp>(b) {
            branches::lower_region(b, op);
        } else if let Some(op) = op.cast::<ParallelOp>(b) {
            pending.extend(grids::nest_parallel(b, op).into_iter().rev());
        } else if let Some(op) = op.cast::<ForallOp>(b) {
            pending.extend(grids::nest_forall(b, op)?.into_iter().rev());
        }
    }
    Ok(())
}

/// A `memref.alloca_scope` holds one block, so it gives way to what it would be lowered to in the end.
fn open_scopes_around(ir: &mut Ir, op: Op) {
    while let Some(scope) = op.parent_op(ir).and_then(|parent| parent.cast::<AllocaScopeOp>(ir)) {
        let (body, b) = (op.parent_block(ir), &mut Builder::before(ir, scope));
        let Some(exit) = body.terminator(b) else { return };
        let (results, top) = (exit.operands(b), StackSaveOp::build(b, pointer_type()).result(b));
        b.erase_op(exit);
        b.inline_block(body, InsertPoint::before(scope), &[]);
        StackRestoreOp::build(b, top);
        b.replace_op(scope, &results);
    }
}

fn check_room_for_blocks(ir: &Ir, op: Op) -> Result {
    let (Some(region), Some(holder)) = (op.parent_region(ir), op.parent_op(ir)) else { return Ok(()) };
    if holder.dialect(ir).is_none() || region.may_have_several_blocks(ir) {
        return Ok(());
    }
    Err(op.error(ir, format!("cannot become branches inside '{}', which holds one block", holder.name(ir))))
}
