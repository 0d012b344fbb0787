//! The arithmetic operators, and the local rules that they apply as they build.
//!
//! The rules and their order decide the printed form, so both follow MLIR.

use std::ops::{Add, Mul, Neg, Rem, Sub};

use crate::{AffineExpr, AffineExprKind, AffineOp};

impl AffineExpr {
    /// `lhs op rhs`, simplified.
    pub fn binary(op: AffineOp, lhs: Self, rhs: Self) -> Self {
        simplified(op, lhs, rhs).unwrap_or_else(|| {
            let swap = matches!(op, AffineOp::Add | AffineOp::Mul) && are_names_out_of_order(lhs, rhs);
            let (lhs, rhs) = if swap { (rhs, lhs) } else { (lhs, rhs) };
            Self::intern(AffineExprKind::Binary(op, lhs, rhs))
        })
    }

    /// The quotient, rounded down.
    pub fn floor_div(self, divisor: impl Into<Self>) -> Self {
        Self::binary(AffineOp::FloorDiv, self, divisor.into())
    }

    /// The quotient, rounded up.
    pub fn ceil_div(self, divisor: impl Into<Self>) -> Self {
        Self::binary(AffineOp::CeilDiv, self, divisor.into())
    }

    /// This as a product of an expression and a constant, which may be 1.
    pub(crate) fn split_coefficient(self) -> (Self, i64) {
        self.as_binary_with_constant(AffineOp::Mul).unwrap_or((self, 1))
    }
}

fn are_names_out_of_order(lhs: AffineExpr, rhs: AffineExpr) -> bool {
    use AffineExprKind::{Dim, Symbol};
    matches!((lhs.kind(), rhs.kind()), (Dim(a), Dim(b)) | (Symbol(a), Symbol(b)) if a > b)
}

fn simplified(op: AffineOp, lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
    if let (Some(lhs), Some(rhs)) = (lhs.as_constant(), rhs.as_constant()) {
        return op.apply(lhs, rhs).map(AffineExpr::constant);
    }
    match op {
        AffineOp::Add => simplified_sum(lhs, rhs),
        AffineOp::Mul => simplified_product(lhs, rhs),
        AffineOp::Mod => simplified_remainder(lhs, rhs.as_constant().filter(|&modulus| modulus > 0)?),
        _ => simplified_quotient(op, lhs, rhs.as_constant().filter(|&divisor| divisor != 0)?),
    }
}

/// Constants go to the right of everything else, and symbolic terms to the right of dimensions.
fn belongs_on_the_right(lhs: AffineExpr, rhs: AffineExpr) -> bool {
    lhs.is_constant() || lhs.is_symbolic_or_constant() && !rhs.is_symbolic_or_constant()
}

fn simplified_sum(lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
    if belongs_on_the_right(lhs, rhs) {
        return Some(rhs + lhs);
    }
    if rhs == AffineExpr::ZERO {
        return Some(lhs);
    }
    let trailing_constant = lhs.as_binary_with_constant(AffineOp::Add);
    if let (Some((rest, first)), Some(second)) = (trailing_constant, rhs.as_constant()) {
        return Some(rest + first.checked_add(second)?);
    }
    let ((left_term, left_factor), (right_term, right_factor)) =
        (lhs.split_coefficient(), rhs.split_coefficient());
    if left_term == right_term {
        return Some(left_term * left_factor.checked_add(right_factor)?);
    }
    if let Some((rest, constant)) = trailing_constant {
        return Some(rest + rhs + constant);
    }
    recognized_remainder(lhs, right_term, right_factor, rhs)
}

/// Turns `e - (e floordiv q) * q` into `e mod q`. `rhs` is `term * factor`.
fn recognized_remainder(
    lhs: AffineExpr,
    term: AffineExpr,
    factor: i64,
    rhs: AffineExpr,
) -> Option<AffineExpr> {
    if factor == -1
        && let Some((quotient, divisor)) = term.as_binary(AffineOp::Mul)
    {
        return (quotient.as_binary(AffineOp::FloorDiv) == Some((lhs, divisor))).then(|| lhs % divisor);
    }
    let (scaled, _) = rhs.as_binary(AffineOp::Mul)?;
    let (dividend, divisor) = scaled.as_binary(AffineOp::FloorDiv)?;
    if dividend == lhs && divisor.as_constant().is_some_and(|divisor| divisor > 0 && factor == -divisor) {
        return Some(lhs % divisor);
    }
    let (rest, last) = lhs.as_binary(AffineOp::Add)?;
    Some(rest + simplified(AffineOp::Add, last, rhs)?)
}

fn simplified_product(lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
    if belongs_on_the_right(lhs, rhs) {
        return Some(rhs * lhs);
    }
    match rhs.as_constant() {
        Some(0) => Some(rhs),
        Some(1) => Some(lhs),
        Some(second) => {
            let (rest, first) = lhs.as_binary_with_constant(AffineOp::Mul)?;
            Some(rest * first.checked_mul(second)?)
        }
        None if rhs.is_symbolic_or_constant() => {
            let (rest, constant) = lhs.as_binary_with_constant(AffineOp::Mul)?;
            Some(rest * rhs * constant)
        }
        None => None,
    }
}

fn simplified_quotient(op: AffineOp, lhs: AffineExpr, divisor: i64) -> Option<AffineExpr> {
    if divisor == 1 {
        return Some(lhs);
    }
    if let Some((rest, factor)) = lhs.as_binary_with_constant(AffineOp::Mul) {
        return (factor.checked_rem(divisor)? == 0).then(|| rest * (factor / divisor));
    }
    let (first, second) = lhs.as_binary(AffineOp::Add)?;
    let splits =
        op == AffineOp::FloorDiv && (first.is_multiple_of(divisor) || second.is_multiple_of(divisor));
    splits.then(|| first.floor_div(divisor) + second.floor_div(divisor))
}

fn simplified_remainder(lhs: AffineExpr, modulus: i64) -> Option<AffineExpr> {
    if lhs.is_multiple_of(modulus) {
        return Some(AffineExpr::ZERO);
    }
    match lhs.kind() {
        AffineExprKind::Binary(AffineOp::Add, first, second) if first.is_multiple_of(modulus) => {
            Some(second % modulus)
        }
        AffineExprKind::Binary(AffineOp::Add, first, second) if second.is_multiple_of(modulus) => {
            Some(first % modulus)
        }
        AffineExprKind::Binary(AffineOp::Mod, inner, outer) => {
            outer.as_constant().filter(|&outer| outer > 0 && outer % modulus == 0).map(|_| inner % modulus)
        }
        _ => None,
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, |$lhs:ident, $rhs:ident| $result:expr) => {
        impl<T: Into<AffineExpr>> $trait<T> for AffineExpr {
            type Output = AffineExpr;

            #[inline]
            fn $method(self, rhs: T) -> AffineExpr {
                let ($lhs, $rhs): (AffineExpr, AffineExpr) = (self, rhs.into());
                $result
            }
        }

        impl $trait<AffineExpr> for i64 {
            type Output = AffineExpr;

            #[inline]
            fn $method(self, rhs: AffineExpr) -> AffineExpr {
                AffineExpr::constant(self).$method(rhs)
            }
        }
    };
}

operator!(Add, add, |lhs, rhs| AffineExpr::binary(AffineOp::Add, lhs, rhs));
operator!(Sub, sub, |lhs, rhs| AffineExpr::binary(AffineOp::Add, lhs, -rhs));
operator!(Mul, mul, |lhs, rhs| AffineExpr::binary(AffineOp::Mul, lhs, rhs));
operator!(Rem, rem, |lhs, rhs| AffineExpr::binary(AffineOp::Mod, lhs, rhs));

impl Neg for AffineExpr {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self * -1
    }
}
