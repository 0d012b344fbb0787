//! Rewrites that cannot make invalid IR.
//!
//! A dynamic size may contradict a static one, in a program that is wrong or in code that never runs.
//! Making that size static would turn the contradiction into a verifier error, so the rewrites that do
//! so ask the verifier before they commit.

use terrace_api::prelude::*;

/// `new`, which was just created and is unused, if it is valid. Otherwise it is erased.
pub fn keep_if_valid(b: &mut Builder<'_>, new: Op) -> Option<Op> {
    let is_valid = new.verify(b).is_ok();
    if !is_valid {
        b.erase_op(new);
    }
    is_valid.then_some(new)
}

/// Replaces `old` by the last of the `created` ops if they are all valid, and otherwise erases them.
pub fn replace_if_valid(b: &mut Builder<'_>, old: impl Into<Op>, created: &[Op]) -> Option<()> {
    if created.iter().any(|op| op.verify(b).is_err()) {
        created.iter().rev().for_each(|&op| b.erase_op(op));
        return None;
    }
    b.replace_op_with(old, *created.last()?);
    Some(())
}

/// Gives each operand of `op` the value that `better` finds for it, if it finds one.
#[inline]
pub fn improve_operands(
    b: &mut Builder<'_>,
    op: Op,
    better: impl Fn(&Ir, Value) -> Option<Value>,
) -> Option<Folded> {
    let mut folded = None;
    for index in 0..op.operand_count(b) {
        if let Some(value) = better(b, op.operand(b, index)) {
            b.set_operand(op, index, value);
            folded = Some(Folded::InPlace);
        }
    }
    folded
}

/// Makes `value` the operand of `op` at `index`, unless it is already, as it can be in a graph region.
pub fn reroute(b: &mut Builder<'_>, op: Op, index: usize, value: Value) -> Option<Folded> {
    (op.operand(b, index) != value).then(|| {
        b.set_operand(op, index, value);
        Folded::InPlace
    })
}
