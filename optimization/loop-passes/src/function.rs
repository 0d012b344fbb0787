//! What all the passes do around their work on one function.

use std::sync::Arc;

use terrace_affine::{ApplyOp, ForOp, is_valid_dim, is_valid_symbol, make_composed_apply};
use terrace_api::prelude::*;
use terrace_dependence::{Aliasing, CallSites, Verdict};
use terrace_rewrite::{Anchor, PassContext, PassOption, Survey, ops_in_body};

pub const FUNCTIONS: Anchor =
    Anchor::Where(|def| def.interfaces.get::<InterfaceSlot<dyn FunctionLike>>().is_some());

pub const CALL_SITES: Option<Survey> = Some(|ir, module| Arc::new(CallSites::trusting(ir, module)));

/// What is known of the buffers of `function`, in a pass whose survey is [`CALL_SITES`].
pub fn aliasing(ir: &Ir, function: Op, context: &PassContext) -> Aliasing {
    let calls = context.survey().unwrap_or_else(|| Arc::new(CallSites::trusting(ir, function)));
    calls.aliasing(function)
}

pub fn remarks_option(remarks: &mut bool) -> PassOption<'_> {
    PassOption::new("remarks", "Say in a remark what stops each change", remarks)
}

/// The result of a change to `op`. If it was refused and `remarks` is set, says why `op` was not `changed`.
pub fn explained<T>(ir: &mut Ir, remarks: bool, op: Op, changed: &str, verdict: Verdict<T>) -> Option<T> {
    if let (true, Err(obstacle)) = (remarks, &verdict) {
        ir.report(obstacle.remark(ir, op, changed));
    }
    verdict.ok()
}

/// The `affine.for` ops of `function`, inner ones first.
pub fn loops_in(ir: &Ir, function: Op) -> Vec<ForOp> {
    ops_in_body(ir, function).into_iter().filter_map(|op| op.cast(ir)).collect()
}

/// Makes dimensions of the symbols of each `affine.apply` that have turned out to be induction variables.
///
/// That op takes any index as a symbol but one that is affine in a counter, as a carried or loaded index can
/// become when it is replaced by its value.
pub fn demote_varying_symbols(ir: &mut Ir, function: Op) {
    for op in ops_in_body(ir, function) {
        let Some(map) = op.cast::<ApplyOp>(ir).map(|apply| apply.map(ir)) else { continue };
        let mut symbols = op.operands_in(ir, map.dims() as usize..map.inputs());
        let varies = symbols.any(|value| !is_valid_symbol(ir, value, op) && is_valid_dim(ir, value, op));
        drop(symbols);
        if varies {
            let operands: MixedValues = op.iter_operands(ir).map(ValueOrAttr::Value).collect();
            let b = &mut Builder::before(ir, op);
            let new = make_composed_apply(b, map, &operands);
            b.replace_op_with(op, new);
        }
    }
}
