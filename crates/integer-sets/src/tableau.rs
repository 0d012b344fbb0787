//! The dense form of a system, and the steps that remove variables from it.

use std::cmp::Ordering;

use num_integer::Integer;
use smallvec::SmallVec;

/// How many coefficients one question may compute. That takes about a millisecond.
const WORK_LIMIT: usize = 400_000;

/// Why the solver stopped early.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// The constraints have no solution.
    Contradiction,
    /// A number overflowed, or the work limit was reached.
    GaveUp,
}

pub type Step<T = ()> = Result<T, Stop>;

/// The work that is left for one question.
pub struct Budget(usize);

impl Budget {
    pub fn new() -> Self {
        Self(WORK_LIMIT)
    }

    pub fn spend(&mut self, work: usize) -> Step {
        self.0 = self.0.checked_sub(work).ok_or(Stop::GaveUp)?;
        Ok(())
    }
}

/// `a * x + b * y`. No number in a tableau is `i64::MIN`, so all can be negated.
pub fn combine(a: i64, x: i64, b: i64, y: i64) -> Step<i64> {
    let exact = i128::from(a) * i128::from(x) + i128::from(b) * i128::from(y);
    i64::try_from(exact).ok().filter(|&sum| sum != i64::MIN).ok_or(Stop::GaveUp)
}

/// Rows of `width` numbers: a coefficient for each variable, and then the constant.
#[derive(Clone)]
pub struct Tableau {
    pub width: usize,
    /// The variables before this one are never removed or changed.
    pub kept: usize,
    pub equalities: Vec<i64>,
    pub inequalities: Vec<i64>,
}

/// A variable to remove.
#[derive(Clone, Copy)]
pub struct Pivot {
    pub column: usize,
    /// Whether every integer point of the shadow lies under an integer point.
    pub is_exact: bool,
}

/// Which shadow to cast.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shadow {
    /// Every point that lies under a rational point.
    Real,
    /// Only points above which the set is so thick that it must hold an integer.
    Dark,
}

/// The greatest common divisor of the coefficients of `row`.
fn content(row: &[i64]) -> i64 {
    let mut divisor = 0;
    for coefficient in row[..row.len() - 1].iter().filter(|&&coefficient| coefficient != 0) {
        divisor = if divisor == 0 { coefficient.abs() } else { divisor.gcd(coefficient) };
        if divisor == 1 {
            break;
        }
    }
    divisor
}

impl Tableau {
    pub fn rows(&self) -> impl Iterator<Item = &[i64]> + Clone {
        self.inequalities.chunks_exact(self.width)
    }

    /// Substitutes away all equalities but those among kept variables, and tidies the inequalities.
    ///
    /// This is exact if no variable is kept. Otherwise it can forget that a kept variable is a multiple.
    pub fn simplify(&mut self, budget: &mut Budget) -> Step {
        let mut settled = Vec::new();
        loop {
            while let Some(start) = self.equalities.len().checked_sub(self.width) {
                let mut equality: SmallVec<[i64; 24]> = self.equalities.drain(start..).collect();
                if self.substitute(&mut equality, budget)? {
                    settled.extend(equality);
                }
            }
            self.tidy(budget)?;
            if self.equalities.is_empty() {
                self.equalities = settled;
                return Ok(());
            }
        }
    }

    /// Uses `equality` to remove a variable, or returns `true` if it has only kept ones.
    fn substitute(&mut self, equality: &mut [i64], budget: &mut Budget) -> Step<bool> {
        let (width, last) = (self.width, self.width - 1);
        match content(equality) {
            0 if equality[last] == 0 => return Ok(false),
            1 => {}
            divisor if divisor == 0 || equality[last] % divisor != 0 => return Err(Stop::Contradiction),
            divisor => equality.iter_mut().for_each(|number| *number /= divisor),
        }
        let pivot = loop {
            budget.spend(self.equalities.len() + self.inequalities.len() + width)?;
            let present = (self.kept..last).filter(|&column| equality[column] != 0);
            let Some(pivot) = present.clone().min_by_key(|&column| equality[column].abs()) else {
                return Ok(true);
            };
            let is_multiple = |column: usize| equality[column] % equality[pivot] == 0;
            let Some(other) = present.into_iter().find(|&column| !is_multiple(column)) else { break pivot };
            // A step of Euclid's algorithm on two columns. It maps the integer points one to one.
            let factor = -(equality[other] / equality[pivot]);
            let rows =
                self.equalities.chunks_exact_mut(width).chain(self.inequalities.chunks_exact_mut(width));
            for row in rows.chain([&mut *equality]) {
                row[other] = combine(1, row[other], factor, row[pivot])?;
            }
        };
        let (scale, sign) = (equality[pivot].abs(), equality[pivot].signum());
        let rows = self.equalities.chunks_exact_mut(width).chain(self.inequalities.chunks_exact_mut(width));
        for row in rows.filter(|row| row[pivot] != 0) {
            let factor = -sign * row[pivot];
            for (number, &added) in row.iter_mut().zip(&*equality) {
                *number = combine(scale, *number, factor, added)?;
            }
        }
        Ok(false)
    }

    /// Rounds each inequality to the lattice, keeps the tightest of parallel ones, and finds equalities.
    fn tidy(&mut self, budget: &mut Budget) -> Step {
        let (width, last) = (self.width, self.width - 1);
        budget.spend(2 * self.inequalities.len())?;
        // Each row as its position and the sign of its first coefficient.
        let mut order = SmallVec::<[(usize, i64); 32]>::new();
        for (index, row) in self.inequalities.chunks_exact_mut(width).enumerate() {
            match content(row) {
                0 if row[last] < 0 => return Err(Stop::Contradiction),
                0 | 1 => {}
                divisor => row.iter_mut().for_each(|number| *number = number.div_euclid(divisor)),
            }
            let first = row[..last].iter().find(|&&coefficient| coefficient != 0);
            order.extend(first.map(|first| (index * width, first.signum())));
        }
        let old = &self.inequalities;
        let direction =
            |&(start, sign): &(usize, i64)| old[start..start + last].iter().map(move |c| c * sign);
        order.sort_by(|a, b| direction(a).cmp(direction(b)));
        let mut new = Vec::with_capacity(old.len());
        for parallel in order.chunk_by(|a, b| direction(a).eq(direction(b))) {
            let tightest = |wanted: i64| {
                let rows =
                    parallel.iter().filter(|row| row.1 == wanted).map(|row| &old[row.0..row.0 + width]);
                rows.min_by_key(|row| row[last])
            };
            match (tightest(1), tightest(-1)) {
                (Some(lower), Some(upper)) if lower[last] <= -upper[last] => {
                    match lower[last].cmp(&-upper[last]) {
                        Ordering::Equal => self.equalities.extend_from_slice(lower),
                        _ => return Err(Stop::Contradiction),
                    }
                }
                (lower, upper) => lower.into_iter().chain(upper).for_each(|row| new.extend_from_slice(row)),
            }
        }
        self.inequalities = new;
        Ok(())
    }

    /// The variable that is cheapest to remove, or `None` if only kept ones occur.
    pub fn choose_pivot(&self) -> Option<Pivot> {
        let cost = |column: usize| {
            let (mut counts, mut largest) = ([0_i64; 2], [0; 2]);
            for coefficient in self.rows().map(|row| row[column]).filter(|&coefficient| coefficient != 0) {
                let side = usize::from(coefficient < 0);
                counts[side] += 1;
                largest[side] = largest[side].max(coefficient.abs());
            }
            let splinters = largest[0].min(largest[1]).max(1);
            let growth = counts[0] * counts[1] - counts[0] - counts[1];
            (counts != [0; 2]).then_some((splinters, growth, column))
        };
        let (splinters, _, column) = (self.kept..self.width - 1).filter_map(cost).min()?;
        Some(Pivot { column, is_exact: splinters == 1 })
    }

    /// Removes a variable that no equality has, by pairing each lower bound with each upper bound.
    pub fn shadow(&self, column: usize, shadow: Shadow, budget: &mut Budget) -> Step<Self> {
        let mut inequalities = Vec::with_capacity(self.inequalities.len());
        self.rows().filter(|row| row[column] == 0).for_each(|row| inequalities.extend_from_slice(row));
        for lower in self.rows().filter(|row| row[column] > 0) {
            for upper in self.rows().filter(|row| row[column] < 0) {
                budget.spend(self.width)?;
                let (a, b) = (lower[column], -upper[column]);
                for (&low, &high) in lower.iter().zip(upper) {
                    inequalities.push(combine(b, low, a, high)?);
                }
                if let (Shadow::Dark, Some(constant)) = (shadow, inequalities.last_mut()) {
                    *constant = combine(1, *constant, 1 - a, b - 1)?;
                }
            }
        }
        Ok(Self { inequalities, equalities: self.equalities.clone(), ..*self })
    }

    /// Removes all but the kept variables. The result holds every point that lay under an integer point.
    pub fn project(mut self, budget: &mut Budget) -> Step<Self> {
        loop {
            self.simplify(budget)?;
            let Some(pivot) = self.choose_pivot() else { return Ok(self) };
            self = self.shadow(pivot.column, Shadow::Real, budget)?;
        }
    }
}
