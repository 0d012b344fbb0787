//! Conjunctions of constraints, and the questions that they answer.

use smallvec::SmallVec;
use terrace_maps::{AffineExpr, Bounds, IntegerSet};

use crate::omega::find_point;
use crate::tableau::{Budget, Step, Stop, Tableau};
use crate::{Linear, Variables, linearize};

/// The most variables that may occur in a system that is solved. It also bounds the solver's recursion.
const MAX_COLUMNS: usize = 256;

/// Whether a system has an integer solution.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Emptiness {
    /// It has none.
    Empty,
    /// It has one.
    NotEmpty,
    /// Finding out took too long or overflowed, or the system has parts that are not linear.
    Unknown,
}

/// Linear equalities and inequalities over integer variables, which are numbered from 0.
#[derive(Clone, Default, Debug)]
pub struct System {
    variables: usize,
    equalities: Vec<Linear>,
    inequalities: Vec<Linear>,
    /// Whether something is true of the variables that the constraints do not say.
    is_relaxed: bool,
}

impl System {
    /// No constraints on so many variables.
    pub fn new(variables: usize) -> Self {
        Self { variables, ..Self::default() }
    }

    /// The points of `set`. The first variables are its dimensions and then its symbols.
    pub fn of_set(set: IntegerSet) -> Self {
        let mut system = Self::new(set.inputs());
        let inputs: Vec<_> = (0..set.inputs()).map(Linear::variable).collect();
        for (form, constraint) in
            linearize(set.as_map(), &inputs, &mut system).into_iter().zip(set.constraints())
        {
            system.require(form, constraint.is_equality);
        }
        system
    }

    /// A new variable.
    pub fn add_variable(&mut self) -> Linear {
        self.variables += 1;
        Linear::variable(self.variables - 1)
    }

    /// The forms that are 0.
    pub fn equalities(&self) -> &[Linear] {
        &self.equalities
    }

    /// The forms that are at least 0.
    pub fn inequalities(&self) -> &[Linear] {
        &self.inequalities
    }

    /// Adds `form == 0`.
    pub fn require_zero(&mut self, form: Linear) {
        self.require(form, true);
    }

    /// Adds `form >= 0`.
    pub fn require_non_negative(&mut self, form: Linear) {
        self.require(form, false);
    }

    /// Adds `form == 0` or `form >= 0`.
    pub fn require(&mut self, form: Linear, is_equality: bool) {
        match (form.has_overflowed(), is_equality) {
            (true, _) => self.is_relaxed = true,
            (false, true) => self.equalities.push(form),
            (false, false) => self.inequalities.push(form),
        }
    }

    /// Whether there is an integer solution.
    pub fn emptiness(&self) -> Emptiness {
        self.emptiness_with(&[], &[])
    }

    /// Whether there is an integer solution at which `zeros` are 0 and `non_negatives` are at least 0.
    pub fn emptiness_with(&self, zeros: &[Linear], non_negatives: &[Linear]) -> Emptiness {
        let is_relaxed = self.is_relaxed || zeros.iter().chain(non_negatives).any(Linear::has_overflowed);
        let budget = &mut Budget::new();
        match self.tableau(&[], zeros, non_negatives, budget).and_then(|tableau| find_point(tableau, budget))
        {
            Ok(()) if !is_relaxed => Emptiness::NotEmpty,
            Err(Stop::Contradiction) => Emptiness::Empty,
            _ => Emptiness::Unknown,
        }
    }

    /// Whether it is proved that `form >= 0` at every solution.
    pub fn implies(&self, form: &Linear) -> bool {
        self.emptiness_with(&[], &[-form.clone() - 1]) == Emptiness::Empty
    }

    /// Limits on `form`, or `None` if there is no solution. Short of the work limit, each limit is attained.
    pub fn range(&self, form: &Linear) -> Option<Bounds> {
        if self.emptiness() == Emptiness::Empty {
            return None;
        }
        if let Some(constant) = form.as_constant() {
            return Some(Bounds::between(constant, constant));
        }
        let mut extended = self.clone();
        let value = extended.add_variable();
        extended.require_zero(value - form);
        let shadow = extended.project(&[self.variables]);
        let both_ways = shadow.equalities.iter().flat_map(|zero| [zero.clone(), -zero.clone()]);
        let limits: Vec<_> = shadow.inequalities.iter().cloned().chain(both_ways).collect();
        let least = |sign: i64| {
            let limits = limits.iter().filter(|limit| limit.coefficient(self.variables) == sign);
            let at_least = limits.filter_map(|limit| limit.constant().checked_neg()).max()?;
            Some(self.raise_lower_limit(&(form.clone() * sign), at_least))
        };
        Some(Bounds { lower: least(1), upper: least(-1).and_then(i64::checked_neg) })
    }

    /// The greatest number that `form` is proved to reach, given one such number.
    fn raise_lower_limit(&self, form: &Linear, mut limit: i64) -> i64 {
        let proved = |limit: i64, stride: i64| {
            limit.checked_add(stride).filter(|&raised| self.implies(&(form.clone() - raised)))
        };
        let mut stride = 1_i64;
        while let Some((raised, doubled)) = proved(limit, stride).zip(stride.checked_mul(2)) {
            (limit, stride) = (raised, doubled);
        }
        while stride > 1 {
            stride /= 2;
            limit = proved(limit, stride).unwrap_or(limit);
        }
        limit
    }

    /// Constraints on the `kept` variables that hold at every solution: the shadow of Fourier and Motzkin.
    ///
    /// The shadow may have points that come from no integer solution. Past the work limit, it is everything.
    pub fn project(&self, kept: &[usize]) -> Self {
        let mut shadow = Self { is_relaxed: true, ..Self::new(self.variables) };
        let budget = &mut Budget::new();
        match self.tableau(kept, &[], &[], budget).and_then(|tableau| tableau.project(budget)) {
            Ok(Tableau { width, equalities, inequalities, .. }) => {
                let form =
                    |row: &[i64]| Linear::new(kept.iter().copied().zip(row.iter().copied()), row[width - 1]);
                shadow.equalities = equalities.chunks_exact(width).map(form).collect();
                shadow.inequalities = inequalities.chunks_exact(width).map(form).collect();
            }
            Err(Stop::Contradiction) => shadow.require_non_negative(Linear::from(-1)),
            Err(Stop::GaveUp) => {}
        }
        shadow
    }

    /// The dense form, with a column for each of `kept` and then for each other variable that occurs.
    fn tableau(
        &self,
        kept: &[usize],
        zeros: &[Linear],
        non_negatives: &[Linear],
        budget: &mut Budget,
    ) -> Step<Tableau> {
        let is_known = |form: &&Linear| !form.has_overflowed();
        let equalities = self.equalities.iter().chain(zeros).filter(is_known);
        let inequalities = self.inequalities.iter().chain(non_negatives).filter(is_known);
        let forms = equalities.clone().chain(inequalities.clone());
        let mut others: SmallVec<[usize; 64]> =
            forms.clone().flat_map(Linear::variables).filter(|variable| !kept.contains(variable)).collect();
        others.sort_unstable();
        others.dedup();
        let width = kept.len() + others.len() + 1;
        if width > MAX_COLUMNS {
            return Err(Stop::GaveUp);
        }
        budget.spend(forms.count() * width)?;
        let column = |variable: usize| match others.binary_search(&variable) {
            Ok(index) => kept.len() + index,
            Err(_) => kept.iter().take_while(|&&other| other != variable).count(),
        };
        let dense = |forms: &mut dyn Iterator<Item = &Linear>| {
            let mut rows = Vec::new();
            for form in forms {
                let start = rows.len();
                rows.resize(start + width, 0);
                form.terms().iter().for_each(|&(variable, factor)| rows[start + column(variable)] = factor);
                rows[start + width - 1] = form.constant();
            }
            if rows.contains(&i64::MIN) { Err(Stop::GaveUp) } else { Ok(rows) }
        };
        let (equalities, inequalities) = (dense(&mut { equalities })?, dense(&mut { inequalities })?);
        Ok(Tableau { width, kept: kept.len(), equalities, inequalities })
    }
}

impl Variables for System {
    fn quotient(&mut self, dividend: Linear, divisor: i64) -> Linear {
        let quotient = self.add_variable();
        let remainder = dividend.plus_multiple(&quotient, -divisor);
        self.require_non_negative(Linear::from(divisor - 1) - &remainder);
        self.require_non_negative(remainder);
        quotient
    }

    fn unknown(&mut self, _: AffineExpr, _: u32, _: &[Linear]) -> Linear {
        self.is_relaxed = true;
        self.add_variable()
    }
}
