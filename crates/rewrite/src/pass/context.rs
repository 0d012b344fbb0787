//! What a running pass shares with the passes around it.

use std::any::{Any, TypeId};
use std::rc::Rc;
use std::sync::Arc;

use super::Statistic;
use super::log::Log;

/// The cached analyses of the op that a pass runs on, its counters, and its log.
#[derive(Default)]
pub struct PassContext {
    analyses: Vec<Cached>,
    pub(super) surveys: Vec<Arc<dyn Any + Send + Sync>>,
    pub(super) counts: Vec<(Statistic, u64)>,
    pub(super) log: Log,
}

struct Cached {
    kind: TypeId,
    analysis: Rc<dyn Any>,
    is_preserved: bool,
}

impl PassContext {
    /// The `A` that an earlier pass left for this op, or else what `compute` gives.
    ///
    /// It is kept until the end of a pass that changes the IR and does not [preserve](Self::preserve) it.
    pub fn analysis<A: 'static>(&mut self, compute: impl FnOnce() -> A) -> Rc<A> {
        let cached = self.analyses.iter().find_map(|cached| Rc::clone(&cached.analysis).downcast().ok());
        cached.unwrap_or_else(|| {
            let analysis = Rc::new(compute());
            self.analyses.push(Cached {
                kind: TypeId::of::<A>(),
                analysis: analysis.clone(),
                is_preserved: false,
            });
            analysis
        })
    }

    /// What the pass's [survey](super::Pass::SURVEY) found, unless the pass runs on the outermost op.
    pub fn survey<S: Any + Send + Sync>(&self) -> Option<Arc<S>> {
        self.surveys.iter().find_map(|survey| Arc::clone(survey).downcast().ok())
    }

    /// Promises that the cached `A` is still right after this pass's changes.
    pub fn preserve<A: 'static>(&mut self) {
        for cached in &mut self.analyses {
            cached.is_preserved |= cached.kind == TypeId::of::<A>();
        }
    }

    /// Adds to one of the pass's [statistics](super::Pass::STATISTICS).
    pub fn count(&mut self, statistic: Statistic, amount: usize) {
        self.counts.push((statistic, amount as u64));
    }

    /// Writes text for the user. It comes out in source order, however many threads run.
    pub fn log(&mut self, text: &str) {
        self.log.text += text;
    }

    /// Drops the analyses that a pass has outdated.
    pub(super) fn end_pass(&mut self, changed: bool) {
        self.analyses.retain_mut(|cached| std::mem::take(&mut cached.is_preserved) || !changed);
    }
}
