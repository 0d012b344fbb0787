//! The pairs of accesses in a tree that touch the same element.
//!
//! The trees that the planner tries exist nowhere in the IR, so it builds its own pairs. What they forbid is for
//! the rules of [`Conflict`] to say.
//! Which buffers may overlap is settled before a tree is planned.

use std::cell::Cell;
use std::rc::Rc;

use terrace_dependence::{Conflict, Instances, is_plainly_false};
use terrace_integer_sets::{Emptiness, Linear, System};

use crate::tables::Var;
use crate::tree::{Access, Loop, Node, Statement};

/// What is added to the number of a counter to name it in the second of two instances.
const SECOND: Var = 1 << 24;

/// How many pairs of accesses are compared in the time that it takes to solve one system.
const PAIRS_PER_SYSTEM: usize = 64;

/// What is known at a point of a tree.
#[derive(Clone)]
pub struct Facts {
    /// Each is at least 0.
    forms: Vec<Linear>,
    /// How many more systems the nest may solve. After that, everything is possible.
    fuel: Rc<Cell<usize>>,
}

impl Facts {
    pub fn new(fuel: usize) -> Self {
        Self { forms: Vec::new(), fuel: Rc::new(Cell::new(fuel)) }
    }

    pub fn with(&self, more: impl IntoIterator<Item = Linear>) -> Self {
        Self { forms: self.forms.iter().cloned().chain(more).collect(), fuel: self.fuel.clone() }
    }

    pub fn is_exhausted(&self) -> bool {
        self.fuel.get() == 0
    }

    /// Whether there was fuel for so many systems.
    fn spend(&self, systems: usize) -> bool {
        let left = self.fuel.get().checked_sub(systems);
        self.fuel.set(left.unwrap_or(0));
        left.is_some()
    }

    /// Whether `zeros` may be 0 while `non_negatives` are at least 0.
    pub fn admit(&self, zeros: &[Linear], non_negatives: &[Linear]) -> bool {
        if is_plainly_false(zeros, non_negatives) {
            return false;
        }
        !self.spend(1)
            || System::default().emptiness_with(zeros, &[&self.forms, non_negatives].concat())
                != Emptiness::Empty
    }

    /// Whether `form` is proved to be at least 0.
    pub fn imply(&self, form: &Linear) -> bool {
        !self.admit(&[], &[-form.clone() - 1])
    }
}

/// A statement and its place under a root loop.
#[derive(Clone)]
pub struct Site<'a> {
    pub statement: &'a Statement,
    /// The loops around it, from the root.
    pub loops: Vec<&'a Loop>,
    /// Which node of the root's body holds it.
    pub part: usize,
    /// Its position among all statements.
    pub position: usize,
    facts: Vec<Linear>,
}

impl Site<'_> {
    /// The write, and each other element that is read.
    fn accesses(&self) -> impl Iterator<Item = (&Access, bool)> {
        self.statement.accesses().filter(|&(access, is_write)| is_write || *access != self.statement.target)
    }

    /// How many of the loops are around the allocation of what `access` touches.
    fn private_levels(&self, access: &Access) -> usize {
        self.loops
            .iter()
            .rposition(|around| around.locals.contains(&access.buffer))
            .map_or(0, |level| level + 1)
    }
}

fn sites(root: &Loop) -> Vec<Site<'_>> {
    fn collect<'a>(
        node: &'a Node,
        loops: &[&'a Loop],
        facts: &[Linear],
        part: usize,
        found: &mut Vec<Site<'a>>,
    ) {
        let (inner_loops, added): (_, [Vec<Linear>; 2]) = match node {
            Node::Statement(statement) => {
                let (loops, facts, position) = (loops.to_vec(), facts.to_vec(), found.len());
                return found.push(Site { statement, loops, part, position, facts });
            }
            Node::Loop(inner) => {
                ([loops, &[inner]].concat(), [inner.facts().collect(), inner.lower_facts().collect()])
            }
            Node::Branch(branch) => {
                (loops.to_vec(), [branch.conditions.clone(), Vec::from_iter(branch.failure())])
            }
        };
        for (children, added) in node.children().into_iter().zip(added) {
            let facts = [facts, &added].concat();
            children.iter().for_each(|child| collect(child, &inner_loops, &facts, part, found));
        }
    }
    let (mut found, facts) = (Vec::new(), Vec::from_iter(root.facts()));
    root.body.iter().enumerate().for_each(|(part, node)| collect(node, &[root], &facts, part, &mut found));
    found
}

/// The instances of two accesses that touch the same element, where at least one writes.
pub struct Pair<'a> {
    pub source: &'a Site<'a>,
    pub target: &'a Site<'a>,
    pub source_writes: bool,
    pub target_writes: bool,
    distances: Vec<Linear>,
    equalities: Vec<Linear>,
    facts: &'a Facts,
}

impl<'a> Pair<'a> {
    fn new(facts: &'a Facts, sites: [&'a Site<'a>; 2], accesses: [(&Access, bool); 2]) -> Option<Self> {
        let ([source, target], [(first, source_writes), (second, target_writes)]) = (sites, accesses);
        let common =
            source.loops.iter().zip(&target.loops).take_while(|(one, other)| std::ptr::eq(**one, **other));
        let distances: Vec<_> =
            common.map(|(both, _)| Linear::variable(both.var + SECOND) - &both.counter()).collect();
        let private_levels = source.private_levels(first);
        // Copies of a loop name the same local buffers, yet each has its own.
        if private_levels != target.private_levels(second) || private_levels > distances.len() {
            return None;
        }
        let equalities = distances[..private_levels].to_vec();
        let mut conflict =
            Self { source, target, source_writes, target_writes, distances, equalities, facts };
        for (one, other) in first.subscripts.iter().zip(&second.subscripts) {
            conflict.equalities.push(conflict.at_target(other) - one);
        }
        // Most distances can be read off the subscripts, which spares the solver.
        for distance in &mut conflict.distances {
            if let Some(equality) = conflict.equalities.iter().find(|form| form.terms() == distance.terms()) {
                *distance = distance.clone() - equality;
            }
        }
        (!is_plainly_false(&conflict.equalities, &[])).then_some(conflict)
    }

    /// `form` in the target's instance.
    pub fn at_target(&self, form: &Linear) -> Linear {
        form.renamed(|var| {
            if self.target.loops.iter().any(|around| around.var == var) { var + SECOND } else { var }
        })
    }

    /// Whether both are updates by one associative operation, which may happen in either order.
    pub fn commutes(&self) -> bool {
        let (first, second) = (self.source.statement.update, self.target.statement.update);
        self.source_writes && self.target_writes && first.is_some() && first == second
    }
}

impl Conflict for Pair<'_> {
    fn distances(&self) -> &[Linear] {
        &self.distances
    }

    fn is_possible(&self, Instances { zeros, non_negatives }: &Instances) -> bool {
        let target_facts = self.target.facts.iter().map(|fact| self.at_target(fact));
        let facts: Vec<_> =
            self.source.facts.iter().chain(non_negatives).cloned().chain(target_facts).collect();
        self.facts.admit(&[&self.equalities[..], zeros].concat(), &facts)
    }
}

/// Whether `test` holds, or for want of fuel may hold, for a conflict under `root`. Each pair of accesses is seen both ways round.
pub fn any_conflict(facts: &Facts, root: &Loop, mut test: impl FnMut(&Pair<'_>) -> bool) -> bool {
    let sites = sites(root);
    let accesses: Vec<_> =
        sites.iter().flat_map(|site| site.accesses().map(move |access| (site, access))).collect();
    !facts.spend(accesses.len().pow(2) / PAIRS_PER_SYSTEM)
        || accesses.iter().any(|&(source, first)| {
            let rivals = accesses
                .iter()
                .filter(|(_, second)| second.0.buffer == first.0.buffer && (first.1 || second.1));
            rivals
                .filter_map(|&(target, second)| Pair::new(facts, [source, target], [first, second]))
                .any(|conflict| test(&conflict))
        })
}

/// Whether no element that is written is touched at two values of the counter at `level` of the root's band.
pub fn is_independent(facts: &Facts, root: &Loop, level: usize) -> bool {
    !any_conflict(facts, root, |conflict| conflict.against_parallel(level).is_some())
}

/// Whether the loop at `level` of the root's band may be cut into tiles that run outside the whole band.
pub fn can_tile_outside(facts: &Facts, root: &Loop, level: usize) -> bool {
    !any_conflict(facts, root, |conflict| conflict.against_tiling(level..level + 1).is_some())
}

/// Whether the first loops of the root's band may be put in a new order, in which `order[0]` is outermost.
pub fn can_permute(facts: &Facts, root: &Loop, order: &[usize]) -> bool {
    !any_conflict(facts, root, |conflict| conflict.against_permutation(order).is_some())
}

/// Whether the iterations of `lanes` may go through its body together, one statement at a time. If
/// `is_vector`, they also run each statement at once, and not one after another.
pub fn can_run_in_lockstep(facts: &Facts, lanes: &Loop, is_vector: bool) -> bool {
    !any_conflict(facts, lanes, |conflict| {
        let (source, target) = (conflict.source.position, conflict.target.position);
        let is_overtaken = target < source || (target == source && is_vector && conflict.source_writes);
        conflict.against_lockstep(None, conflict.distances.len(), is_overtaken).is_some()
    })
}

/// For each node in the body of `root`, the nodes that must wait for some instance of it.
pub fn followers(facts: &Facts, root: &Loop) -> Option<Vec<Vec<bool>>> {
    let mut followers = vec![vec![false; root.body.len()]; root.body.len()];
    let gave_up = any_conflict(facts, root, |conflict| {
        let (first, second) = (conflict.source.part, conflict.target.part);
        if first != second && !followers[first][second] && !conflict.commutes() {
            followers[first][second] = conflict.against_distribution(second < first).is_some();
        }
        false
    });
    (!gave_up).then_some(followers)
}
