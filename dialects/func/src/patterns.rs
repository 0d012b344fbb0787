use terrace_api::prelude::*;

use crate::{CallIndirectOp, CallOp};

/// Calls by name a function whose value is a constant.
pub fn call_known_function(op: CallIndirectOp, b: &mut Builder<'_>) -> Option<()> {
    let callee = op.callee(b).constant(b)?.as_flat_symbol()?;
    let call = CallOp::build(b, &op.result_types(b), &op.arguments(b), callee);
    b.replace_op_with(op, call);
    Some(())
}
