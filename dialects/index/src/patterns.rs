use terrace_api::prelude::*;

use crate::{BinaryOp, CmpOp, CmpPredicate, SubOp};

/// `(x + 1) + 2` is `x + 3`, and likewise for every associative and commutative op.
pub fn merge_constants(op: BinaryOp, b: &mut Builder<'_>) -> Option<()> {
    let def = op.def(b);
    let inner = op.lhs(b).defined_by::<BinaryOp>(b).filter(|&inner| inner != op && inner.def(b) == def)?;
    b.constant_i64(op.rhs(b)).and(b.constant_i64(inner.rhs(b)))?;
    // The trial is unheard, so that one which fails does not count as a change.
    let constant = b.unheard(|b| {
        let trial = BinaryOp::build(def, b, op.rhs(b), inner.rhs(b));
        let folded = b.fold(trial);
        b.erase_op(trial);
        let Folded::Into(results) = folded? else { return None };
        b.constant_i64(*results.first()?)
    })?;
    let constant = crate::ConstantOp::build(b, constant).result(b);
    let merged = BinaryOp::build(def, b, inner.lhs(b), constant);
    b.replace_op_with(op, merged);
    Some(())
}

/// `x - y == 0` is `x == y`. That does not hold of an ordering, because the difference may wrap.
pub fn compare_difference(op: CmpOp, b: &mut Builder<'_>) -> Option<()> {
    let predicate = Some(op.pred(b)).filter(|p| matches!(p, CmpPredicate::Eq | CmpPredicate::Ne))?;
    let (x, y) = if b.is_zero(op.rhs(b)) {
        op.lhs(b).defined_by::<SubOp>(b).map(|difference| (difference.lhs(b), difference.rhs(b)))?
    } else if b.is_zero(op.lhs(b)) {
        op.rhs(b).defined_by::<SubOp>(b).map(|difference| (difference.rhs(b), difference.lhs(b)))?
    } else {
        return None;
    };
    let direct = CmpOp::build(b, x, y, predicate);
    b.replace_op_with(op, direct);
    Some(())
}
