//! Distribution, fusion and the splitting of ranges.

use terrace_dependence::Conflict;
use terrace_integer_sets::Linear;

use super::band::{drop_redundant_bounds, loop_at};
use crate::order::{self, Facts};
use crate::tree::{self, Access, Loop, Node};

/// The most nodes in the body of a loop that is distributed.
const MAX_PARTS: usize = 48;

/// As many loops as `root` can be cut into, in an order in which they may run.
pub fn distribute(facts: &Facts, root: Loop) -> Vec<Loop> {
    let count = root.body.len();
    if !(2..=MAX_PARTS).contains(&count) || !root.is_plain() {
        return vec![root];
    }
    let Some(mut reaches) = order::followers(facts, &root) else { return vec![root] };
    for &local in &root.locals {
        let users: Vec<_> =
            (0..count).filter(|&part| tree::touches(&root.body[part..=part], local)).collect();
        users.iter().for_each(|&one| users.iter().for_each(|&other| reaches[one][other] = true));
    }
    for via in 0..count {
        reaches[via][via] = true;
        let onward = reaches[via].clone();
        for row in reaches.iter_mut().filter(|row| row[via]) {
            row.iter_mut().zip(&onward).for_each(|(reached, &onward)| *reached |= onward);
        }
    }
    let (mut left, mut pieces) = (Vec::from_iter(0..count), Vec::new());
    let is_ready =
        |left: &[usize], part: usize| left.iter().all(|&other| !reaches[other][part] || reaches[part][other]);
    while let Some(&first) = left.iter().find(|&&part| is_ready(&left, part)) {
        let cycle = left.extract_if(.., |&mut part| reaches[first][part] && reaches[part][first]);
        let mut piece = root.around(cycle.map(|part| root.body[part].clone()).collect());
        piece.locals.retain(|&local| tree::touches(&piece.body, local));
        pieces.push(piece);
    }
    pieces
}

/// Distributes the loops inside `root` too, except for the innermost, whose statements share their loads.
pub fn distribute_deeply(facts: &Facts, mut root: Loop) -> Vec<Loop> {
    let inside = facts.with(root.facts());
    for node in std::mem::take(&mut root.body) {
        match node {
            Node::Loop(inner) if !inner.is_innermost() => {
                root.body.extend(distribute_deeply(&inside, inner).into_iter().map(Node::Loop));
            }
            other => root.body.push(other),
        }
    }
    distribute(facts, root)
}

/// One nest with the bodies of both, if the first `levels` of their bands have the same bounds and they depend
/// on each other only within one iteration of those. Each of the loops is then as free as it was in both.
pub fn fuse(facts: &Facts, first: &Loop, second: &Loop, levels: usize) -> Option<Loop> {
    let (band, mut fused) = (&first.band()[..levels], first.clone());
    let mut moved = second.clone();
    for (level, kept) in band.iter().enumerate() {
        let same_bounds = kept.lower == moved.lower && kept.upper == moved.upper;
        let reuses_counter =
            tree::walk(&moved.body).any(|node| node.as_loop().is_some_and(|it| it.var == kept.var));
        if !same_bounds || reuses_counter || !kept.is_plain() || !moved.is_plain() {
            return None;
        }
        moved.body = tree::substituted(&moved.body, moved.var, &kept.counter());
        if level + 1 < band.len() {
            moved = (*moved.band().get(1)?).clone();
        }
    }
    let innermost = loop_at(&mut fused, band.len() - 1)?;
    let earlier = tree::statements(&innermost.body).count();
    innermost.body.extend(moved.body);
    moved.locals.retain(|local| !innermost.locals.contains(local));
    innermost.locals.extend(moved.locals);
    let crosses_iterations = order::any_conflict(facts, &fused, |conflict| {
        (conflict.source.position < earlier) != (conflict.target.position < earlier)
            && (0..band.len()).any(|level| conflict.carried_by(level).is_some())
    });
    (!crosses_iterations).then_some(fused)
}

/// `root` over the values from `lower` to below `upper` only, or `None` if it has none of them.
pub fn restricted(
    facts: &Facts,
    root: &Loop,
    lower: &[Linear],
    upper: &[Linear],
    trips: f64,
) -> Option<Loop> {
    let mut part = Loop { trips, ..root.clone() };
    part.lower.extend_from_slice(lower);
    part.upper.extend_from_slice(upper);
    drop_redundant_bounds(facts, &mut part);
    facts.admit(&[], &Vec::from_iter(part.facts())).then_some(part)
}

/// The iterations before, at and after a single one that keeps all others of `root` from being independent.
pub fn split_at_pivot(facts: &Facts, root: &Loop) -> Option<Vec<Loop>> {
    let inner_counters: Vec<_> =
        tree::walk(&root.body).filter_map(|node| Some(node.as_loop()?.var)).collect();
    // The value of the counter at which a write meets a read that stays where it is.
    let meeting = |write: &Access, read: &Access| {
        let moving =
            write.subscripts.iter().zip(&read.subscripts).find(|pair| pair.0.coefficient(root.var) == 1)?;
        let pivot = moving.1.clone() - moving.0 + &root.counter();
        (!read.uses(root.var) && pivot.variables().all(|var| !inner_counters.contains(&var))).then_some(pivot)
    };
    let pivot = tree::statements(&root.body).find_map(|statement| {
        let reads = statement.reads().filter(|read| read.buffer == statement.target.buffer);
        reads.filter_map(|read| meeting(&statement.target, read)).next()
    })?;
    if !root.is_plain() || order::is_independent(facts, root, 0) {
        return None;
    }
    let (at, after, half) = ([pivot.clone()], [pivot + 1], root.trips / 2.0);
    let sides = [restricted(facts, root, &[], &at, half), restricted(facts, root, &after, &[], half)];
    let is_worthwhile = sides.iter().flatten().all(|side| order::is_independent(facts, side, 0));
    let [before, later] = is_worthwhile.then_some(sides)?;
    Some([before, restricted(facts, root, &at, &after, 1.0), later].into_iter().flatten().collect())
}
