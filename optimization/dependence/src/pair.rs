//! The instances of two accesses that touch the same memory.

use std::cell::OnceCell;

use terrace_api::prelude::*;
use terrace_integer_sets::{Emptiness, Linear, System};

use crate::nest::{Nest, Statement};
use crate::{Conflict, Dependence, Instances, Subscript};

/// How many comparisons of two accesses take as long as solving one system.
const SOLVING_WORK: usize = 32;

/// Two accesses. The source has the variables of the nest, and the target a copy of those that vary.
pub(crate) struct Pair<'n> {
    nest: &'n Nest<'n>,
    pub source: &'n Statement,
    pub target: &'n Statement,
    /// For each level around both, how far the target's counter is past the source's.
    pub distances: SmallVec<[Linear; 4]>,
    relation: OnceCell<System>,
}

impl<'n> Pair<'n> {
    /// `None` if a glance at the subscripts shows that the two never meet.
    pub fn new(nest: &'n Nest<'n>, source: &'n Statement, target: &'n Statement) -> Option<Self> {
        let mut pair = Self { nest, source, target, distances: SmallVec::new(), relation: OnceCell::new() };
        let common = source.levels.iter().zip(&target.levels).take_while(|(one, other)| one == other).count();
        let mut known = SmallVec::<[Option<i64>; 6]>::from_elem(None, common);
        known[..pair.private_levels().min(common)].fill(Some(0));
        for (one, other) in pair.subscripts().filter(|(one, other)| one.start.terms() == other.start.terms())
        {
            let gap = one.start.constant().checked_sub(other.start.constant());
            let (Some(gap), Some(own), Some(others)) = (gap, one.extent, other.extent) else { continue };
            let mut varying = one.start.terms().iter().filter(|term| nest.space.varies(term.0));
            match (varying.next(), varying.next()) {
                (None, _) if gap >= others || gap <= -own => return None,
                (Some(&(variable, factor)), None) if own == 1 && others == 1 => {
                    if gap.checked_rem(factor).is_some_and(|rest| rest != 0) {
                        return None;
                    }
                    let counts = |&level: &usize| nest.levels[level].counter.coefficient(variable) == 1;
                    if let Some(level) = source.levels[..common].iter().position(counts) {
                        known[level] = known[level].or(gap.checked_div(factor));
                    }
                }
                _ => {}
            }
        }
        let distance = |level: usize| known[level].map_or_else(|| pair.gap_at(level), Linear::from);
        pair.distances = (0..common).map(distance).collect();
        Some(pair)
    }

    pub fn common_levels(&self) -> usize {
        self.distances.len()
    }

    fn gap_at(&self, level: usize) -> Linear {
        self.gap_between(level, level)
    }

    /// How far a counter around the target is past one around the source.
    pub fn gap_between(&self, source_level: usize, target_level: usize) -> Linear {
        let counter =
            |statement: &Statement, level: usize| &self.nest.levels[statement.levels[level]].counter;
        self.at_target(counter(self.target, target_level)) - counter(self.source, source_level)
    }

    /// The op of a level around the source.
    pub fn loop_at(&self, level: usize) -> Op {
        self.nest.levels[self.source.levels[level]].op
    }

    /// The dependence between `instances`.
    pub fn dependence(&self, Instances { zeros, non_negatives }: Instances) -> Dependence {
        let mut relation = self.relation().clone();
        zeros.into_iter().for_each(|form| relation.require_zero(form));
        non_negatives.into_iter().for_each(|form| relation.require_non_negative(form));
        let loops = (0..self.common_levels()).map(|level| self.loop_at(level)).collect();
        Dependence::new([&self.source.access, &self.target.access], loops, &self.distances, relation)
    }

    fn at_target(&self, form: &Linear) -> Linear {
        let space = &self.nest.space;
        form.renamed(|variable| if space.varies(variable) { variable + space.size() } else { variable })
    }

    /// How many levels must be in the same iteration for both to see the same allocation.
    fn private_levels(&self) -> usize {
        self.source.private_levels.min(self.target.private_levels)
    }

    /// The subscripts, dimension by dimension, if they can be compared.
    fn subscripts(&self) -> impl Iterator<Item = (&'n Subscript, &'n Subscript)> + use<'n> {
        let places = self.source.access.place.as_ref().zip(self.target.access.place.as_ref());
        let comparable =
            places.filter(|(one, other)| one.buffer == other.buffer && self.source.has_fixed_buffer);
        comparable.into_iter().flat_map(|(one, other)| one.subscripts.iter().zip(&other.subscripts))
    }

    fn relation(&self) -> &System {
        self.relation.get_or_init(|| {
            let mut system = System::new(2 * self.nest.space.size());
            for fact in self.nest.domain(self.source) {
                system.require(fact.form.clone(), fact.is_equality);
            }
            for fact in self.nest.domain(self.target) {
                system.require(self.at_target(&fact.form), fact.is_equality);
            }
            let private_levels = 0..self.private_levels().min(self.common_levels());
            let (mut zeros, mut non_negatives) =
                (private_levels.map(|at| self.gap_at(at)).collect(), Vec::new());
            for (one, other) in self.subscripts() {
                let other = Subscript { start: self.at_target(&other.start), extent: other.extent };
                one.meet(&other, &mut zeros, &mut non_negatives);
            }
            zeros.into_iter().for_each(|form| system.require_zero(form));
            non_negatives.into_iter().for_each(|form| system.require_non_negative(form));
            system
        })
    }
}

impl Conflict for Pair<'_> {
    fn distances(&self) -> &[Linear] {
        &self.distances
    }

    fn is_possible(&self, Instances { zeros, non_negatives }: &Instances) -> bool {
        // Past the limit, the nest gives up before the next pair.
        self.nest.spend(SOLVING_WORK).is_err()
            || self.relation().emptiness_with(zeros, non_negatives) != Emptiness::Empty
    }
}
