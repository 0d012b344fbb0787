//! Expressions as linear sums, with a local variable for each part that is not linear.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use terrace_support::limits::MAX_NESTING;

use crate::expr::gcd;
use crate::{AffineExpr, AffineExprKind, AffineOp};

/// What a term of a [`LinearSum`] multiplies. The order is that of the columns of a constraint system.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Variable {
    /// The dimension at this position.
    Dim(u32),
    /// The symbol at this position.
    Symbol(u32),
    /// The local at this position of [`Flattener::locals`].
    Local(u32),
}

/// A sum of variables with constant coefficients, plus a constant.
#[derive(Clone, PartialEq, Eq, Default, Debug)]
pub struct LinearSum {
    terms: SmallVec<[(Variable, i64); 4]>,
    constant: i64,
}

impl LinearSum {
    fn of(variable: Variable) -> Self {
        Self { terms: smallvec![(variable, 1)], constant: 0 }
    }

    /// The variables with their coefficients, in order. No coefficient is 0.
    pub fn terms(&self) -> &[(Variable, i64)] {
        &self.terms
    }

    /// The constant term.
    pub fn constant(&self) -> i64 {
        self.constant
    }

    fn plus(mut self, other: &Self) -> Option<Self> {
        for &(variable, coefficient) in &other.terms {
            match self.terms.binary_search_by_key(&variable, |term| term.0) {
                Ok(index) => match self.terms[index].1.checked_add(coefficient)? {
                    0 => _ = self.terms.remove(index),
                    total => self.terms[index].1 = total,
                },
                Err(index) => self.terms.insert(index, (variable, coefficient)),
            }
        }
        self.constant = self.constant.checked_add(other.constant)?;
        Some(self)
    }

    /// Applies `op` with `rhs` to each coefficient and to the constant.
    fn apply(mut self, op: AffineOp, rhs: i64) -> Option<Self> {
        for (_, coefficient) in &mut self.terms {
            *coefficient = op.apply(*coefficient, rhs)?;
        }
        self.terms.retain(|term| term.1 != 0);
        self.constant = op.apply(self.constant, rhs)?;
        Some(self)
    }

    /// The fraction of this over a positive `divisor`, in lowest terms.
    fn reduced(self, divisor: i64) -> Option<(Self, i64)> {
        let coefficients = self.terms.iter().map(|term| term.1).chain([self.constant]);
        let common = coefficients.map(i64::unsigned_abs).fold(divisor.unsigned_abs(), gcd) as i64;
        Some((self.apply(AffineOp::FloorDiv, common)?, divisor / common))
    }
}

/// A part of an expression that is not linear.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Local {
    /// The expression that the variable stands for.
    pub expr: AffineExpr,
    /// A dividend over earlier variables and a positive divisor, whose quotient rounded down is the
    /// variable. `None` for a semi-affine part.
    pub quotient: Option<(LinearSum, i64)>,
}

/// Turns expressions into [`LinearSum`]s. All that one flattener returns share its locals.
#[derive(Default)]
pub struct Flattener {
    locals: Vec<Local>,
    positions: FxHashMap<AffineExpr, u32>,
}

impl Flattener {
    /// The locals so far, in order of first appearance.
    pub fn locals(&self) -> &[Local] {
        &self.locals
    }

    /// `expr` as a sum, or `None` if it divides by a constant below 1, overflows or grows too deep.
    pub fn flatten(&mut self, expr: AffineExpr) -> Option<LinearSum> {
        let (op, lhs, rhs) = match expr.kind() {
            AffineExprKind::Constant(constant) => {
                return Some(LinearSum { constant, ..LinearSum::default() });
            }
            AffineExprKind::Dim(position) => return Some(LinearSum::of(Variable::Dim(position))),
            AffineExprKind::Symbol(position) => return Some(LinearSum::of(Variable::Symbol(position))),
            AffineExprKind::Binary(op, lhs, rhs) => (op, self.flatten(lhs)?, rhs),
        };
        match (op, rhs.as_constant()) {
            (AffineOp::Add, _) => lhs.plus(&self.flatten(rhs)?),
            (_, None) => {
                let rhs = self.flatten(rhs)?;
                self.local(AffineExpr::binary(op, self.expr(&lhs)?, self.expr(&rhs)?), None)
            }
            (AffineOp::Mul, Some(factor)) => lhs.apply(op, factor),
            (_, Some(..=0)) => None,
            (AffineOp::Mod, Some(modulus)) => {
                let multiples = self.quotient(AffineOp::FloorDiv, lhs.clone(), modulus)?;
                lhs.plus(&multiples.apply(AffineOp::Mul, -modulus)?)
            }
            (_, Some(divisor)) => self.quotient(op, lhs, divisor),
        }
    }

    fn quotient(&mut self, op: AffineOp, dividend: LinearSum, divisor: i64) -> Option<LinearSum> {
        let (mut dividend, divisor) = dividend.reduced(divisor)?;
        if divisor == 1 {
            return Some(dividend);
        }
        let expr = AffineExpr::binary(op, self.expr(&dividend)?, divisor.into());
        if op == AffineOp::CeilDiv {
            dividend.constant = dividend.constant.checked_add(divisor - 1)?;
        }
        self.local(expr, Some((dividend, divisor)))
    }

    fn local(&mut self, expr: AffineExpr, quotient: Option<(LinearSum, i64)>) -> Option<LinearSum> {
        let position = *self.positions.entry(expr).or_insert_with(|| {
            self.locals.push(Local { expr, quotient });
            self.locals.len() as u32 - 1
        });
        (expr.depth() <= MAX_NESTING).then(|| LinearSum::of(Variable::Local(position)))
    }

    /// What `variable` stands for. Panics on a local of another flattener.
    pub fn variable_expr(&self, variable: Variable) -> AffineExpr {
        match variable {
            Variable::Dim(position) => AffineExpr::dim(position),
            Variable::Symbol(position) => AffineExpr::symbol(position),
            Variable::Local(position) => self.locals[position as usize].expr,
        }
    }

    /// `sum` as an expression again, or `None` if that would be nested too deeply.
    pub fn expr(&self, sum: &LinearSum) -> Option<AffineExpr> {
        self.add_up(&sum.terms, sum.constant)
    }

    /// The sum of `terms`, in their order, and `constant`.
    pub(crate) fn add_up(&self, terms: &[(Variable, i64)], constant: i64) -> Option<AffineExpr> {
        let add = |total: AffineExpr, &(variable, coefficient): &(Variable, i64)| {
            Some(total + self.variable_expr(variable) * coefficient)
                .filter(|total| total.depth() <= MAX_NESTING)
        };
        Some(terms.iter().try_fold(AffineExpr::ZERO, add)? + constant)
    }
}
