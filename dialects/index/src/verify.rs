use terrace_api::prelude::*;

use crate::CastOp;

pub fn cast(op: CastOp, ir: &Ir) -> Result {
    let (from, to) = (op.input(ir).ty(ir), op.result(ir).ty(ir));
    ensure!(from.is_index() != to.is_index(), "needs index on exactly one side, but casts {from} to {to}");
    Ok(())
}
