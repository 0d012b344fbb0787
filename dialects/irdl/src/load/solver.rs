//! Decides whether values meet constraints that share variables.
//!
//! Each constraint is a variable that stands for one value. The search backtracks over `any_of`, undoing
//! what a failed alternative bound, so the verdict does not depend on the order of alternatives.

use terrace_api::prelude::*;

use super::bases::Base;

/// How many constraints may be tried for one op, type or attribute, beyond one for each of its values.
pub const MAX_SEARCH_STEPS: usize = 1_000_000;

/// A position in a list of [`Constraint`]s.
pub type Variable = u32;

pub struct Constraint {
    pub rule: Rule,
    pub place: Place,
}

/// A rule mentions only earlier variables, so there are no cycles.
pub enum Rule {
    Any,
    Is(TypeOrAttr),
    Base(Base),
    Parametric(Base, Box<[Variable]>),
    AnyOf(Box<[Variable]>),
    AllOf(Box<[Variable]>),
}

/// A value, and the constraint that it must meet.
#[derive(Clone, Copy)]
pub struct Demand {
    pub variable: Variable,
    pub value: TypeOrAttr,
}

impl Demand {
    /// A type and the attribute that holds it are one value.
    #[inline]
    pub fn of_attr(variable: Variable, attr: Attr) -> Self {
        Self { variable, value: attr.as_type().map_or(TypeOrAttr::Attr(attr), TypeOrAttr::Type) }
    }
}

/// Why the search that got furthest failed.
pub struct Mismatch {
    /// The position of the demand that could not be met.
    pub subject: usize,
    /// The part of it that failed.
    pub cause: Demand,
    /// The value that the variable already stood for, and the demand that bound it.
    pub bound: Option<(TypeOrAttr, usize)>,
}

pub enum Failure {
    Mismatch(Mismatch),
    TooManySteps,
}

/// A demand that waits, linked to those after it. Links only point backwards, so choices share tails.
#[derive(Clone, Copy)]
struct Goal {
    demand: Demand,
    /// The outermost `any_of` on the way to this goal, which is what to blame if it fails.
    alternative_of: Option<Demand>,
    next: Option<u32>,
}

/// An `any_of` with alternatives left, and the state to try them in.
struct Choice<'a> {
    goal: Goal,
    alternatives: &'a [Variable],
    subject: usize,
    goals: usize,
    trail: usize,
}

struct Search<'a> {
    constraints: &'a [Constraint],
    bindings: SmallVec<[Option<(TypeOrAttr, u32)>; 16]>,
    /// The variables that were bound since the first open choice.
    trail: SmallVec<[Variable; 16]>,
    goals: SmallVec<[Goal; 8]>,
    choices: Vec<Choice<'a>>,
    subject: usize,
    /// The first of the goals that remain of the current subject.
    pending: Option<u32>,
}

pub fn solve(constraints: &[Constraint], demands: &[Demand]) -> Result<(), Failure> {
    let mut search = Search {
        constraints,
        bindings: smallvec![None; constraints.len()],
        trail: SmallVec::new(),
        goals: SmallVec::new(),
        choices: Vec::new(),
        subject: 0,
        pending: None,
    };
    let mut furthest: Option<Mismatch> = None;
    let mut next = demands.first().map(|&demand| Goal { demand, alternative_of: None, next: None });
    for _ in 0..=MAX_SEARCH_STEPS + demands.len() {
        let Some(goal) = next else { return Ok(()) };
        next = match search.expand(goal) {
            Ok(()) => search.next_goal(demands),
            Err(mismatch) => {
                let worst =
                    furthest.take().filter(|earlier| earlier.subject >= mismatch.subject).unwrap_or(mismatch);
                let Some(retry) = search.backtrack() else { return Err(Failure::Mismatch(worst)) };
                furthest = Some(worst);
                Some(retry)
            }
        };
    }
    Err(Failure::TooManySteps)
}

impl<'a> Search<'a> {
    /// Binds the goal's variable and queues what its rule demands in turn.
    #[inline]
    fn expand(&mut self, goal: Goal) -> Result<(), Mismatch> {
        let Demand { variable, value } = goal.demand;
        let (subject, cause) = (self.subject, goal.alternative_of.unwrap_or(goal.demand));
        self.pending = goal.next;
        match self.bindings[variable as usize] {
            Some((bound, _)) if bound == value => return Ok(()),
            Some(_) if goal.alternative_of.is_some() => return Err(Mismatch { subject, cause, bound: None }),
            Some((bound, by)) => return Err(Mismatch { subject, cause, bound: Some((bound, by as usize)) }),
            None => self.bindings[variable as usize] = Some((value, subject as u32)),
        }
        if !self.choices.is_empty() {
            self.trail.push(variable);
        }
        let constraints = self.constraints;
        let holds = match &constraints[variable as usize].rule {
            Rule::Any => true,
            Rule::Is(wanted) => *wanted == value,
            Rule::Base(base) => base.parameters_of(value).is_some(),
            Rule::Parametric(base, variables) => base.parameters_of(value).is_some_and(|parameters| {
                let mut pairs = variables.iter().zip(parameters).rev();
                parameters.len() == variables.len()
                    && pairs.all(|(&variable, parameter)| {
                        parameter
                            .map(|parameter| self.queue(Demand::of_attr(variable, parameter), goal))
                            .is_some()
                    })
            }),
            Rule::AllOf(variables) => {
                variables.iter().rev().for_each(|&variable| self.queue(Demand { variable, value }, goal));
                true
            }
            Rule::AnyOf(alternatives) => {
                let goal = Goal { alternative_of: Some(cause), ..goal };
                let choice =
                    Choice { goal, alternatives, subject, goals: self.goals.len(), trail: self.trail.len() };
                self.choose(choice).map(|first| self.queue(first.demand, first)).is_some()
            }
        };
        if holds { Ok(()) } else { Err(Mismatch { subject, cause, bound: None }) }
    }

    #[inline]
    fn queue(&mut self, demand: Demand, parent: Goal) {
        let next = self.pending.replace(self.goals.len() as u32);
        self.goals.push(Goal { demand, alternative_of: parent.alternative_of, next });
    }

    #[inline]
    fn next_goal(&mut self, demands: &[Demand]) -> Option<Goal> {
        self.pending.map(|goal| self.goals[goal as usize]).or_else(|| {
            self.subject += 1;
            Some(Goal { demand: *demands.get(self.subject)?, alternative_of: None, next: None })
        })
    }

    /// Takes the next alternative of `choice`, and keeps the choice open if it has more.
    fn choose(&mut self, choice: Choice<'a>) -> Option<Goal> {
        let (&variable, alternatives) = choice.alternatives.split_first()?;
        let goal = Goal { demand: Demand { variable, ..choice.goal.demand }, ..choice.goal };
        if !alternatives.is_empty() {
            self.choices.push(Choice { alternatives, ..choice });
        }
        Some(goal)
    }

    fn backtrack(&mut self) -> Option<Goal> {
        let choice = self.choices.pop()?;
        for variable in self.trail.drain(choice.trail..) {
            self.bindings[variable as usize] = None;
        }
        self.goals.truncate(choice.goals);
        self.subject = choice.subject;
        self.choose(choice)
    }
}
