//! One dependence, with its distances and directions.

use std::fmt;

use terrace_api::prelude::*;
use terrace_integer_sets::{Linear, System};

use crate::MemoryAccess;

/// What the two ends of a dependence do.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum DependenceKind {
    /// A write, and then a read.
    Flow,
    /// A read, and then a write.
    Anti,
    /// Two writes.
    Output,
}

/// The signs that a distance may have.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Direction {
    /// The target may be in an earlier iteration than the source.
    pub backward: bool,
    /// It may be in the same iteration.
    pub same: bool,
    /// It may be in a later iteration.
    pub forward: bool,
}

/// Why two accesses are taken to touch the same memory.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Cause {
    /// They are of one buffer, and their subscripts may meet.
    SameBuffer,
    /// Their buffers may overlap.
    Overlap,
    /// One may touch any memory.
    UnknownEffects,
}

/// Instances of two accesses that may touch the same memory, of which at least one writes.
#[derive(Clone, Debug)]
pub struct Dependence {
    /// The op that runs first.
    pub source: Op,
    /// The op that must run after it.
    pub target: Op,
    /// What they do.
    pub kind: DependenceKind,
    /// The loops of the nest around both, outermost first. One with several counters is listed for each.
    pub loops: Vec<Op>,
    /// Why they may touch the same memory.
    pub cause: Cause,
    distances: Vec<Linear>,
    relation: System,
}

impl Dependence {
    pub(crate) fn new(
        ends: [&MemoryAccess; 2],
        loops: Vec<Op>,
        distances: &[Linear],
        relation: System,
    ) -> Self {
        let [source, target] = ends;
        let kind = match (source.is_write, target.is_write) {
            (true, true) => DependenceKind::Output,
            (true, false) => DependenceKind::Flow,
            (false, _) => DependenceKind::Anti,
        };
        let cause = match source.place.as_ref().zip(target.place.as_ref()) {
            Some((one, other)) if one.buffer == other.buffer => Cause::SameBuffer,
            Some(_) => Cause::Overlap,
            None => Cause::UnknownEffects,
        };
        Self {
            source: source.op,
            target: target.op,
            kind,
            loops,
            cause,
            distances: distances.into(),
            relation,
        }
    }

    /// For each of the loops, how far the target's counter is past the source's. A step of 2 gives 2, 4 and so on.
    pub fn distances(&self) -> Vec<Bounds> {
        self.distances.iter().map(|distance| self.range(distance)).collect()
    }

    /// For each of the loops, the signs of the distance.
    pub fn directions(&self) -> Vec<Direction> {
        let is_possible = |zeros: &[Linear], non_negatives: &[Linear]| {
            self.relation.emptiness_with(zeros, non_negatives) != terrace_integer_sets::Emptiness::Empty
        };
        let direction = |distance: &Linear| Direction {
            backward: is_possible(&[], &[-distance.clone() - 1]),
            same: is_possible(std::slice::from_ref(distance), &[]),
            forward: is_possible(&[], &[distance.clone() - 1]),
        };
        self.distances.iter().map(direction).collect()
    }

    /// The position in [`loops`](Self::loops) of the outermost in which the two may be in different iterations.
    pub fn carrier(&self) -> Option<usize> {
        self.distances.iter().position(|distance| self.range(distance) != Bounds::between(0, 0))
    }

    fn range(&self, form: &Linear) -> Bounds {
        match form.as_constant() {
            Some(constant) => Bounds::between(constant, constant),
            None => self.relation.range(form).unwrap_or_default(),
        }
    }
}

impl fmt::Display for Dependence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match (self.cause, self.kind) {
            (Cause::UnknownEffects, _) => "a dependence",
            (_, DependenceKind::Flow) => "a flow dependence",
            (_, DependenceKind::Anti) => "an anti dependence",
            (_, DependenceKind::Output) => "an output dependence",
        })?;
        match self.cause {
            Cause::UnknownEffects => f.write_str(" on an op that may touch any memory"),
            Cause::Overlap => f.write_str(" between buffers that may overlap"),
            Cause::SameBuffer if self.loops.is_empty() => Ok(()),
            Cause::SameBuffer => {
                let text = |Bounds { lower, upper }| match (lower, upper) {
                    (None, None) => "*".into(),
                    (Some(lower), None) => format!(">={lower}"),
                    (None, Some(upper)) => format!("<={upper}"),
                    (Some(lower), Some(upper)) if lower == upper => lower.to_string(),
                    (Some(lower), Some(upper)) => format!("{lower}..{upper}"),
                };
                let distances: Vec<String> = self.distances().into_iter().map(text).collect();
                write!(f, " of distance ({})", distances.join(", "))
            }
        }
    }
}
