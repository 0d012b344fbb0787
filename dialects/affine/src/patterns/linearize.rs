//! The canonicalizations of `affine.linearize_index`.

use std::ops::Range;

use terrace_api::prelude::*;
use terrace_arith::ConstantOp;

use crate::validity::{Role, evident_role};
use crate::{AppliedMap, ApplyOp, Basis, DelinearizeIndexOp, LinearizeIndexOp};

fn rebuild(b: &mut Builder<'_>, op: LinearizeIndexOp, digits: &[Value], basis: &[Option<ValueOrAttr>]) {
    let new = LinearizeIndexOp::with_basis(b, digits, basis, op.disjoint(b));
    b.replace_op_with(op, new);
}

/// A leading 0 adds nothing.
pub fn drop_leading_zero(op: LinearizeIndexOp, b: &mut Builder<'_>) -> Option<()> {
    match op.multi_index(b)[..] {
        [zero] if b.is_zero(zero) => b.replace_op(op, &[zero]),
        [zero, ref rest @ ..] if b.is_zero(zero) => rebuild(b, op, rest, &op.basis(b)[1..]),
        _ => return None,
    }
    Some(())
}

/// A digit of size 1 adds nothing if it is 0, as `disjoint` says that it is.
pub fn drop_unit_sizes(op: LinearizeIndexOp, b: &mut Builder<'_>) -> Option<()> {
    let is_needed = |&(digit, size): &(Value, Option<ValueOrAttr>)| {
        !(size.is_some_and(|size| b.is_one(size)) && (op.disjoint(b) || b.is_zero(digit)))
    };
    let (digits, basis): (Values, Basis) =
        op.multi_index(b).into_iter().zip(op.basis(b)).filter(is_needed).unzip();
    match digits.len() {
        count if count == op.multi_index(b).len() => return None,
        0 => {
            let zero = ConstantOp::index(b, 0);
            b.replace_op(op, &[zero]);
        }
        _ => rebuild(b, op, &digits, &basis),
    }
    Some(())
}

/// Neighbouring results of one split that are joined again at the same sizes.
struct Run {
    split: DelinearizeIndexOp,
    /// The position of the first among the results of `split`.
    first_result: usize,
    /// Their positions among the digits that are joined.
    digits: Range<usize>,
    /// The product of their sizes, unless the first is unstated.
    size: Option<AppliedMap>,
}

/// Makes one digit of each run, which the split then gives directly.
pub fn rejoin_digits(op: LinearizeIndexOp, b: &mut Builder<'_>) -> Option<()> {
    let (digits, basis) = (op.multi_index(b), op.basis(b));
    let runs = Some(find_runs(b, &digits, &basis, op.disjoint(b))).filter(|runs| !runs.is_empty())?;
    let (mut new_digits, mut new_basis, mut replaced, mut done) =
        (Values::new(), Basis::new(), Vec::new(), 0);
    for run in runs {
        new_digits.extend_from_slice(&digits[done..run.digits.start]);
        new_basis.extend_from_slice(&basis[done..run.digits.start]);
        done = run.digits.end;
        b.at(InsertPoint::before(run.split), |b| {
            let size = run.size.as_ref().map(|size| match size.map.as_single_constant() {
                Some(constant) => Attr::index(constant).into(),
                None => ApplyOp::build(b, &size.operands, size.map).result(b).into(),
            });
            new_basis.push(size);
            if run.digits.len() == run.split.result_count(b) {
                return new_digits.push(run.split.linear_index(b));
            }
            let (digit, results) = split_in_two_steps(b, &run, size, &basis[run.digits.clone()]);
            new_digits.push(digit);
            replaced.push((run.split, results));
        });
    }
    new_digits.extend_from_slice(&digits[done..]);
    new_basis.extend_from_slice(&basis[done..]);
    rebuild(b, op, &new_digits, &new_basis);
    replaced.into_iter().for_each(|(split, results)| b.replace_op(split, &results));
    Some(())
}

/// Splits off the run as one digit of `size`, and that by `sizes`. Returns the digit, and all the old results.
fn split_in_two_steps(
    b: &mut Builder<'_>,
    run: &Run,
    size: Option<ValueOrAttr>,
    sizes: &[Option<ValueOrAttr>],
) -> (Value, Values) {
    let mut basis = run.split.basis(b);
    basis.drain(run.first_result + 1..run.first_result + sizes.len());
    basis[run.first_result] = size;
    b.location = run.split.location(b);
    let mut results = DelinearizeIndexOp::with_basis(b, run.split.linear_index(b), &basis).multi_index(b);
    let digit = results.remove(run.first_result);
    results
        .insert_from_slice(run.first_result, &DelinearizeIndexOp::with_basis(b, digit, sizes).multi_index(b));
    (digit, results)
}

/// The first run of each split.
fn find_runs(ir: &Ir, digits: &[Value], basis: &[Option<ValueOrAttr>], disjoint: bool) -> Vec<Run> {
    // The basis of each split that was met, until it has a run.
    let mut bases = FxHashMap::<Op, Option<Basis>>::default();
    let mut run_at = |start: usize| {
        let split = digits[start].defined_by::<DelinearizeIndexOp>(ir)?;
        let entry = bases.entry(*split).or_insert_with(|| Some(split.basis(ir)));
        let (split_basis, first_result) = (entry.as_ref()?, digits[start].position(ir));
        let is_bound_irrelevant = first_result == 0 && (start == 0 || (disjoint && split_basis[0].is_none()));
        (is_bound_irrelevant || split_basis[first_result] == basis[start]).then_some(())?;
        let later = (start + 1..digits.len()).zip(first_result + 1..split_basis.len()).take_while(
            |&(digit, result)| {
                digits[digit] == Op::result(*split, ir, result) && basis[digit] == split_basis[result]
            },
        );
        let run = start..later.last()?.0 + 1;
        let size = match basis[start] {
            Some(_) => Some(product(ir, &basis[run.clone()], *split)?),
            None => None,
        };
        *entry = None;
        Some(Run { split, first_result, digits: run, size })
    };
    let (mut runs, mut start) = (Vec::new(), 0);
    while start < digits.len() {
        let run = run_at(start);
        start = run.as_ref().map_or(start + 1, |run| run.digits.end);
        runs.extend(run);
    }
    runs
}

/// The product of `sizes`, if an `affine.apply` just before `user` can compute it and it can be a size.
fn product(ir: &Ir, sizes: &[Option<ValueOrAttr>], user: Op) -> Option<AppliedMap> {
    let (mut expr, mut constant, mut operands) = (AffineExpr::ONE, 1_i64, Values::new());
    for &size in sizes.iter().flatten() {
        if let Some(factor) = ir.constant_i64(size) {
            constant = constant.checked_mul(factor).filter(|_| factor > 0)?;
            expr = expr * factor;
        } else {
            let is_usable = |&value: &Value| {
                evident_role(ir, value).is_some_and(|role| role != Role::Dim)
                    && Dominance::new().is_available(ir, value, user)
            };
            expr = expr * AffineExpr::symbol(operands.len() as u32);
            operands.push(size.as_value().filter(is_usable)?);
        }
    }
    let map = AffineMap::new(0, operands.len() as u32, &[expr]);
    expr.is_affordable_for(AffineExpr::ONE).then_some(AppliedMap { map, operands })
}
