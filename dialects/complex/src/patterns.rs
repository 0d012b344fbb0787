use terrace_api::prelude::*;
use terrace_arith::{self as arith, NegFOp};

use crate::{BitcastOp, CreateOp, NegOp, RealValuedOp, fold};

/// A part of the negation of a new number is the negation of that part.
pub fn negate_part(op: RealValuedOp, b: &mut Builder<'_>) -> Option<()> {
    let whole = op.value(b).defined_by::<NegOp>(b)?.value(b).defined_by::<CreateOp>(b)?;
    let negated = NegFOp::build(b, whole.operand(b, fold::part_index(op, b)));
    b.replace_op_with(op, negated);
    Some(())
}

/// Two bitcasts, of this dialect or of arith, are one if either dialect has that cast.
pub fn merge_bitcasts(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let inner = op.operand(b, 0).defining_op(b).filter(|&inner| inner != op)?;
    if !(inner.is::<BitcastOp>(b) || inner.is::<arith::BitcastOp>(b) && op.is::<BitcastOp>(b)) {
        return None;
    }
    let source = inner.operand(b, 0);
    let (from, to) = (source.ty(b), op.result(b, 0).ty(b));
    let direct: Op = if [from, to].into_iter().all(SIGNLESS_INTEGER_OR_FLOAT.accepts) {
        arith::BitcastOp::build(b, to, source).into()
    } else if from == to || from.is_complex() != to.is_complex() {
        BitcastOp::build(b, to, source).into()
    } else {
        return None;
    };
    b.replace_op_with(op, direct);
    Some(())
}
