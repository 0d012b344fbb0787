use terrace_api::prelude::*;

use crate::{BranchOp, CondBranchOp, SwitchOp};

impl Branch for BranchOp {
    fn successor_operands(&self, _: &Ir, _: usize) -> SuccessorOperands {
        Self::ARGUMENTS.into()
    }

    fn successor_for(&self, ir: &Ir, _: &[Option<Attr>]) -> Option<Block> {
        Some(self.destination(ir))
    }
}

impl Branch for CondBranchOp {
    fn successor_operands(&self, _: &Ir, index: usize) -> SuccessorOperands {
        [Self::TRUE_ARGUMENTS, Self::FALSE_ARGUMENTS][index].into()
    }

    fn successor_for(&self, ir: &Ir, constants: &[Option<Attr>]) -> Option<Block> {
        Some(if constants[0]?.as_bool()? { self.true_destination(ir) } else { self.false_destination(ir) })
    }
}

impl Branch for SwitchOp {
    fn successor_operands(&self, _: &Ir, index: usize) -> SuccessorOperands {
        match index.checked_sub(1) {
            None => Self::DEFAULT_ARGUMENTS.into(),
            Some(case) => SuccessorOperands::list_of(Self::CASE_ARGUMENTS, case),
        }
    }

    fn successor_for(&self, ir: &Ir, constants: &[Option<Attr>]) -> Option<Block> {
        if self.successor_count(ir) == 1 {
            return Some(self.default_destination(ir));
        }
        Some(self.successor(ir, self.successor_index_for(ir, &constants[0]?.as_apint()?)))
    }
}
