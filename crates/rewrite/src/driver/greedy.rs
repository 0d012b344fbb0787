use terrace_ir::{Builder, Folded, Ir, Op, Traits};

use super::dead_ops::DeadOps;
use super::worklist::Worklist;
use crate::patterns::{Matcher, apply_first};
use crate::regions::{self, Contents};
use crate::{ConstantPool, PatternSet, RegionSimplification, for_each_body};

/// The driver that erases dead ops, folds and applies patterns until nothing changes.
///
/// The defaults are those of MLIR's `GreedyRewriteConfig`. The limits hold for each function by itself.
#[derive(Clone, Copy, Debug)]
pub struct Greedy {
    /// Whether each round starts from the first op, outer ops first, rather than from the last.
    pub top_down: bool,
    /// How many rounds over all ops there may be.
    pub max_iterations: usize,
    /// How many patterns may apply in one round.
    pub max_rewrites: usize,
    /// How far blocks are tidied after each round.
    pub regions: RegionSimplification,
    /// Whether ops are folded.
    pub fold: bool,
    /// Whether constants are gathered at the start of their function, one of each.
    pub unique_constants: bool,
}

impl Default for Greedy {
    fn default() -> Self {
        Self {
            top_down: false,
            max_iterations: 10,
            max_rewrites: usize::MAX,
            regions: RegionSimplification::Aggressive,
            fold: true,
            unique_constants: true,
        }
    }
}

/// What the greedy driver achieved.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Rewritten {
    /// Whether anything was simplified.
    pub changed: bool,
    /// Whether it stopped because nothing more applied, rather than at a limit.
    pub converged: bool,
}

impl Rewritten {
    const NOTHING: Self = Self { changed: false, converged: true };

    fn and(self, other: Self) -> Self {
        Self { changed: self.changed || other.changed, converged: self.converged && other.converged }
    }
}

impl Greedy {
    /// Rewrites everything nested in `root`, each function in parallel.
    pub fn apply(&self, ir: &mut Ir, root: Op, patterns: &PatternSet<'_>) -> Rewritten {
        let mut total = Rewritten::NOTHING;
        for _ in 0..self.max_iterations.max(1) {
            let bodies = for_each_body(ir, root, |ir, root| self.apply_in_body(ir, root, patterns));
            total = bodies.iter().fold(total, |total, &(one, _)| total.and(one));
            if bodies.iter().all(|&(_, reached_other_body)| !reached_other_body) {
                return total;
            }
        }
        Rewritten { converged: false, ..total }
    }

    /// Rewrites only `ops`, which are in one function, and the ops that their rewrites create.
    ///
    /// Blocks and constants stay where they are.
    pub fn apply_to_ops(&self, ir: &mut Ir, ops: &[Op], patterns: &PatternSet<'_>) -> Rewritten {
        let owner = |op: &Op| op.ancestors(ir).find(|outer| outer.inner_arena(ir) == Some(op.arena()));
        let Some(root) = ops.first().and_then(owner) else { return Rewritten::NOTHING };
        let mut driver = Driver::new(self, Worklist::new(ir, root, ops[0].arena()), patterns);
        driver.worklist.restrict_to(ops);
        ops.iter().for_each(|&op| driver.worklist.push_with_ancestors(ir, op));
        Rewritten { changed: driver.drain(ir), converged: driver.worklist.is_empty() }
    }

    /// Also returns whether a nested body needs another look.
    fn apply_in_body(&self, ir: &mut Ir, root: Op, patterns: &PatternSet<'_>) -> (Rewritten, bool) {
        let Some(region) = root.get_region(ir, 0) else { return (Rewritten::NOTHING, false) };
        let mut driver = Driver::new(self, Worklist::new(ir, root, region.arena()), patterns);
        let busy_rounds = (0..self.max_iterations).take_while(|_| driver.round(ir, root)).count();
        let outcome = Rewritten { changed: busy_rounds > 0, converged: busy_rounds < self.max_iterations };
        (outcome, driver.worklist.reached_other_body)
    }
}

struct Driver<'a> {
    options: &'a Greedy,
    worklist: Worklist,
    matcher: Matcher<'a>,
    dead_ops: DeadOps,
    /// The walk that ended the last round, if the next can start from it.
    last_walk: Option<Contents>,
}

impl<'a> Driver<'a> {
    fn new(options: &'a Greedy, worklist: Worklist, patterns: &'a PatternSet<'a>) -> Self {
        Self {
            options,
            worklist,
            matcher: Matcher::new(patterns),
            dead_ops: DeadOps::default(),
            last_walk: None,
        }
    }

    /// Looks at every op at least once, and returns whether anything changed.
    fn round(&mut self, ir: &mut Ir, root: Op) -> bool {
        let contents = match self.options.top_down {
            true => self.last_walk.take().unwrap_or_else(|| Contents::pre_order(ir, root)),
            false => Contents::post_order(ir, root),
        };
        self.seed(ir, root, &contents.ops);
        // Dead code may use its own results, which patterns are not written to expect.
        let mut changed =
            regions::erase_unreachable(&mut ir.builder().with_listener(&mut self.worklist), &contents);
        changed |= self.drain(ir);
        // In straight-line code, a round that found no dead op leaves nothing to tidy.
        let may_be_untidy = changed || !self.worklist.is_empty() || !contents.is_straight_line();
        if may_be_untidy && self.options.regions != RegionSimplification::Disabled {
            drop(contents);
            let contents = self.last_walk.insert(Contents::pre_order(ir, root));
            changed |= regions::simplify_body(&mut ir.builder(), contents, self.options.regions);
        }
        changed
    }

    fn seed(&mut self, ir: &mut Ir, root: Op, ops: &[Op]) {
        self.worklist.truncate(0);
        let mut constants = ConstantPool::new();
        for &op in ops {
            if op.is_erased(ir)
                || self.options.unique_constants
                    && op.has(ir, Traits::ConstantLike)
                    && !constants.add(&mut ir.builder().with_listener(&mut self.worklist), op)
            {
                continue;
            }
            if self.options.top_down {
                self.worklist.push(op);
            } else {
                // Nothing was popped yet, so the ops around a queued op are queued too.
                _ = op.ancestors(ir).all(|op| op != root && self.worklist.push(op));
            }
        }
        if self.options.top_down {
            self.worklist.reverse();
        }
    }

    /// Simplifies the queued ops and those that this affects, and returns whether anything changed.
    fn drain(&mut self, ir: &mut Ir) -> bool {
        let (mut changed, mut rewrites) = (false, 0);
        while rewrites < self.options.max_rewrites
            && let Some(op) = self.worklist.pop(ir)
        {
            let (def, is_dead) = (op.def(ir), self.dead_ops.contains(ir, op));
            let (may_fold, candidates) = (self.options.fold && def.may_fold(), self.matcher.candidates(def));
            if !is_dead && !may_fold && candidates.is_empty() {
                continue;
            }
            let b = &mut Builder::before(ir, op).with_listener(&mut self.worklist);
            if is_dead {
                b.erase_op(op);
                changed = true;
            } else if may_fold && fold(b, op) {
                changed = true;
            } else if apply_first(candidates, b, op) {
                changed = true;
                rewrites += 1;
            }
        }
        changed
    }
}

#[inline]
fn fold(b: &mut Builder<'_>, op: Op) -> bool {
    match b.fold(op) {
        None => return false,
        Some(Folded::InPlace) => b.touch(op),
        Some(Folded::Into(results)) => {
            let Some(values) = b.materialize_folded(op, &results) else { return false };
            b.replace_op(op, &values);
        }
    }
    true
}
