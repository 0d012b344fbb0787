//! The canonicalizations of `affine.min` and `affine.max`.

use std::cmp::Ordering;

use terrace_api::prelude::*;

use super::rebuild;
use crate::applied::is_acyclic_producer;
use crate::numbering::Numbering;
use crate::{AppliedMap, ApplyOp, MapOp};

/// How many results merging may lead to. Each link of a chain would otherwise repeat all links before it.
const MAX_MERGED_RESULTS: usize = 64;

/// The extreme of one result is that result.
pub fn single_result(op: MapOp, b: &mut Builder<'_>) -> Option<()> {
    let map = Some(op.map(b)).filter(|map| map.results().len() == 1)?;
    // Unlike this op, `affine.apply` takes no induction variable as a symbol.
    let mut applied = AppliedMap { map, operands: op.operands(b) };
    applied.demote_varying_symbols(b);
    applied.is_affine().then_some(())?;
    let apply = ApplyOp::build(b, &applied.operands, applied.map);
    b.replace_op_with(op, apply);
    Some(())
}

/// Keeps the first of equal results.
pub fn drop_repeats(op: MapOp, b: &mut Builder<'_>) -> Option<()> {
    let (map, mut distinct) = (op.map(b), Numbering::default());
    map.results().iter().for_each(|&result| _ = distinct.number(result));
    (distinct.items().len() < map.results().len())
        .then(|| set_results(b, op, distinct.items().iter().copied()))
}

fn set_results(b: &mut Builder<'_>, op: MapOp, results: impl Iterator<Item = AffineExpr>) {
    rebuild(b, op, &AppliedMap { map: op.map(b).with_results(results), operands: op.operands(b) });
}

/// `min(a, min(b, c))` is `min(a, b, c)`.
pub fn merge_producers(op: MapOp, b: &mut Builder<'_>) -> Option<()> {
    let own = op.applied_map(b);
    let (mut parts, mut kept, mut total) = (Vec::new(), AffineExprs::new(), 0);
    for &result in own.map.results() {
        let producer = own.operand_named(result).and_then(|operand| operand.defined_by::<MapOp>(b));
        match producer.filter(|producer| producer.def(b) == op.def(b) && is_acyclic_producer(b, **producer)) {
            Some(producer) => {
                total += producer.map(b).results().len();
                (total <= MAX_MERGED_RESULTS).then(|| parts.push(producer.applied_map(b)))?;
            }
            None => kept.push(result),
        }
    }
    (!parts.is_empty() && kept.len() + total <= MAX_MERGED_RESULTS).then_some(())?;
    parts.insert(0, AppliedMap { map: own.map.with_results(kept), ..own });
    rebuild(b, op, &AppliedMap::concat(&parts));
    Some(())
}

/// Orders linear results by their coefficients, so that equal ops look the same.
pub fn sort_results(op: MapOp, b: &mut Builder<'_>) -> Option<()> {
    let with_sum = |&result: &AffineExpr| {
        let mut flattener = Flattener::default();
        let sum = flattener.flatten(Some(result).filter(|result| result.is_pure_affine())?)?;
        flattener.locals().is_empty().then_some((sum, result))
    };
    let mut results: Vec<_> = op.map(b).results().iter().map(with_sum).collect::<Option<_>>()?;
    if results.is_sorted_by(|left, right| compare(&left.0, &right.0).is_le()) {
        return None;
    }
    results.sort_by(|left, right| compare(&left.0, &right.0));
    set_results(b, op, results.into_iter().map(|(_, result)| result));
    Some(())
}

/// Compares the coefficient of each variable in turn, and then the constants.
fn compare(left: &LinearSum, right: &LinearSum) -> Ordering {
    let same = left.terms().iter().zip(right.terms()).take_while(|(left, right)| left == right).count();
    let firsts = [left, right].map(|sum| sum.terms().get(same));
    let Some(variable) = firsts.iter().flatten().map(|term| term.0).min() else {
        return left.constant().cmp(&right.constant());
    };
    let [left, right] = firsts.map(|term| term.filter(|term| term.0 == variable).map_or(0, |term| term.1));
    left.cmp(&right)
}
