use rustc_hash::FxHashMap;
use terrace_ir::{Block, BodyId, Value};

/// What [`solve`](crate::solve) found out.
pub struct Solution<F> {
    pub(crate) bodies: Vec<BodySolution<F>>,
    pub(crate) by_arena: FxHashMap<BodyId, usize>,
}

/// What was found out about one body.
pub struct BodySolution<F> {
    pub(crate) facts: Vec<Option<F>>,
    pub(crate) live_blocks: Vec<bool>,
}

impl<F> BodySolution<F> {
    /// The fact about a value of this body, or `None` if it is never computed or is newer than the analysis.
    #[inline]
    pub fn fact(&self, value: Value) -> Option<&F> {
        self.facts.get(value.number())?.as_ref()
    }

    /// Whether control may reach a block of this body.
    pub fn is_live(&self, block: Block) -> bool {
        self.live_blocks.get(block.number()) == Some(&true)
    }
}

impl<F> Solution<F> {
    /// What was found out about one body, unless that is outside what was solved.
    pub fn body(&self, arena: BodyId) -> Option<&BodySolution<F>> {
        Some(&self.bodies[*self.by_arena.get(&arena)?])
    }

    /// [`BodySolution::fact`], in any body.
    pub fn fact(&self, value: Value) -> Option<&F> {
        self.body(value.arena())?.fact(value)
    }

    /// [`BodySolution::is_live`], in any body.
    pub fn is_live(&self, block: Block) -> bool {
        self.body(block.arena()).is_some_and(|body| body.is_live(block))
    }
}
