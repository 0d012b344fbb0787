//! The canonicalizations of `affine.delinearize_index`.

use terrace_api::prelude::*;
use terrace_arith::ConstantOp;

use crate::{Basis, DelinearizeIndexOp, LinearizeIndexOp};

/// The `disjoint` op that joined what `op` splits.
fn disjoint_source(ir: &Ir, op: DelinearizeIndexOp) -> Option<LinearizeIndexOp> {
    op.linear_index(ir).defined_by::<LinearizeIndexOp>(ir).filter(|source| source.disjoint(ir))
}

/// Joins all but the last `joined` digits of `source`, and splits that into all but the last `split` of `op`.
fn leading_digits(
    b: &mut Builder<'_>,
    (source, joined): (LinearizeIndexOp, usize),
    (op, split): (DelinearizeIndexOp, usize),
) -> Values {
    let (digits, basis) = (source.multi_index(b), op.basis(b));
    let kept = digits.len() - joined;
    b.location = source.location(b);
    let index =
        LinearizeIndexOp::with_basis(b, &digits[..kept], &source.basis(b)[..kept], true).linear_index(b);
    b.location = op.location(b);
    DelinearizeIndexOp::with_basis(b, index, &basis[..basis.len() - split]).multi_index(b)
}

/// Last digits that are split off at the sizes at which they were joined are the digits that were joined.
pub fn cancel_common_tail(op: DelinearizeIndexOp, b: &mut Builder<'_>) -> Option<()> {
    let source = disjoint_source(b, op)?;
    let (digits, joined, split) = (source.multi_index(b), source.basis(b), op.basis(b));
    let pairs = joined.iter().rev().zip(split.iter().rev());
    let common = pairs.take_while(|(joined, split)| joined.is_some() && joined == split).count();
    let results = match common {
        0 => return None,
        _ if common == joined.len() && common == split.len() => digits,
        _ => {
            let tail = digits[digits.len() - common..].iter().copied();
            leading_digits(b, (source, common), (op, common)).into_iter().chain(tail).collect()
        }
    };
    b.replace_op(op, &results);
    Some(())
}

/// A digit of size 1 is 0.
pub fn drop_unit_sizes(op: DelinearizeIndexOp, b: &mut Builder<'_>) -> Option<()> {
    let basis = op.basis(b);
    let is_unit: SmallVec<[bool; 8]> =
        basis.iter().map(|size| size.is_some_and(|size| b.is_one(size))).collect();
    let zero = is_unit.contains(&true).then(|| ConstantOp::index(b, 0))?;
    let kept: Basis =
        basis.iter().zip(&is_unit).filter(|(_, is_unit)| !**is_unit).map(|(&size, _)| size).collect();
    let split = (!kept.is_empty()).then(|| DelinearizeIndexOp::with_basis(b, op.linear_index(b), &kept));
    let mut digits = split.into_iter().flat_map(|split| split.multi_index(b));
    let results: Values =
        is_unit.iter().filter_map(|&is_unit| if is_unit { Some(zero) } else { digits.next() }).collect();
    b.replace_op(op, &results);
    Some(())
}

/// Last digits whose sizes multiply to that of the last digit that was joined come from that digit alone.
pub fn split_off_last_index(op: DelinearizeIndexOp, b: &mut Builder<'_>) -> Option<()> {
    let source = disjoint_source(b, op)?;
    let (target, last) = (*source.static_basis(b).last()?, *source.multi_index(b).last()?);
    let mut products = op.static_basis(b).iter().rev().scan(1_i64, |product, &size| {
        *product = product.checked_mul(size).filter(|_| size != DYNAMIC)?;
        Some(*product)
    });
    let count = products.position(|product| product == target).filter(|&position| position > 0)? + 1;
    let (basis, mut results) = (op.basis(b), leading_digits(b, (source, 1), (op, count)));
    results.extend(DelinearizeIndexOp::with_basis(b, last, &basis[basis.len() - count..]).multi_index(b));
    b.replace_op(op, &results);
    Some(())
}
