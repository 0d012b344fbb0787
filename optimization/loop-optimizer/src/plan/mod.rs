//! Chooses and applies the transformations of a nest, from its outermost loops inwards.
//!
//! At each loop the cost model finds the best legal shape for the busiest kernel under it. Whatever that shape
//! asks of this loop is done, and the loops that result are planned in their turn.

mod blocks;
mod cost;
mod kernel;
mod machine;
mod tiles;
mod vectorize;

use terrace_integer_sets::Linear;

use self::cost::{Model, Shape};
use self::kernel::{Kernel, Level, spine};
pub use self::machine::Machine;
pub use self::vectorize::Request;
use crate::order::{self, Facts};
use crate::tables::Tables;
use crate::transform::lockstep::{self, Blocking};
use crate::transform::{band, distribute};
use crate::tree::{self, Loop, Node};

/// How many systems of constraints one nest may have solved.
const FUEL: usize = 20_000;

/// How many steps the transformations may add to one nest.
const MAX_GROWTH: usize = 6000;

/// The least share of a nest's work that the iterations which a blocking leaves must have to be planned.
const LEAST_SHARE: f64 = 0.002;

/// How many times over the iterations that a blocking leaves are blocked again.
const MAX_RESTS: u32 = 3;

/// How much cheaper another order of loops must seem to be taken.
const INTERCHANGE_GAIN: f64 = 1.05;

/// The deepest nests that are fused. Deeper ones reuse their own data, and are tiled for that.
const MAX_FUSED_DEPTH: usize = 2;

/// What the planner has done, for statistics.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Change {
    Distributed,
    Split,
    Interchanged,
    Fused,
    Tiled,
    Packed,
    TimeTiled,
    Threaded,
    Jammed,
    Skewed,
    Vectorized,
    Reduced,
}

/// Where in a nest the planner is, and what is still open there.
#[derive(Clone)]
struct Place {
    facts: Facts,
    outer: Vec<Level>,
    /// About how often this place is reached.
    visits: f64,
    /// Loops are distributed, interchanged and fused until their statements have been copied.
    may_restructure: bool,
    may_tile: bool,
    may_thread: bool,
    may_jam: bool,
    rests_left: u32,
}

impl Place {
    fn inside(&self, around: &Loop) -> Self {
        let outer = [&self.outer[..], &[Level::of(around)]].concat();
        Self { facts: self.facts.with(around.facts()), outer, visits: self.visits * around.trips, ..*self }
    }

    fn knowing(&self, more: impl IntoIterator<Item = Linear>) -> Self {
        Self { facts: self.facts.with(more), ..self.clone() }
    }
}

pub struct Planner<'a> {
    tables: &'a mut Tables,
    machine: &'a Machine,
    least_rest_work: f64,
    growth: usize,
    pub changes: Vec<Change>,
}

impl<'a> Planner<'a> {
    pub fn new(tables: &'a mut Tables, machine: &'a Machine) -> Self {
        Self { tables, machine, least_rest_work: 0.0, growth: 0, changes: Vec::new() }
    }

    /// The best form that it finds for `nodes`.
    pub fn optimize(&mut self, nodes: Vec<Node>) -> Vec<Node> {
        self.least_rest_work =
            self.machine.least_work.max(tree::work(&nodes) * LEAST_SHARE / self.machine.optimism);
        let place = Place {
            facts: Facts::new(FUEL),
            outer: Vec::new(),
            visits: 1.0,
            may_restructure: true,
            may_tile: true,
            may_thread: self.machine.target.has_runtime,
            may_jam: true,
            rests_left: MAX_RESTS,
        };
        let nodes = self.split_at_pivots(nodes, &place);
        self.nodes(nodes, &place)
    }

    fn is_worth_planning(&self, root: &Loop, place: &Place) -> bool {
        let least_work =
            if place.rests_left == MAX_RESTS { self.machine.least_work } else { self.least_rest_work };
        place.visits * root.work() > least_work && self.growth < MAX_GROWTH && !place.facts.is_exhausted()
    }

    fn split_at_pivots(&mut self, nodes: Vec<Node>, place: &Place) -> Vec<Node> {
        self.rewrite_loops(nodes, place, |planner, root| {
            let pieces = distribute::split_at_pivot(&place.facts, &root).inspect(|_| {
                planner.growth += 2 * tree::size(&root.body);
                planner.changes.push(Change::Split);
            });
            let split_inside = |mut piece: Loop| {
                piece.body = planner.split_at_pivots(std::mem::take(&mut piece.body), &place.inside(&piece));
                piece.into()
            };
            pieces.unwrap_or_else(|| vec![root]).into_iter().map(split_inside).collect()
        })
    }

    /// Replaces each of `nodes` that is a loop worth planning.
    fn rewrite_loops(
        &mut self,
        nodes: Vec<Node>,
        place: &Place,
        mut rewrite: impl FnMut(&mut Self, Loop) -> Vec<Node>,
    ) -> Vec<Node> {
        let of_node = |node| match node {
            Node::Loop(root) if self.is_worth_planning(&root, place) => rewrite(self, root),
            other => vec![other],
        };
        nodes.into_iter().flat_map(of_node).collect()
    }

    fn nodes(&mut self, mut nodes: Vec<Node>, place: &Place) -> Vec<Node> {
        for node in &mut nodes {
            if let Node::Branch(branch) = node {
                branch.then =
                    self.nodes(std::mem::take(&mut branch.then), &place.knowing(branch.conditions.clone()));
                branch.otherwise =
                    self.nodes(std::mem::take(&mut branch.otherwise), &place.knowing(branch.failure()));
            }
        }
        if place.may_restructure {
            nodes = self.rewrite_loops(nodes, place, |planner, root| planner.distribute(root, place));
            nodes = self
                .rewrite_loops(nodes, place, |planner, root| vec![planner.interchange(root, place).into()]);
            nodes = self.fuse(nodes, place);
        }
        self.rewrite_loops(nodes, place, |planner, root| planner.nest(root, place))
    }

    fn nest(&mut self, root: Loop, place: &Place) -> Vec<Node> {
        if let Some(tiled) = self.tile_time(&root, place) {
            return vec![tiled.into()];
        }
        let shape = self.best_shape(&root, place);
        let tiled =
            self.tile_panels(&root, &shape, place).or_else(|| self.cut_into_tasks(&root, &shape, place));
        let planned = tiled.map(|tiles| vec![tiles.into()]).or_else(|| self.block(&root, &shape, place));
        planned.unwrap_or_else(|| vec![self.body(root, place).into()])
    }

    /// Plans what is inside `root`, which stays as it is.
    fn body(&mut self, mut root: Loop, place: &Place) -> Loop {
        root.body = self.nodes(std::mem::take(&mut root.body), &place.inside(&root));
        root
    }

    fn distribute(&mut self, root: Loop, place: &Place) -> Vec<Node> {
        if root.is_innermost() {
            return vec![root.into()];
        }
        let pieces = distribute::distribute_deeply(&place.facts, root);
        self.changes.extend(pieces.get(1).map(|_| Change::Distributed));
        pieces.into_iter().map(Node::Loop).collect()
    }

    /// Makes the loop innermost with which the kernel is cheapest.
    fn interchange(&mut self, root: Loop, place: &Place) -> Loop {
        let band = root.band();
        if band.len() < 2 || band.len() < spine(&root).len() {
            return root;
        }
        let mut best = (self.best_shape(&root, place).cycles / INTERCHANGE_GAIN, None);
        for candidate in band.iter().rev().skip(1).take(3) {
            let Some(sunk) = band::sink(&place.facts, &root, candidate.var, 0) else { continue };
            let cycles = self.best_shape(&sunk, place).cycles;
            if cycles < best.0 {
                best = (cycles, Some(sunk));
            }
        }
        best.1.inspect(|_| self.changes.push(Change::Interchanged)).unwrap_or(root)
    }

    /// Joins neighbouring nests that go through the same matrix, so that it is fetched once.
    fn fuse(&mut self, nodes: Vec<Node>, place: &Place) -> Vec<Node> {
        let mut fused: Vec<Node> = Vec::new();
        for node in nodes {
            let pair = fused.last().and_then(Node::as_loop).zip(node.as_loop());
            match pair.and_then(|(first, second)| self.fusion_of(first, second, place)) {
                Some(both) => {
                    fused.pop();
                    fused.push(both.into());
                    self.changes.push(Change::Fused);
                }
                None => fused.push(node),
            }
        }
        fused
    }

    fn fusion_of(&self, first: &Loop, second: &Loop, place: &Place) -> Option<Loop> {
        let is_shared = |(access, _): (&tree::Access, bool)| {
            access.uses(first.var)
                && access.subscripts.len() > 1
                && tree::touches(&second.body, access.buffer)
        };
        let is_suitable =
            |root: &Loop| tree::depth(&root.body) < MAX_FUSED_DEPTH && self.is_worth_planning(root, place);
        if !is_suitable(first) || !is_suitable(second) || !tree::accesses(&first.body).any(is_shared) {
            return None;
        }
        let has_tasks = |root: &Loop| {
            (0..root.band().len()).any(|level| order::is_independent(&place.facts, root, level))
        };
        let keeps_tasks =
            |both: &Loop| !place.may_thread || has_tasks(both) || !(has_tasks(first) || has_tasks(second));
        let levels = (1..=first.band().len().min(second.band().len())).rev();
        levels.filter_map(|levels| distribute::fuse(&place.facts, first, second, levels)).find(keeps_tasks)
    }

    fn model<'m>(&'m self, root: &'m Loop, place: &Place) -> Model<'m> {
        let band = if place.may_tile { root.band().len() } else { 0 };
        Model { machine: self.machine, kernel: Kernel::new(self.tables, &place.outer, root), band }
    }

    /// The cheapest shape whose blockings each seem legal. Applying one still checks it.
    fn best_shape(&mut self, root: &Loop, place: &Place) -> Shape {
        let (shapes, spine) = (self.model(root, place).shapes(place.may_jam), spine(root));
        let mut verdicts = vec![[None; 2]; spine.len()];
        let mut legal = |(level, blocking): (usize, Blocking)| {
            let depth = level - place.outer.len();
            let skew = verdicts[depth][usize::from(blocking.width > 1)].get_or_insert_with(|| {
                let facts = place.facts.with(spine[..depth].iter().flat_map(|outer| outer.facts()));
                self.skew_for(&facts, spine[depth], blocking)
            });
            skew.map(|skew| (level, Blocking { skew, ..blocking }))
        };
        let mut check = |blocked: Option<_>| blocked.map_or(Some(None), |blocked| legal(blocked).map(Some));
        let best = shapes
            .iter()
            .find_map(|shape| Some(Shape { vector: check(shape.vector)?, jam: check(shape.jam)?, ..*shape }));
        best.unwrap_or(Shape { vector: None, jam: None, cycles: 1.0 })
    }

    /// The skew with which `root` can be blocked.
    fn skew_for(&mut self, facts: &Facts, root: &Loop, blocking: Blocking) -> Option<i64> {
        // A small block asks the same questions as a large one, unless a dependence skips iterations.
        let trial = if blocking.width > 1 { Blocking::new(1, blocking.width) } else { Blocking::new(2, 1) };
        if self.cut_into_blocks(facts, root, trial).is_some() {
            return Some(0);
        }
        // The lanes of a skewed block are independent if they could even be the lanes of a vector.
        let mut is_independent = |skew| {
            lockstep::block(self.tables, facts, root, Blocking { skew, copies: 1, width: 2 }).is_some()
        };
        (1..=3).filter(|_| blocking.width == 1).find(|&skew| is_independent(skew))
    }
}
