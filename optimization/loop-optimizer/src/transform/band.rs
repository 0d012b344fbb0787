//! Interchange and tiling of perfectly nested loops.

use terrace_integer_sets::Linear;

use crate::order::{self, Facts};
use crate::tables::{Tables, Var};
use crate::tree::{Loop, Node, Schedule};

/// The most constraints that a projection may come to.
const MAX_CONSTRAINTS: usize = 64;

/// Forms that are at least 0, from which loops are made by Fourier-Motzkin elimination.
pub struct Domain(pub Vec<Linear>);

impl Domain {
    pub fn of(band: &[&Loop]) -> Self {
        Self(band.iter().flat_map(|each| each.facts()).collect())
    }

    /// Removes `var`, and gives its lower and upper bounds. Only unit coefficients are taken, for which the
    /// points that remain are exactly those with some value of `var`.
    pub fn eliminate(&mut self, var: Var) -> Option<(Vec<Linear>, Vec<Linear>)> {
        let (counter, mut lower, mut upper) = (Linear::variable(var), Vec::new(), Vec::new());
        for form in std::mem::take(&mut self.0) {
            match form.coefficient(var) {
                0 => self.0.push(form),
                1 => lower.push(counter.clone() - &form),
                -1 => upper.push(form + &counter + 1),
                _ => return None,
            }
        }
        for room in upper.iter().flat_map(|end| lower.iter().map(|start| end.clone() - start - 1)) {
            if room.as_constant().is_none_or(|constant| constant < 0) && !self.0.contains(&room) {
                self.0.push(room);
            }
        }
        (self.0.len() <= MAX_CONSTRAINTS).then_some((lower, upper))
    }

    /// Loops like `order`, from the outermost, that take `body` through the domain.
    pub fn scan(&mut self, facts: &Facts, order: &[&Loop], body: Vec<Node>) -> Option<Loop> {
        let mut loops = Vec::new();
        for like in order.iter().rev() {
            let (lower, upper) = self.eliminate(like.var)?;
            loops.push(Loop::new(like.var, lower, upper, like.trips, Vec::new()));
        }
        let mut facts = facts.clone();
        for each in loops.iter_mut().rev() {
            drop_redundant_bounds(&facts, each);
            facts = facts.with(each.facts());
        }
        let mut loops = loops.into_iter();
        let innermost = Loop { body, ..loops.next()? };
        Some(loops.fold(innermost, |inner, outer| Loop { body: vec![inner.into()], ..outer }))
    }
}

pub fn drop_redundant_bounds(facts: &Facts, of: &mut Loop) {
    for (bounds, sign) in [(&mut of.lower, 1), (&mut of.upper, -1)] {
        for at in (0..bounds.len()).rev() {
            let is_tighter = |other: usize| facts.imply(&((bounds[other].clone() - &bounds[at]) * sign));
            if (0..bounds.len()).any(|other| other != at && is_tighter(other)) {
                bounds.remove(at);
            }
        }
    }
}

/// The loop `levels` deep in the band of `root`.
pub fn loop_at(root: &mut Loop, levels: usize) -> Option<&mut Loop> {
    (0..levels).try_fold(root, |outer, _| match &mut outer.body[..] {
        [Node::Loop(inner)] => Some(inner),
        _ => None,
    })
}

/// The band of `root` with the loop of `var` moved inwards, until `below` loops are inside it.
pub fn sink(facts: &Facts, root: &Loop, var: Var, below: usize) -> Option<Loop> {
    let band = root.band();
    let mut order: Vec<usize> = (0..band.len()).collect();
    let level = order.remove(band.iter().position(|each| each.var == var)?);
    order.insert(order.len().checked_sub(below)?, level);
    if !root.is_plain() || !(order.is_sorted() || order::can_permute(facts, root, &order)) {
        return None;
    }
    let (last, order) = (band.last()?, Vec::from_iter(order.iter().map(|&level| band[level])));
    let mut permuted = Domain::of(&band).scan(facts, &order, last.body.clone())?;
    loop_at(&mut permuted, band.len() - 1)?.locals = last.locals.clone();
    Some(permuted)
}

/// Cuts the loop at `level` of the band of `root` into tiles of `size`, and gives the loop over the tiles, whose
/// body is the whole band. The tiles are tasks if `wants_tasks` and they are independent.
pub fn tile(
    tables: &mut Tables,
    facts: &Facts,
    root: &Loop,
    level: usize,
    size: i64,
    wants_tasks: bool,
) -> Option<Loop> {
    let band = root.band();
    let is_tasks = wants_tasks && order::is_independent(facts, root, level);
    if !root.is_plain() || !(is_tasks || order::can_tile_outside(facts, root, level)) {
        return None;
    }
    let mut domain = Domain::of(&band[..=level]);
    band[..level].iter().rev().try_for_each(|outer| domain.eliminate(outer.var).map(drop))?;
    let range = domain.scan(facts, &band[level..=level], Vec::new())?;
    let trips = (range.extent().map_or(range.trips, |extent| extent as f64) / size as f64).ceil();
    let mut tiles = Loop { var: tables.add_counter(), step: size, trips, ..range };
    let mut tiled = root.clone();
    let points = loop_at(&mut tiled, level)?;
    if tiles.extent().is_some_and(|extent| extent % size == 0) {
        points.upper.retain(|bound| *bound != tiles.upper[0]);
    }
    points.lower.push(tiles.counter());
    points.upper.push(tiles.counter() + size);
    points.trips = points.trips.min(size as f64);
    drop_redundant_bounds(&facts.with(tiles.facts()), points);
    tiles.schedule = if is_tasks { Schedule::Tasks } else { Schedule::InOrder };
    tiles.body.push(tiled.into());
    Some(tiles)
}
