//! Computes affine expressions with arith ops.
//!
//! A divisor that is not positive is wrong only if the op runs. Folding leaves such constants in code that never
//! does, so they are lowered like any other divisor.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::{Sle, Slt};
use terrace_arith::{AddIOp, DivSIOp, IntegerOverflowFlags, MulIOp, RemSIOp, SubIOp};

use crate::arithmetic::Arithmetic;

/// Each result of `map`.
pub fn expand_all(b: &mut Builder<'_>, map: AffineMap, operands: &[Value]) -> Option<Values> {
    map.results().iter().map(|&result| expand(b, result, map.dims(), operands)).collect()
}

/// The result of `map` that remains when the op `choose` takes them in pairs.
pub fn expand_extreme(
    b: &mut Builder<'_>,
    map: AffineMap,
    operands: &[Value],
    choose: &'static OpDef,
) -> Option<Value> {
    expand_all(b, map, operands)?.into_iter().reduce(|best, next| b.binary(choose, best, next))
}

/// One expression. The first `dims` of `operands` are its dimensions.
pub fn expand(b: &mut Builder<'_>, expr: AffineExpr, dims: u32, operands: &[Value]) -> Option<Value> {
    let AffineExprKind::Binary(op, lhs, rhs) = expr.kind() else {
        return match expr.as_constant() {
            Some(number) => Some(b.index(number)),
            None => operands.get(expr.input_position(dims)?).copied(),
        };
    };
    let (lhs, rhs) = (expand(b, lhs, dims, operands)?, expand(b, rhs, dims, operands)?);
    Some(match op {
        AffineOp::Add => b.binary(AddIOp::def(), lhs, rhs),
        AffineOp::Mul => b.exact(MulIOp::def(), lhs, rhs, IntegerOverflowFlags::NSW),
        AffineOp::Mod => {
            let remainder = b.binary(RemSIOp::def(), lhs, rhs);
            let zero = b.index(0);
            non_negative_remainder(b, [remainder, rhs, zero], IntegerOverflowFlags::NONE)
        }
        AffineOp::FloorDiv => floor_divide(b, lhs, rhs),
        AffineOp::CeilDiv => ceil_divide(b, lhs, rhs),
    })
}

/// Adds the divisor to a remainder that is below zero.
pub fn non_negative_remainder(
    b: &mut Builder<'_>,
    [remainder, divisor, zero]: [Value; 3],
    flags: IntegerOverflowFlags,
) -> Value {
    let is_negative = b.compare(Slt, remainder, zero);
    let raised = b.exact(AddIOp::def(), remainder, divisor, flags);
    b.select(is_negative, raised, remainder)
}

/// For a negative `a`, this is `-1 - (-1 - a) / d`.
fn floor_divide(b: &mut Builder<'_>, dividend: Value, divisor: Value) -> Value {
    let (zero, minus_one) = (b.index(0), b.index(-1));
    let is_negative = b.compare(Slt, dividend, zero);
    let mirror = |b: &mut Builder<'_>, value| {
        let mirrored = b.binary(SubIOp::def(), minus_one, value);
        b.select(is_negative, mirrored, value)
    };
    let magnitude = mirror(b, dividend);
    let quotient = b.binary(DivSIOp::def(), magnitude, divisor);
    mirror(b, quotient)
}

/// For a positive `a`, this is `(a - 1) / d + 1`, and otherwise `-(-a / d)`.
fn ceil_divide(b: &mut Builder<'_>, dividend: Value, divisor: Value) -> Value {
    let (zero, one) = (b.index(0), b.index(1));
    let is_at_most_zero = b.compare(Sle, dividend, zero);
    let negate_or_step = |b: &mut Builder<'_>, value, step| {
        let (negated, stepped) = (b.binary(SubIOp::def(), zero, value), b.binary(step, value, one));
        b.select(is_at_most_zero, negated, stepped)
    };
    let magnitude = negate_or_step(b, dividend, SubIOp::def());
    let quotient = b.binary(DivSIOp::def(), magnitude, divisor);
    negate_or_step(b, quotient, AddIOp::def())
}
