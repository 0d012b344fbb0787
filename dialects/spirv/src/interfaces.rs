//! How the ops answer what passes ask.

use terrace_api::prelude::*;

use crate::*;

impl Callable for FuncOp {}

impl FunctionLike for FuncOp {
    fn allows_public_declaration(&self) -> bool {
        true
    }
}

impl Callable for GraphARMOp {}

impl FunctionLike for GraphARMOp {
    fn allows_public_declaration(&self) -> bool {
        true
    }
}

impl Call for FunctionCallOp {
    fn call_target(&self, ir: &Ir) -> ValueOrAttr {
        self.required_attr_of(ir, Self::CALLEE).into()
    }

    fn call_arguments_field(&self) -> Field {
        Self::ARGUMENTS
    }
}

impl Branch for BranchOp {
    fn successor_operands(&self, _: &Ir, _: usize) -> SuccessorOperands {
        Self::TARGET_OPERANDS.into()
    }
}

impl Branch for BranchConditionalOp {
    fn successor_operands(&self, _: &Ir, index: usize) -> SuccessorOperands {
        [Self::TRUE_OPERANDS, Self::FALSE_OPERANDS][index].into()
    }
}

impl Branch for SwitchOp {
    fn successor_operands(&self, _: &Ir, index: usize) -> SuccessorOperands {
        match index.checked_sub(1) {
            Some(case) => SuccessorOperands::list_of(Self::TARGET_OPERANDS, case),
            None => Self::DEFAULT_OPERANDS.into(),
        }
    }

    fn successor_for(&self, ir: &Ir, constants: &[Option<Attr>]) -> Option<Block> {
        let selector = constants[0]?.as_apint()?;
        let literals = self.literals(ir).and_then(|literals| literals.as_elements()?.apints());
        let case = literals.into_iter().flatten().position(|literal| literal == selector);
        Some(self.successor(ir, case.map_or(0, |case| case + 1)))
    }
}

impl SelectLike for SelectOp {}
