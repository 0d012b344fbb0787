use terrace_api::prelude::*;

use crate::{CondBranchOp, SwitchOp};

pub fn cond_branch(op: CondBranchOp, ir: &Ir) -> Result {
    if let Some(weights @ [_, ..]) = op.branch_weights(ir) {
        ensure!(weights.len() == 2, "needs a weight for each of its 2 successors, but has {}", weights.len());
        ensure!(weights.iter().any(|&weight| weight != 0), "its weights cannot all be zero");
    }
    Ok(())
}

pub fn switch(op: SwitchOp, ir: &Ir) -> Result {
    let (cases, lists) = (op.successor_count(ir) - 1, op.case_arguments(ir).len());
    ensure!(lists == cases, "has {cases} cases, but {lists} lists of operands for them");
    let ty = op.attr_of(ir, SwitchOp::CASE_VALUES).and_then(Attr::ty);
    let values = ty.and_then(Type::element_count).unwrap_or(0);
    ensure!(values as usize == cases, "has {cases} cases, but {values} values for them");
    if let Some(element) = ty.and_then(Type::element_type) {
        let flag = op.flag(ir).ty(ir);
        ensure!(element == flag, "its flag has type {flag}, but its case values have type {element}");
    }
    Ok(())
}
