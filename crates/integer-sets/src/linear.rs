//! Linear forms over numbered variables.

use std::ops::{Add, Mul, Neg, Sub};

use smallvec::{SmallVec, smallvec};

/// A sum of variables with constant coefficients, plus a constant.
///
/// Arithmetic never fails. A result that does not fit is [marked](Self::has_overflowed), and a
/// [`System`](crate::System) knows nothing about a marked form.
#[derive(PartialEq, Eq, Hash, Default, Debug)]
pub struct Linear {
    terms: SmallVec<[(usize, i64); 3]>,
    constant: i64,
    has_overflowed: bool,
}

/// The derived one would copy the terms one by one.
impl Clone for Linear {
    fn clone(&self) -> Self {
        Self { terms: SmallVec::from_slice(&self.terms), ..*self }
    }
}

impl From<i64> for Linear {
    fn from(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }
}

impl Linear {
    /// The variable with this number.
    pub fn variable(number: usize) -> Self {
        Self { terms: smallvec![(number, 1)], ..Self::default() }
    }

    /// The sum of `constant` and the products of variables and coefficients in `terms`.
    pub fn new(terms: impl IntoIterator<Item = (usize, i64)>, constant: i64) -> Self {
        let mut sum = Self::from(constant);
        terms.into_iter().for_each(|(variable, coefficient)| sum.add_term(variable, Some(coefficient)));
        sum
    }

    /// The variables with their coefficients, in order. No coefficient is 0.
    pub fn terms(&self) -> &[(usize, i64)] {
        &self.terms
    }

    /// The variables that occur, in order.
    pub fn variables(&self) -> impl Iterator<Item = usize> + Clone {
        self.terms.iter().map(|term| term.0)
    }

    /// The coefficient of `variable`.
    pub fn coefficient(&self, variable: usize) -> i64 {
        self.terms.binary_search_by_key(&variable, |term| term.0).map_or(0, |index| self.terms[index].1)
    }

    /// The constant term.
    pub fn constant(&self) -> i64 {
        self.constant
    }

    /// The value, if no variable occurs.
    pub fn as_constant(&self) -> Option<i64> {
        (self.terms.is_empty() && !self.has_overflowed).then_some(self.constant)
    }

    /// Whether some step of computing this form overflowed, which leaves its terms meaningless.
    pub fn has_overflowed(&self) -> bool {
        self.has_overflowed
    }

    /// This plus `factor` times `other`.
    pub fn plus_multiple(mut self, other: &Self, factor: i64) -> Self {
        for &(variable, coefficient) in &other.terms {
            self.add_term(variable, coefficient.checked_mul(factor));
        }
        let constant = other.constant.checked_mul(factor).and_then(|added| self.constant.checked_add(added));
        self.has_overflowed |= other.has_overflowed || constant.is_none();
        self.constant = constant.unwrap_or(0);
        self
    }

    /// The same form over other variables.
    pub fn renamed(&self, rename: impl Fn(usize) -> usize) -> Self {
        let terms = self.terms.iter().map(|&(variable, coefficient)| (rename(variable), coefficient));
        let renamed = Self::new(terms, self.constant);
        Self { has_overflowed: renamed.has_overflowed || self.has_overflowed, ..renamed }
    }

    fn add_term(&mut self, variable: usize, coefficient: Option<i64>) {
        let place = self.terms.binary_search_by_key(&variable, |term| term.0);
        let total = coefficient.and_then(|added| added.checked_add(place.map_or(0, |at| self.terms[at].1)));
        match (place, total) {
            (_, None) => self.has_overflowed = true,
            (Ok(index), Some(0)) => _ = self.terms.remove(index),
            (Ok(index), Some(total)) => self.terms[index].1 = total,
            (Err(_), Some(0)) => {}
            (Err(index), Some(total)) => self.terms.insert(index, (variable, total)),
        }
    }
}

impl Add<&Linear> for Linear {
    type Output = Self;

    fn add(self, other: &Self) -> Self {
        self.plus_multiple(other, 1)
    }
}

impl Sub<&Linear> for Linear {
    type Output = Self;

    fn sub(self, other: &Self) -> Self {
        self.plus_multiple(other, -1)
    }
}

impl Add<i64> for Linear {
    type Output = Self;

    fn add(self, constant: i64) -> Self {
        let sum = self.constant.checked_add(constant);
        Self { constant: sum.unwrap_or(0), has_overflowed: self.has_overflowed || sum.is_none(), ..self }
    }
}

impl Sub<i64> for Linear {
    type Output = Self;

    fn sub(self, constant: i64) -> Self {
        self - &Self::from(constant)
    }
}

impl Mul<i64> for Linear {
    type Output = Self;

    fn mul(self, factor: i64) -> Self {
        Self::default().plus_multiple(&self, factor)
    }
}

impl Neg for Linear {
    type Output = Self;

    fn neg(self) -> Self {
        Self::default() - &self
    }
}
