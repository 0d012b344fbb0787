//! The rules that say which distances each transformation reverses.

use std::ops::Range;

use terrace_integer_sets::Linear;

/// Some of the instances of a [`Conflict`]: those that meet these constraints.
#[derive(Clone, Default, Debug)]
pub struct Instances {
    /// Forms that are 0.
    pub zeros: Vec<Linear>,
    /// Forms that are at least 0.
    pub non_negatives: Vec<Linear>,
}

impl Instances {
    /// No constraints.
    pub fn all() -> Self {
        Self::default()
    }

    /// Only those in which each of `forms` is 0.
    pub fn with_zeros(mut self, forms: &[Linear]) -> Self {
        self.zeros.extend_from_slice(forms);
        self
    }

    /// Only those in which `form` is at least 0.
    pub fn with_non_negative(mut self, form: Linear) -> Self {
        self.non_negatives.push(form);
        self
    }

    /// Only those in which `form` is below 0.
    pub fn with_negative(self, form: &Linear) -> Self {
        self.with_non_negative(-form.clone() - 1)
    }
}

/// Two accesses, a source and a target, that may touch the same memory, and of which at least one writes.
///
/// Whatever describes loops, the IR or a planner's trees, implements the first two methods and gets the rules.
/// Each rule gives the instances that forbid a transformation, or `None` if this conflict allows it. The
/// transformation is legal if all conflicts allow it, each taken both ways round.
pub trait Conflict {
    /// For each loop around both, from the outermost, how far the target's counter is past the source's.
    fn distances(&self) -> &[Linear];

    /// Whether the two may touch the same memory in one of `instances`. In doubt, they may.
    fn is_possible(&self, instances: &Instances) -> bool;

    /// `instances`, unless the two never touch the same memory in them.
    fn among(&self, instances: Instances) -> Option<Instances> {
        let is_void = crate::is_plainly_false(&instances.zeros, &instances.non_negatives);
        (!is_void && self.is_possible(&instances)).then_some(instances)
    }

    /// The target runs in a later iteration of `level`, and in the same of the loops around that.
    fn carried_by(&self, level: usize) -> Option<Instances> {
        self.among(later_in(self.distances(), level))
    }

    /// What forbids running the iterations of `level` in any order, even outside the loops around it.
    fn against_parallel(&self, level: usize) -> Option<Instances> {
        self.among(Instances::all().with_non_negative(self.distances()[level].clone() - 1))
    }

    /// What forbids running the outermost `levels` in the order of new counters, whose distances are `new`.
    fn against_reordering(&self, levels: usize, new: &[Linear]) -> Option<Instances> {
        carriers(self.distances(), levels).find_map(|carried| backward(self, &carried, new))
    }

    /// What forbids a new order of the outermost loops, in which `order[0]` comes first.
    fn against_permutation(&self, order: &[usize]) -> Option<Instances> {
        let permuted: Vec<_> = order.iter().map(|&level| self.distances()[level].clone()).collect();
        self.against_reordering(order.len(), &permuted)
    }

    /// What forbids cutting the loops `tiled` into tiles that run outside all loops up to the last of them.
    fn against_tiling(&self, tiled: Range<usize>) -> Option<Instances> {
        let distances = self.distances();
        // What the last loop carries goes forward in it, and nowhere in the others.
        carriers(distances, tiled.end.saturating_sub(1)).find_map(|carried| {
            distances[tiled.clone()].iter().find_map(|each| self.among(carried.clone().with_negative(each)))
        })
    }

    /// What forbids iterations of the outermost loop to share the loops of the first `shared` levels.
    ///
    /// With a `reach`, only iterations whose counters differ by less go together. `is_overtaken` says whether
    /// the target of a later one then comes before the source, within one iteration of the shared loops.
    fn against_lockstep(
        &self,
        reach: Option<Linear>,
        shared: usize,
        is_overtaken: bool,
    ) -> Option<Instances> {
        let (distances, mut together) = (self.distances(), later_in(self.distances(), 0));
        if let Some(reach) = reach {
            together = together.with_negative(&(distances[0].clone() - &reach));
        }
        let (together, inner) = (self.among(together)?, &distances[1..shared]);
        backward(self, &together, inner)
            .or_else(|| is_overtaken.then(|| self.among(together.with_zeros(inner)))?)
    }

    /// What forbids cutting the outermost loop in two so that the target's part runs before the source's.
    /// `target_is_first` says whether the target is before the source in the body now.
    fn against_distribution(&self, target_is_first: bool) -> Option<Instances> {
        self.among(
            Instances::all().with_non_negative(self.distances()[0].clone() - i64::from(target_is_first)),
        )
    }

    /// What forbids running the target's loops together with the source's, which are before them. `gaps` are
    /// the distances in the fused loops.
    fn against_fusion(&self, gaps: &[Linear]) -> Option<Instances> {
        backward(self, &Instances::all(), gaps)
    }
}

fn later_in(distances: &[Linear], level: usize) -> Instances {
    Instances::all().with_zeros(&distances[..level]).with_non_negative(distances[level].clone() - 1)
}

/// The instances that each of the outermost `levels` would carry.
fn carriers(distances: &[Linear], levels: usize) -> impl Iterator<Item = Instances> {
    let may_carry = |&level: &usize| distances[level].as_constant().is_none_or(|distance| distance > 0);
    (0..levels).filter(may_carry).map(|level| later_in(distances, level))
}

/// Those of `instances` in which the first of `forms` that is not 0 is negative.
fn backward(
    conflict: &(impl Conflict + ?Sized),
    instances: &Instances,
    forms: &[Linear],
) -> Option<Instances> {
    let mut forms_at = forms.iter().enumerate();
    forms_at
        .find_map(|(at, form)| conflict.among(instances.clone().with_zeros(&forms[..at]).with_negative(form)))
}
