//! The comments of `--mlir-print-value-users`.

use rustc_hash::FxHashSet;
use terrace_ir::{Block, Op, Value};

use super::OpPrinter;

impl OpPrinter<'_> {
    pub(super) fn users_comment(&mut self, op: Op) {
        let ir = self.ir();
        let result_count = op.result_count(ir);
        if result_count == 0 {
            if op.operand_count(ir) > 0 {
                self.text(" // id: ").user(op);
            }
            return;
        }
        if op.is_unused(ir) {
            self.text(" // unused");
            return;
        }
        let users: FxHashSet<_> = op.users(ir).collect();
        let is_one =
            users.len() == 1 && result_count == 1 && users.iter().all(|user| user.result_count(ir) <= 1);
        let (open, close) = if result_count > 1 { ("(", ")") } else { ("", "") };
        self.text(if is_one { " // user: " } else { " // users: " });
        self.join(", ", op.iter_results(ir), |p, result| p.text(open).users(result).text(close));
    }

    pub(super) fn argument_users_comments(&mut self, block: Block) {
        let ir = self.ir();
        for argument in block.iter_arguments(ir) {
            let verb = if argument.is_unused(ir) { " is " } else { " is used by " };
            self.indent().text("// ").operand(argument).text(verb).users(argument).text("\n");
        }
    }

    fn users(&mut self, value: Value) -> &mut Self {
        let (ir, mut seen) = (self.ir(), FxHashSet::default());
        if value.is_unused(ir) {
            return self.text("unused");
        }
        self.join(", ", value.users(ir).filter(|&user| seen.insert(user)), Self::user)
    }

    /// Writes the results of `op`, or the number that an op without results was given.
    fn user(&mut self, op: Op) -> &mut Self {
        match self.job.names.op_numbers.get(&op) {
            Some(&number) => self.text("%").int(number),
            None => self.operands(op.iter_results(self.ir())),
        }
    }
}
