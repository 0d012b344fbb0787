use terrace_api::prelude::*;
use terrace_arith::{ConstantOp, SelectOp};

use super::attach_to;
use crate::{Access, Bufferizable, Environment, Rewriter, Storage};

pub fn attach() {
    attach_to!(ConstantOp, SelectOp);
}

impl Bufferizable for ConstantOp {
    fn is_supported(&self, ir: &Ir) -> bool {
        self.result(ir).ty(ir).has_static_shape()
    }

    fn storage(&self, _: &Ir, _: &Environment<'_>, _: Value) -> Storage {
        Storage { is_writable: false, ..Storage::NEW }
    }

    fn constant_elements(&self, ir: &Ir) -> Option<Attr> {
        self.constant_value(ir)
    }

    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        let buffer = rewriter.global(b, self.required_attr_of(b, Self::VALUE))?;
        rewriter.replace(b, *self, buffer)
    }
}

impl Bufferizable for SelectOp {
    fn is_supported(&self, ir: &Ir) -> bool {
        self.operand(ir, 0).ty(ir) == Type::I1
    }

    fn access(&self, ir: &Ir, _: &Environment<'_>, _: usize) -> Access {
        Access::forward(self.iter_results(ir))
    }
}
