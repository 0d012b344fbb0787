//! Splits an index into digits, and joins them, with arith ops.

use std::cmp::Reverse;

use terrace_affine::{DelinearizeIndexOp, LinearizeIndexOp};
use terrace_api::prelude::*;
use terrace_arith::{AddIOp, DivSIOp, FloorDivSIOp, IntegerOverflowFlags, MulIOp, RemSIOp};

use super::expand::non_negative_remainder;
use crate::arithmetic::Arithmetic;

const NSW: IntegerOverflowFlags = IntegerOverflowFlags::NSW;

/// What each digit but the last counts for.
fn strides(b: &mut Builder<'_>, basis: &[Option<ValueOrAttr>], flags: IntegerOverflowFlags) -> Values {
    let (mut strides, mut known, mut computed) = (Values::new(), 1_i64, None);
    for &size in basis.iter().skip(1).rev().flatten() {
        match size {
            ValueOrAttr::Attr(_) => known = known.wrapping_mul(static_or_dynamic(size)),
            ValueOrAttr::Value(size) => {
                computed =
                    Some(computed.map_or(size, |product| b.exact(MulIOp::def(), product, size, flags)));
            }
        }
        strides.push(computed.filter(|_| known == 1).unwrap_or_else(|| {
            let known = b.index(known);
            computed.map_or(known, |product| b.exact(MulIOp::def(), product, known, flags))
        }));
    }
    strides.reverse();
    strides
}

pub fn delinearize(op: DelinearizeIndexOp, b: &mut Builder<'_>) -> Values {
    let (index, basis) = (op.linear_index(b), op.basis(b));
    let strides = strides(b, &basis, NSW | IntegerOverflowFlags::NUW);
    let mut digits: Values = smallvec![index];
    if let Some(&first) = strides.first() {
        let zero = b.index(0);
        digits[0] = b.binary(FloorDivSIOp::def(), index, first);
        for (position, &stride) in strides.iter().enumerate() {
            let remainder = b.binary(RemSIOp::def(), index, stride);
            let rest = non_negative_remainder(b, [remainder, stride, zero], NSW);
            digits.push(strides.get(position + 1).map_or(rest, |&next| b.binary(DivSIOp::def(), rest, next)));
        }
    }
    digits.truncate(op.result_count(b));
    digits
}

/// The terms that change least often are added first, so that their sums can leave the inner loops.
pub fn linearize(op: LinearizeIndexOp, b: &mut Builder<'_>) -> Value {
    let (digits, basis) = (op.multi_index(b), op.basis(b));
    let flags = if op.disjoint(b) { NSW | IntegerOverflowFlags::NUW } else { NSW };
    let strides = strides(b, &basis, flags);
    let mut terms = SmallVec::<[_; 4]>::new();
    for (position, digit) in digits.into_iter().enumerate() {
        let term = strides.get(position).map_or(digit, |&stride| b.exact(MulIOp::def(), digit, stride, NSW));
        terms.push((term, Reverse(loops_unchanged_in(b, *op, digit))));
    }
    terms.sort_by_key(|&(_, loops)| loops);
    let sum =
        terms.into_iter().map(|(term, _)| term).reduce(|sum, term| b.exact(AddIOp::def(), sum, term, NSW));
    sum.unwrap_or_else(|| b.index(0))
}

/// How many of the loops around `user` do not define `value`.
fn loops_unchanged_in(ir: &Ir, user: Op, value: Value) -> usize {
    let home = value.parent_block(ir).parent_op(ir);
    let between = user.ancestors(ir).take_while(|&outer| Some(outer) != home);
    between.filter(|outer| outer.implements::<dyn LoopLike>(ir)).count()
}
