use terrace::prelude::*;

use crate::{BinaryOp, PowOp, ResidueAttr};

pub fn fold_add(op: BinaryOp, b: &mut Builder<'_>) -> Option<Folded> {
    fold_binary(op, b, 0, |lhs, rhs| lhs + rhs)
}

pub fn fold_mul(op: BinaryOp, b: &mut Builder<'_>) -> Option<Folded> {
    fold_binary(op, b, 1, |lhs, rhs| lhs * rhs)
}

/// Only the right operand is compared with `identity`, since `Commutative` moves constants there.
fn fold_binary(op: BinaryOp, b: &Builder<'_>, identity: u32, combine: fn(u64, u64) -> u64) -> Option<Folded> {
    let rhs = ResidueAttr::cast(b.constant(op.rhs(b))?)?;
    if rhs.value() == identity {
        return Some(op.lhs(b).into());
    }
    let lhs = ResidueAttr::cast(b.constant(op.lhs(b))?)?;
    let value = combine(lhs.value().into(), rhs.value().into()) % u64::from(lhs.ring().modulus());
    Some(Attr::from(ResidueAttr::new(value as u32, lhs.ring())).into())
}

/// `(x^m)^n` is `x^(m * n)`.
pub fn merge_powers(outer: PowOp, b: &mut Builder<'_>) -> Option<()> {
    let inner = outer.base(b).defined_by::<PowOp>(b)?;
    let exponent = inner.exponent(b).checked_mul(outer.exponent(b))?;
    let merged = PowOp::build(b, inner.base(b), exponent);
    b.replace_op_with(outer, merged);
    Some(())
}
