use terrace_ir::{Attr, Builder, Op, Type};

use crate::Facts;

/// What can be known about a value, and how ops pass that knowledge on.
pub trait ForwardAnalysis: Sync + Sized {
    /// What is known about one value.
    type Fact: Clone + PartialEq + Send + Sync;

    /// The fact that holds for every value of the type `ty`.
    fn unknown(&self, ty: Type) -> Self::Fact;

    /// A fact that holds wherever either does. Repeated joins must reach a fixed point in few steps.
    fn join(&self, old: &Self::Fact, new: &Self::Fact) -> Self::Fact;

    /// The one constant that `fact` allows, by which the solver tells which branches are taken.
    fn constant(&self, _fact: &Self::Fact) -> Option<Attr> {
        None
    }

    /// [Adds](Facts::add) a fact for each result of `op`, and leaves the IR as it found it.
    ///
    /// Every operand has a fact. The solver itself handles calls and ops that branch into regions.
    fn transfer(&self, b: &mut Builder<'_>, op: Op, facts: &mut Facts<'_, Self>);
}
