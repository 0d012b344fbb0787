//! Simplifications that follow from the bounds and steps of the loops whose induction variables are operands.

use terrace_api::prelude::*;

use super::AppliedMap;
use crate::loop_counted_by;

/// The most nodes in a dividend whose range is worked out. Nested divisions would each walk all those inside.
const LARGEST_DIVIDEND: u32 = 128;

/// What the constant bounds of its `affine.for` say about `value`. Nothing, if it is no induction variable.
pub fn induction_bounds(ir: &Ir, value: Value) -> Bounds {
    let Some(op) = loop_counted_by(ir, value) else { return Bounds::default() };
    let lower = op.constant_lower_bound(ir);
    let last = || {
        let greatest = op.constant_upper_bound(ir)?.checked_sub(1)?;
        let Some(lower) = lower else { return Some(greatest) };
        greatest.checked_sub(greatest.checked_sub(lower)?.checked_rem(op.step(ir))?)
    };
    Bounds { lower, upper: last() }
}

impl AppliedMap {
    /// Removes the divisions and remainders whose outcome the ranges of the operands decide.
    pub fn simplify_divisions(&mut self, ir: &Ir) {
        if self.map.has_division() {
            let ranges = Ranges::new(ir, self);
            let results: AffineExprs =
                self.map.results().iter().map(|&result| ranges.simplify(result)).collect();
            if results[..] != *self.map.results() {
                self.map = self.map.with_results(results);
            }
        }
    }

    /// Removes the results that can never be the greatest (with `is_max`) or the least.
    pub fn drop_dominated_results(&mut self, ir: &Ir, is_max: bool) {
        if self.operands.is_empty() {
            return;
        }
        let ranges = Ranges::new(ir, self);
        let bounds: SmallVec<[Bounds; 4]> =
            self.map.results().iter().map(|&result| ranges.bounds(result)).collect();
        // Scores grow towards the wanted extreme. The result with the best worst case beats all that it can.
        let score = |bound: Option<i64>| {
            bound.map(|bound| if is_max { i128::from(bound) } else { -i128::from(bound) })
        };
        let worst = |bounds: Bounds| score(if is_max { bounds.lower } else { bounds.upper });
        let best = |bounds: Bounds| score(if is_max { bounds.upper } else { bounds.lower });
        let strength = |&position: &usize| (worst(bounds[position]), !is_point(bounds[position]));
        let Some(winner) = (0..bounds.len()).rev().max_by_key(strength) else { return };
        let kept = self.map.results().iter().zip(&bounds).enumerate().filter(|&(position, (_, &own))| {
            position == winner || best(own).is_none_or(|best| Some(best) > worst(bounds[winner]))
        });
        self.map = self.map.with_results(kept.map(|(_, (&result, &bounds))| {
            bounds.lower.filter(|_| is_point(bounds)).map_or(result, AffineExpr::constant)
        }));
    }
}

fn is_point(bounds: Bounds) -> bool {
    bounds.lower.is_some() && bounds.lower == bounds.upper
}

struct Ranges<'a> {
    ir: &'a Ir,
    applied: &'a AppliedMap,
    inputs: SmallVec<[Bounds; 4]>,
}

impl<'a> Ranges<'a> {
    fn new(ir: &'a Ir, applied: &'a AppliedMap) -> Self {
        Self {
            ir,
            applied,
            inputs: applied.operands.iter().map(|&value| induction_bounds(ir, value)).collect(),
        }
    }

    fn bounds(&self, expr: AffineExpr) -> Bounds {
        expr.bounds(self.applied.map.dims(), &self.inputs)
    }

    fn loop_of(&self, expr: AffineExpr) -> Option<crate::ForOp> {
        loop_counted_by(self.ir, self.applied.dims()[expr.as_dim()? as usize])
    }

    /// The greatest number that is known to divide `expr`.
    fn divisor(&self, expr: AffineExpr) -> u64 {
        let Some(op) = self.loop_of(expr) else { return expr.largest_known_divisor() };
        op.lower_bound_map(self.ir).insert_result(0, op.step(self.ir).into()).largest_known_divisor()
    }

    /// Whether `expr` is a constant or an induction variable that lies in `0..limit`.
    fn is_below(&self, expr: AffineExpr, limit: u64) -> bool {
        let range = match self.loop_of(expr) {
            Some(op) => op.constant_lower_bound(self.ir).zip(op.constant_upper_bound(self.ir)),
            None => expr.as_constant().and_then(|value| Some((value, value.checked_add(1)?))),
        };
        range.is_some_and(|(start, end)| start >= 0 && i128::from(end) <= i128::from(limit))
    }

    fn simplify(&self, expr: AffineExpr) -> AffineExpr {
        let AffineExprKind::Binary(op, lhs, rhs) = expr.kind() else { return expr };
        let sides = (self.simplify(lhs), self.simplify(rhs));
        let expr = if sides == (lhs, rhs) { expr } else { AffineExpr::binary(op, sides.0, sides.1) };
        match expr.kind() {
            AffineExprKind::Binary(
                op @ (AffineOp::FloorDiv | AffineOp::CeilDiv | AffineOp::Mod),
                lhs,
                rhs,
            ) => {
                let divisor = rhs
                    .as_constant()
                    .filter(|&divisor| divisor > 0 && lhs.expanded_nodes() <= LARGEST_DIVIDEND);
                divisor.and_then(|divisor| self.divide(op, lhs, divisor)).unwrap_or(expr)
            }
            _ => expr,
        }
    }

    fn divide(&self, op: AffineOp, dividend: AffineExpr, divisor: i64) -> Option<AffineExpr> {
        if let Bounds { lower: Some(lower), upper: Some(upper) } = self.bounds(dividend) {
            if op != AffineOp::Mod && op.apply(lower, divisor) == op.apply(upper, divisor) {
                return op.apply(lower, divisor).map(AffineExpr::constant);
            }
            if op == AffineOp::Mod && (0..divisor).contains(&lower) && upper < divisor {
                return Some(dividend);
            }
        }
        let size = divisor.unsigned_abs();
        match (op, self.as_multiple_and_rest(dividend)) {
            (AffineOp::FloorDiv, Some((multiple, unit, _))) => {
                size.is_multiple_of(unit).then(|| multiple.floor_div(divisor))
            }
            (AffineOp::Mod, Some((_, unit, rest))) => unit.is_multiple_of(size).then(|| rest % divisor),
            (AffineOp::FloorDiv, None) => self.is_below(dividend, size).then_some(AffineExpr::ZERO),
            (AffineOp::Mod, None) => self.divisor(dividend).is_multiple_of(size).then_some(AffineExpr::ZERO),
            _ => None,
        }
    }

    /// A sum as a multiple of some unit, that unit, and a rest that is below it.
    fn as_multiple_and_rest(&self, sum: AffineExpr) -> Option<(AffineExpr, u64, AffineExpr)> {
        let (lhs, rhs) = sum.as_binary(AffineOp::Add)?;
        let mut readings = [(lhs, rhs), (rhs, lhs)]
            .into_iter()
            .map(|(multiple, rest)| (multiple, self.divisor(multiple), rest));
        readings.find(|&(_, unit, rest)| self.is_below(rest, unit))
    }
}
