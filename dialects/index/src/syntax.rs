use terrace_api::prelude::*;

use crate::{BoolConstantOp, ConstantOp};

pub fn name_index(op: ConstantOp, ir: &Ir, namer: &mut Namer<'_>) {
    namer.name(op.result(ir), format_args!("idx{}", op.value(ir)));
}

pub fn name_bool(op: BoolConstantOp, ir: &Ir, namer: &mut Namer<'_>) {
    namer.name(op.result(ir), op.value(ir));
}
