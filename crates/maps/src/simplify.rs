//! Simplification of whole expressions: like terms are collected and common factors cancelled.
//!
//! A symbol that divides is taken to be positive, as the meaning of affine expressions requires.

use smallvec::SmallVec;

use crate::map::Findings;
use crate::{AffineExpr, AffineExprKind, AffineMap, AffineOp, Flattener, LinearSum, Variable};

impl AffineExpr {
    /// An expression with the same values, in the form that MLIR's `simplifyAffineExpr` gives.
    ///
    /// One whose simplified form would overflow, or [cost too much](Self::is_affordable_for), stays as it is.
    pub fn simplify(self) -> Self {
        if self.depth() == 1 {
            return self;
        }
        let expr = if self.is_pure_affine() { self } else { cancel_symbols(self) };
        let simplified = collect_terms(expr).unwrap_or(expr);
        if simplified.is_affordable_for(self) { simplified } else { self }
    }

    /// The terms of a sum, left to right. Any other expression is its only term.
    pub fn summands(self) -> SmallVec<[Self; 8]> {
        let (mut terms, mut pending) = (SmallVec::new(), SmallVec::<[Self; 8]>::from_slice(&[self]));
        while let Some(expr) = pending.pop() {
            match expr.as_binary(AffineOp::Add) {
                Some((lhs, rhs)) => pending.extend([rhs, lhs]),
                None => terms.push(expr),
            }
        }
        terms
    }
}

impl AffineMap {
    /// The map with each result [simplified](AffineExpr::simplify).
    #[inline]
    pub fn simplify(self) -> Self {
        self.findings().simplified
    }

    /// Whether each dimension and symbol occurs in some result.
    #[inline]
    pub fn uses_every_input(self) -> bool {
        self.findings().uses_every_input
    }

    /// Whether `floordiv`, `ceildiv` or `mod` occurs in some result.
    #[inline]
    pub fn has_division(self) -> bool {
        self.findings().has_division
    }
}

impl Findings {
    pub(crate) fn of(map: AffineMap) -> Self {
        let mut has_division = false;
        for result in map.results() {
            result.walk(&mut |expr| {
                has_division |= matches!(expr.kind(), AffineExprKind::Binary(op, ..) if !matches!(op, AffineOp::Add | AffineOp::Mul));
            });
        }
        let simplified = map.map_results(map.dims(), map.symbols(), AffineExpr::simplify);
        Self { simplified, uses_every_input: !map.used_inputs().contains(&false), has_division }
    }
}

fn collect_terms(expr: AffineExpr) -> Option<AffineExpr> {
    let mut flattener = Flattener::default();
    let sum = flattener.flatten(expr)?;
    let in_column_order = flattener.expr(&sum)?;
    if expr.is_pure_affine() || in_column_order == expr {
        return Some(in_column_order);
    }
    let mut terms = sum.terms().to_vec();
    terms.sort_by_key(|&(variable, _)| semi_affine_rank(variable, flattener.variable_expr(variable)));
    flattener.add_up(&terms, sum.constant())
}

/// Where a term goes in a semi-affine sum: by the position of the name that it starts with, then by its
/// shape. Terms with a compound operand go last, and ties keep their order.
fn semi_affine_rank(variable: Variable, term: AffineExpr) -> (u32, u8, i64) {
    use AffineExprKind::{Binary, Constant, Dim, Symbol};
    const LAST: (u32, u8, i64) = (u32::MAX, 0, 0);
    match (variable, term.kind()) {
        (Variable::Dim(position), _) => (position, 0, 0),
        (Variable::Symbol(position), _) => (position, 3, 0),
        (Variable::Local(local), Binary(_, lhs, rhs)) => match (lhs.kind(), rhs.kind()) {
            (Dim(position), Constant(_)) => (position, 1, -i64::from(local)),
            (Dim(position), Dim(second) | Symbol(second)) => (position, 2, second.into()),
            (Symbol(position), Constant(_) | Dim(_) | Symbol(_)) => (position, 4, 0),
            _ => LAST,
        },
        _ => LAST,
    }
}

/// Carries out the divisions by a symbol that the dividend has as a factor.
fn cancel_symbols(expr: AffineExpr) -> AffineExpr {
    let AffineExprKind::Binary(op, written, rhs) = expr.kind() else { return expr };
    let (lhs, rhs) = (cancel_symbols(written), cancel_symbols(rhs));
    // As in MLIR, the factor has to show in the dividend as it was written.
    let cancelled = match op {
        AffineOp::Add | AffineOp::Mul => None,
        AffineOp::Mod => (exact_quotient(written, rhs).is_some() || is_rounded_to_multiple(lhs, rhs))
            .then_some(AffineExpr::ZERO),
        _ => rounded_quotient(op, written, rhs).and_then(|_| rounded_quotient(op, lhs, rhs)),
    };
    cancelled.unwrap_or_else(|| AffineExpr::binary(op, lhs, rhs))
}

/// `expr / symbol`, if that leaves no remainder.
fn exact_quotient(expr: AffineExpr, symbol: AffineExpr) -> Option<AffineExpr> {
    symbol.as_symbol()?;
    match expr.kind() {
        AffineExprKind::Constant(0) => Some(expr),
        AffineExprKind::Symbol(_) if expr == symbol => Some(AffineExpr::ONE),
        AffineExprKind::Binary(op @ (AffineOp::Add | AffineOp::Mod), lhs, rhs) => {
            Some(AffineExpr::binary(op, exact_quotient(lhs, symbol)?, exact_quotient(rhs, symbol)?))
        }
        AffineExprKind::Binary(AffineOp::Mul, lhs, rhs) => match exact_quotient(lhs, symbol) {
            Some(quotient) => Some(quotient * rhs),
            None => Some(lhs * exact_quotient(rhs, symbol)?),
        },
        _ => None,
    }
}

/// `expr op symbol` without the division, where `op` rounds down or up.
///
/// Two divisions that round the same way commute, and a multiple of the divisor can be taken out of a
/// sum. Rounding two terms of a sum separately, or a factor of a product, would change the value.
fn rounded_quotient(op: AffineOp, expr: AffineExpr, symbol: AffineExpr) -> Option<AffineExpr> {
    symbol.as_symbol()?;
    exact_quotient(expr, symbol).or_else(|| match expr.kind() {
        AffineExprKind::Binary(AffineOp::Add, lhs, rhs) => match exact_quotient(rhs, symbol) {
            Some(quotient) => Some(rounded_quotient(op, lhs, symbol)? + quotient),
            None => Some(exact_quotient(lhs, symbol)? + rounded_quotient(op, rhs, symbol)?),
        },
        AffineExprKind::Binary(inner, lhs, rhs) if inner == op => {
            let is_negative = rhs.as_constant().is_some_and(|divisor| divisor < 0);
            let quotient =
                if is_negative { exact_quotient(lhs, symbol) } else { rounded_quotient(op, lhs, symbol) };
            Some(AffineExpr::binary(op, quotient?, rhs))
        }
        _ => None,
    })
}

/// Whether `expr` is `e - e mod step` for some `e`, as the end of a peeled loop is.
fn is_rounded_to_multiple(expr: AffineExpr, step: AffineExpr) -> bool {
    let terms = expr.summands();
    terms.iter().enumerate().any(|(index, term)| {
        let (remainder, -1) = term.split_coefficient() else { return false };
        let Some((dividend, _)) = remainder.as_binary(AffineOp::Mod).filter(|&(_, modulus)| modulus == step)
        else {
            return false;
        };
        let others =
            terms[..index].iter().chain(&terms[index + 1..]).fold(AffineExpr::ZERO, |sum, &term| sum + term);
        Flattener::default().flatten(others - dividend) == Some(LinearSum::default())
    })
}
