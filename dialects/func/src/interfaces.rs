use terrace_api::prelude::*;
use terrace_cf::BranchOp;

use crate::{CallIndirectOp, CallOp, FuncOp, ReturnOp};

impl Callable for FuncOp {}

impl FunctionLike for FuncOp {}

impl Call for CallOp {
    fn call_target(&self, ir: &Ir) -> ValueOrAttr {
        self.required_attr_of(ir, Self::CALLEE).into()
    }

    fn call_arguments_field(&self) -> Field {
        Self::ARGUMENTS
    }
}

impl Call for CallIndirectOp {
    fn call_target(&self, ir: &Ir) -> ValueOrAttr {
        self.callee(ir).into()
    }

    fn call_arguments_field(&self) -> Field {
        Self::ARGUMENTS
    }
}

pub struct InlineRules;

impl Inliner for InlineRules {
    fn can_inline_call(&self, ir: &Ir, call: Op, callable: Op) -> bool {
        !call.cast::<CallOp>(ir).is_some_and(|call| call.no_inline(ir))
            && !callable.cast::<FuncOp>(ir).is_some_and(|function| function.no_inline(ir))
    }

    fn branch_to_continuation(&self, b: &mut Builder<'_>, terminator: Op, continuation: Block) {
        if terminator.is::<ReturnOp>(b) {
            BranchOp::build(b, &terminator.operands(b), continuation);
            b.erase_op(terminator);
        }
    }
}
