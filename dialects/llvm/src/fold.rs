//! The values of constants, and folds.

use terrace_api::prelude::*;

use crate::*;

pub fn undef(_: Op, _: &Ir) -> Attr {
    *UndefAttr::new()
}

pub fn poison(_: Op, _: &Ir) -> Attr {
    *PoisonAttr::new()
}

pub fn zero(_: Op, _: &Ir) -> Attr {
    *ZeroAttr::new()
}

pub fn local_equivalent(op: DSOLocalEquivalentOp, ir: &Ir) -> Attr {
    *DSOLocalEquivalentAttr::new(op.function_name(ir))
}
