//! Runs several iterations of a loop together: as copies of each statement, or as the lanes of vectors.
//!
//! The loop is cut into blocks, and the loop over the *lanes* of one block is distributed. The parts whose lanes
//! take the same way through their loops and branches, and may do so together, lose their loop. The others, such
//! as the corner of a triangle or the end of a recurrence, keep it.

use terrace_integer_sets::Linear;

use super::distribute::{distribute_deeply, restricted};
use crate::order::{self, Facts};
use crate::tables::{BufferId, LANE, Tables, Var};
use crate::tree::{self, Access, Branch, Loop, Node, Schedule};

/// The most elements in a local buffer once every lane has its own part.
const MAX_EXPANDED_ELEMENTS: i64 = 4096;

/// How many iterations go together.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Blocking {
    /// How often each statement is repeated.
    pub copies: i64,
    /// The lanes of a vector, or 1.
    pub width: i64,
    /// By how many iterations of the inner loop each lane trails the one before.
    pub skew: i64,
}

impl Blocking {
    pub fn new(copies: i64, width: i64) -> Self {
        Self { copies, width, skew: 0 }
    }

    pub fn size(self) -> i64 {
        self.copies * self.width
    }
}

/// A loop in blocks, whose lanes are yet to be merged.
pub struct Blocked {
    /// The loop over whole blocks, without a body.
    pub blocks: Loop,
    /// The loops over lanes that make up its body, each with whether its lanes can go together.
    pub parts: Vec<(Loop, bool)>,
    /// The iterations after the last whole block. Its lower bound may be the counter of `blocks`.
    pub rest: Option<Loop>,
}

impl Blocked {
    /// The nodes that run `body` for each block and then `rest`.
    pub fn assemble(blocks: Loop, body: Vec<Node>, rest: Vec<Node>) -> Vec<Node> {
        match blocks.extent().map(|extent| extent / blocks.step) {
            Some(1) if blocks.locals.is_empty() => {
                [tree::substituted(&body, blocks.var, &blocks.lower[0]), rest].concat()
            }
            Some(_) => [vec![Loop { body, ..blocks }.into()], rest].concat(),
            None => vec![Loop { body, schedule: Schedule::Blocks { rest }, ..blocks }.into()],
        }
    }
}

/// Cuts `root` into blocks, unless less than half of its work could then go together.
pub fn block(tables: &mut Tables, facts: &Facts, root: &Loop, blocking: Blocking) -> Option<Blocked> {
    let size = blocking.size();
    if !root.is_plain() || root.greatest_extent().is_some_and(|extent| extent < size) {
        return None;
    }
    let schedule = Schedule::Blocks { rest: Vec::new() };
    let mut blocks =
        Loop { step: size, schedule, trips: root.trips / size as f64, ..root.around(Vec::new()) };
    let mut lanes = Loop::counted(tables.add_counter(), size, Vec::new());
    lanes.body = tree::substituted(&root.body, root.var, &(root.counter() + &lanes.counter()));
    if blocking.skew > 0 {
        skew(&mut lanes, blocking.skew)?;
    }
    expand(tables, &mut blocks.locals, &mut lanes.body, lanes.var, size)?;

    let inside = facts.with(blocks.facts());
    let goes_together = |lanes: &Loop| can_merge(&inside, lanes, blocking);
    let parts = if goes_together(&lanes) {
        vec![(lanes, true)]
    } else {
        lanes.body = split_uneven_loops(&inside.with(lanes.facts()), &lanes.body, lanes.var, size);
        let parts = distribute_deeply(&inside, lanes);
        let verdicts: Vec<_> = parts.iter().map(goes_together).collect();
        parts.into_iter().zip(verdicts).collect()
    };
    let work =
        |together| parts.iter().filter(|part| part.1 == together).map(|part| part.0.work()).sum::<f64>();
    if work(true) <= work(false) {
        return None;
    }
    let rest = rest(tables, root, size);
    Some(Blocked { blocks, parts, rest })
}

fn rest(tables: &mut Tables, root: &Loop, size: i64) -> Option<Loop> {
    let var = tables.add_counter();
    let mut rest =
        Loop { var, ..root.around(tree::substituted(&root.body, root.var, &Linear::variable(var))) };
    if let Some(extent) = root.extent() {
        (rest.lower, rest.trips) = (vec![root.upper[0].clone() - extent % size], (extent % size) as f64);
    } else {
        (rest.lower, rest.trips) = (vec![root.counter()], (size - 1) as f64 / 2.0);
        rest.upper.push(root.counter() + (size - 1));
    }
    (rest.trips > 0.0).then_some(rest)
}

/// The `rest` of the innermost loop `root` in vectors of `width`, of which the last repeats some iterations. That
/// is harmless if the loop reads nothing that it writes.
pub fn overlap_rest(
    tables: &mut Tables,
    facts: &Facts,
    root: &Loop,
    rest: &Loop,
    width: i64,
) -> Option<Vec<Node>> {
    let is_stale = |(access, is_write): (&Access, bool)| {
        !is_write && tree::writes(&root.body, access.buffer) && !root.locals.contains(&access.buffer)
    };
    if !root.is_innermost() || tree::accesses(&root.body).any(is_stale) {
        return None;
    }
    let blocking = Blocking::new(1, width);
    let Blocked { blocks, parts, .. } = block(tables, facts, root, blocking)?;
    let [(lanes, true)] = &parts[..] else { return None };
    let body = tree::substituted(&merge(tables, lanes, blocking)?, root.var, &rest.counter());
    let vectors =
        Loop { step: width, schedule: Schedule::Overlapping, locals: blocks.locals, ..rest.around(body) };
    let conditions: Vec<_> = root.room_for(width).filter(|room| !facts.imply(room)).collect();
    let (then, otherwise) = (vec![vectors.into()], vec![rest.clone().into()]);
    Some(if conditions.is_empty() {
        then
    } else {
        vec![Node::Branch(Branch { conditions, then, otherwise })]
    })
}

/// Whether the iterations of `lanes` can go together.
pub fn can_merge(facts: &Facts, lanes: &Loop, blocking: Blocking) -> bool {
    let is_uniform = tree::walk(&lanes.body).all(|node| match node {
        Node::Loop(inner) => !inner.bounds_use(lanes.var),
        Node::Branch(branch) => !tree::uses(&branch.conditions, lanes.var),
        Node::Statement(_) => true,
    });
    // Lanes that store to one element always conflict, except in code that never runs.
    let is_local = |buffer| {
        tree::walk(&lanes.body).filter_map(Node::as_loop).any(|inner| inner.locals.contains(&buffer))
    };
    let stores_vectors = || {
        tree::statements(&lanes.body).all(|each| each.target.uses(lanes.var) || is_local(each.target.buffer))
    };
    is_uniform
        && (blocking.width == 1 || stores_vectors())
        && order::can_run_in_lockstep(facts, lanes, blocking.width > 1)
}

/// The body of `lanes`, run once for all of them. [`can_merge`] must have agreed.
pub fn merge(tables: &mut Tables, lanes: &Loop, blocking: Blocking) -> Option<Vec<Node>> {
    fn repeat(nodes: &mut Vec<Node>, lane: Var, blocking: Blocking) {
        for mut node in std::mem::take(nodes) {
            let Node::Statement(statement) = &node else {
                node.children_mut().for_each(|children| repeat(children, lane, blocking));
                nodes.push(node);
                continue;
            };
            for copy in 0..blocking.copies {
                let within = if blocking.width > 1 { Linear::variable(LANE) } else { Linear::default() };
                let mut statement = statement.clone();
                statement.substitute(lane, &(within + copy * blocking.width));
                statement.width = blocking.width;
                nodes.push(statement.into());
            }
        }
    }
    let (mut body, mut fits) = (lanes.body.clone(), true);
    tree::walk_mut(&mut body, &mut |node| {
        if let Node::Loop(inner) = node {
            fits &= expand(tables, &mut inner.locals, &mut inner.body, lanes.var, blocking.size()).is_some();
        }
    });
    repeat(&mut body, lanes.var, blocking);
    fits.then_some(body)
}

/// Gives each of the `locals` of `body` one more dimension, so that each lane has its own elements.
fn expand(
    tables: &mut Tables,
    locals: &mut [BufferId],
    body: &mut [Node],
    lane: Var,
    size: i64,
) -> Option<()> {
    for local in locals {
        let ty = tables.buffer(*local).ty;
        ty.element_count().filter(|count| count * size <= MAX_EXPANDED_ELEMENTS)?;
        let expanded = tables.add_local(&[ty.shape()?, &[size]].concat(), ty.element_type()?);
        let narrow = std::mem::replace(local, expanded);
        tree::change_accesses(body, |access| {
            if access.buffer == narrow {
                access.buffer = expanded;
                access.subscripts.push(Linear::variable(lane));
            }
        });
    }
    Some(())
}

/// Shifts the range of the only loop in `lanes` by `factor` for each lane, which changes no order by itself.
fn skew(lanes: &mut Loop, factor: i64) -> Option<()> {
    let delay = lanes.counter() * factor;
    let [Node::Loop(inner)] = &mut lanes.body[..] else { return None };
    inner.body = tree::substituted(&inner.body, inner.var, &(inner.counter() - &delay));
    inner.lower.iter_mut().chain(&mut inner.upper).for_each(|bound| *bound = bound.clone() + &delay);
    inner.is_plain().then_some(())
}

/// Cuts each loop whose range depends on the lane into the range that all lanes share, and what is before and
/// after that.
fn split_uneven_loops(facts: &Facts, nodes: &[Node], lane: Var, size: i64) -> Vec<Node> {
    let mut split = Vec::new();
    for node in nodes {
        let Some(inner) = node.as_loop().filter(|inner| inner.is_plain()) else {
            split.push(node.clone());
            continue;
        };
        // Each bound that varies, at the lane where it is tightest.
        let tightest = |bounds: &[Linear], sign: i64| -> Vec<Linear> {
            let varying = bounds.iter().filter(|bound| bound.coefficient(lane) != 0).cloned();
            let at_tightest = |mut bound: Linear| {
                let extreme = if bound.coefficient(lane) * sign > 0 { size - 1 } else { 0 };
                tree::substitute(&mut bound, lane, &extreme.into());
                bound
            };
            varying.map(at_tightest).collect()
        };
        let (start, end) = (tightest(&inner.lower, 1), tightest(&inner.upper, -1));
        if start.len() > 1 || end.len() > 1 {
            split.push(node.clone());
            continue;
        }
        let mut shared = inner.clone();
        for (bounds, tightest) in [(&mut shared.lower, &start), (&mut shared.upper, &end)] {
            bounds.retain(|bound| bound.coefficient(lane) == 0);
            bounds.extend_from_slice(tightest);
        }
        shared.body = split_uneven_loops(&facts.with(shared.facts()), &inner.body, lane, size);
        // Few of the tiles of a triangle have a corner.
        let trips = size as f64 / if inner.lower.len() + inner.upper.len() > 2 { 32.0 } else { 2.0 };
        let corner = |lower: &[Linear], upper: &[Linear]| restricted(facts, inner, lower, upper, trips);
        let before = start.first().and_then(|_| corner(&[], &start));
        let after = end.first().and_then(|_| corner(&[&start[..], &end].concat(), &[]));
        let shared = facts.admit(&[], &Vec::from_iter(shared.facts())).then_some(shared);
        split.extend([before, shared, after].into_iter().flatten().map(Node::Loop));
    }
    split
}
