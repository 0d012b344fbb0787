use terrace_conversion::{Conversion, Converter};
use terrace_llvm as llvm;
use terrace_ub as ub;

use crate::Options;
use crate::types::require_lowered_types;

pub fn add_rules(conversion: &mut Conversion, _: Options) {
    conversion
        .pattern(ub::PoisonOp::def(), poison)
        .rename(ub::UnreachableOp::def(), llvm::UnreachableOp::def());
}

fn poison(op: ub::PoisonOp, c: &mut Converter<'_>) -> Option<()> {
    require_lowered_types(c, *op)?;
    c.recreate_as(op, llvm::PoisonOp::def()).map(drop)
}
