//! Checks of what the text says about an operand but the op does not keep.

use terrace_ir::{Block, Ir, Op, Value, with_verifier_memos};
use terrace_source::{Place, Result};

use super::{OpParser, ValueRef};

/// Checks one operand of an op.
pub type OperandCheck = fn(Op, &Ir, Value) -> Result;

pub(super) struct LateCheck {
    op: Op,
    position: usize,
    offset: u32,
    check: OperandCheck,
}

impl OpParser<'_> {
    /// Has `check` look at one of the op's operands once the whole function is read. An error points to `operand`.
    ///
    /// As in a verifier, `check` may assume that every op meets its signature.
    pub fn check_operand_later(&mut self, operand: ValueRef, check: OperandCheck) {
        self.draft.operand_checks.push((operand, check));
    }

    /// Takes over the checks of the draft, which has become `op`.
    #[cold]
    pub(super) fn schedule_checks(&mut self, op: Op) {
        let positions = self.draft.operand_positions();
        for (operand, check) in self.draft.operand_checks.drain(..) {
            let position = *positions.get(&operand).expect("only the op's own operands can be checked");
            self.late_checks.push(LateCheck { op, position, offset: operand.offset(), check });
        }
    }

    /// Runs the checks of the ops that were read into `entry` and the blocks after it.
    pub(super) fn run_late_checks(&mut self, entry: Block) -> Result {
        let (checks, ir) = (std::mem::take(&mut self.late_checks), &self.ir);
        let blocks = std::iter::successors(Some(entry), |block| block.next(ir));
        let mut ops = blocks.flat_map(|block| block.pre_order(ir));
        // The verifier reports a broken signature.
        if checks.is_empty() || ops.any(|op| op.verify_signature(ir).is_err()) {
            return Ok(());
        }
        with_verifier_memos(|| {
            checks.into_iter().try_for_each(|LateCheck { op, position, offset, check }| {
                check(op, ir, op.operand(ir, position))
                    .map_err(|error| error.prefixed(format!("{}: ", op.name(ir))).at(Place::Offset(offset)))
            })
        })
    }
}
