//! Branches and returns.

use cranelift_frontend::Switch;

use super::*;

pub fn block_arguments(regs: &[Reg]) -> SmallVec<[clif::BlockArg; 8]> {
    regs.iter().map(|&reg| reg.into()).collect()
}

/// The block that always and only runs after `block`. The two become one, since each block costs time to compile.
pub fn continuation(ir: &Ir, block: Block) -> Option<Block> {
    let next = block.last_op(ir)?.cast::<llvm::BrOp>(ir)?.successors(ir).next()?;
    next.single_predecessor(ir).map(|_| next)
}

pub fn is_continuation(ir: &Ir, block: Block) -> bool {
    block.single_predecessor(ir).is_some_and(|before| continuation(ir, before).is_some())
}

impl Translator<'_> {
    pub(super) fn terminator(&mut self, op: Op, name: &str) -> Result {
        let ir = self.ir;
        if let Some(next) = continuation(ir, op.parent_block(ir)) {
            for (argument, value) in next.iter_arguments(ir).zip(op.iter_operands(ir)) {
                self.values.insert(argument, self.values[&value].clone());
            }
            return Ok(());
        }
        let targets: SmallVec<[_; 2]> = op.successors(ir).map(|block| self.blocks[&block]).collect();
        match name {
            "br" => {
                let arguments = self.passed(&op.operands(ir));
                self.b.ins().jump(targets[0], &arguments);
            }
            "cond_br" => {
                let (branch, condition) = (self.view::<llvm::CondBrOp>(op), self.single(op, 0));
                let taken = self.passed(&op.values_of(ir, llvm::CondBrOp::TRUE_ARGUMENTS));
                let other = self.passed(&branch.values_of(ir, llvm::CondBrOp::FALSE_ARGUMENTS));
                self.b.ins().brif(condition, targets[0], &taken, targets[1], &other);
            }
            "switch" => self.switch(self.view(op), &targets)?,
            "return" => self.leave(op)?,
            "unreachable" => self.trap(),
            _ => return Err(unsupported("it")),
        }
        Ok(())
    }

    fn passed(&mut self, values: &[Value]) -> SmallVec<[clif::BlockArg; 8]> {
        values.iter().flat_map(|&value| block_arguments(&self.packed(value))).collect()
    }

    /// Cranelift's switch passes no arguments, so each edge gets a block that does.
    fn switch(&mut self, op: llvm::SwitchOp, targets: &[clif::Block]) -> Result {
        let ir = self.ir;
        let edges: Vec<_> = targets.iter().map(|_| self.b.create_block()).collect();
        let mut switch = Switch::new();
        for (case, &edge) in op.cases(ir).iter().zip(&edges[1..]) {
            let case = case.to_u128().ok_or_else(|| unsupported("a case this wide"))?;
            ensure!(!switch.entries().contains_key(&case), "has the case {case} twice");
            switch.set_entry(case, edge);
        }
        let value = self.single(*op, 0);
        switch.emit(&mut self.b, value, edges[0]);
        let default = op.values_of(ir, llvm::SwitchOp::DEFAULT_ARGUMENTS);
        let lists = std::iter::once(default).chain(op.value_lists_of(ir, llvm::SwitchOp::CASE_ARGUMENTS));
        for ((edge, &target), values) in edges.into_iter().zip(targets).zip(lists) {
            self.b.switch_to_block(edge);
            let arguments = self.passed(&values);
            self.b.ins().jump(target, &arguments);
        }
        Ok(())
    }

    pub(super) fn trap(&mut self) {
        self.b.ins().trap(clif::TrapCode::unwrap_user(1));
    }

    /// Runs `body` only if `condition` holds. Gives what it gives, or else `otherwise`.
    pub(super) fn when(
        &mut self,
        condition: Reg,
        otherwise: &[Reg],
        body: impl FnOnce(&mut Self) -> Regs,
    ) -> Regs {
        match self.known_bits(condition) {
            Some(0) => return otherwise.into(),
            Some(_) => return body(self),
            None => {}
        }
        let (then, after) = (self.b.create_block(), self.b.create_block());
        let merged =
            otherwise.iter().map(|&reg| self.b.append_block_param(after, self.type_of(reg))).collect();
        self.b.ins().brif(condition, then, &[], after, &block_arguments(otherwise));
        self.b.switch_to_block(then);
        let results = body(self);
        self.b.ins().jump(after, &block_arguments(&results));
        self.b.switch_to_block(after);
        merged
    }
}
