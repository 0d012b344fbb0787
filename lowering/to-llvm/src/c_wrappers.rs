//! `--llvm-request-c-wrappers`.

use terrace_api::prelude::*;
use terrace_rewrite::{Anchor, Pass, PassContext};

/// Marks a function `llvm.emit_c_interface`, so that lowering it gives it a wrapper for C.
#[derive(Default)]
pub struct RequestCWrappers;

impl Pass for RequestCWrappers {
    const NAME: &str = "llvm-request-c-wrappers";
    const DOC: &str = "Marks each function llvm.emit_c_interface";
    const ANCHOR: Anchor = Anchor::Op("func.func");

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        ir.builder().set_attr(op, "llvm.emit_c_interface", Attr::UNIT);
        Ok(())
    }
}
