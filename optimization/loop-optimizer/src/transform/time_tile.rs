//! Tiles a stencil across its time steps.
//!
//! The body of the time loop is a list of *sweeps* over the same rows. A tile takes some rows through many
//! sweeps, and gives up a few at each end with every sweep, because their neighbours are not ready. A second
//! round of tiles, which grow, fills the gaps. The tiles of one round are independent.

use terrace_dependence::{Conflict, Instances};
use terrace_integer_sets::Linear;

use super::band::drop_redundant_bounds;
use crate::order::{self, Facts};
use crate::tables::Tables;
use crate::tree::{self, Loop, Node, Schedule};

/// The most rows by which a dependence may reach sideways in one sweep.
const MAX_SLOPE: i64 = 3;

/// The most sweeps in one time step.
const MAX_SWEEPS: usize = 12;

pub struct Stencil {
    /// The time loop, whose body has only loops over rows.
    pub time: Loop,
    /// How many rows are given up at each end after each sweep.
    slopes: Vec<i64>,
    /// The first row of any sweep, and the one after the last.
    range: [Linear; 2],
}

impl Stencil {
    pub fn of(tables: &mut Tables, facts: &Facts, root: &Loop) -> Option<Self> {
        let depth = tree::depth(&root.body);
        let sweeps =
            root.body.iter().map(|node| as_sweep(tables, node, depth)).collect::<Option<Vec<_>>>()?;
        let is_fixed = |sweep: &Loop| sweep.is_plain() && !sweep.bounds_use(root.var);
        if !(2..=MAX_SWEEPS).contains(&sweeps.len())
            || !sweeps.iter().all(is_fixed)
            || !root.is_plain()
            || !root.locals.is_empty()
        {
            return None;
        }
        let outermost = |side: fn(&Loop) -> &[Linear], sign: i64| {
            let bounds = || sweeps.iter().flat_map(side);
            let is_outermost =
                |bound: &&Linear| bounds().all(|other| facts.imply(&(((*bound).clone() - other) * sign)));
            bounds().find(is_outermost).cloned()
        };
        let range = [outermost(|sweep| &sweep.lower, -1)?, outermost(|sweep| &sweep.upper, 1)?];
        let time = root.around(sweeps.into_iter().map(Node::Loop).collect());
        let mut even = (1..=MAX_SLOPE).map(|slope| vec![slope; time.body.len()]);
        let mut slopes = even.find(|slopes| stays_within(facts, &time, slopes))?;
        for sweep in 0..slopes.len() {
            let slope = std::mem::take(&mut slopes[sweep]);
            if slopes.iter().all(|&slope| slope == 0) || !stays_within(facts, &time, &slopes) {
                slopes[sweep] = slope;
            }
        }
        Some(Self { time, slopes, range })
    }

    /// How many time steps a tile of `rows` lasts before it has none left.
    pub fn steps_within(&self, rows: i64) -> i64 {
        rows / (2 * self.slopes.iter().sum::<i64>())
    }

    /// The loop over groups of time steps, for tiles of so many `rows`.
    pub fn tile(&self, tables: &mut Tables, facts: &Facts, rows: i64, schedule: &Schedule) -> Loop {
        let (time, steps) = (&self.time, self.steps_within(rows));
        let mut epochs = Loop { var: tables.add_counter(), step: steps, ..time.around(Vec::new()) };
        epochs.trips /= steps as f64;
        let sweeps = || time.body.iter().filter_map(Node::as_loop);
        let count = sweeps().map(|sweep| sweep.trips).fold(0.0, f64::max) / rows as f64;
        for is_growing in [false, true] {
            let end = self.range[1].clone() + if is_growing { rows - 1 } else { 0 };
            let tiles =
                Loop::new(tables.add_counter(), vec![self.range[0].clone()], vec![end], count, Vec::new());
            let mut epoch =
                Loop { lower: vec![epochs.counter()], trips: steps as f64, ..time.around(Vec::new()) };
            epoch.upper.push(epochs.counter() + steps);
            let inside = facts.with(tiles.facts().chain(epoch.facts()));
            for (position, sweep) in sweeps().enumerate() {
                let lost = rows_lost(&self.slopes, time.counter() - &epochs.counter(), position);
                let (lower, upper) = match is_growing {
                    false => (tiles.counter() + &lost, tiles.counter() + rows - &lost),
                    true => (tiles.counter() - &lost, tiles.counter() + &lost),
                };
                let mut sweep = Loop { trips: sweep.trips / count / 2.0, ..sweep.clone() };
                sweep.lower.push(lower);
                sweep.upper.push(upper);
                drop_redundant_bounds(&inside, &mut sweep);
                epoch.body.push(sweep.into());
            }
            epochs.body.push(
                Loop { step: rows, schedule: schedule.clone(), body: vec![epoch.into()], ..tiles }.into(),
            );
        }
        epochs
    }
}

/// `node` as a loop over rows. One that is less than `depth` deep, such as a boundary, is at the row that it writes.
fn as_sweep(tables: &mut Tables, node: &Node, depth: usize) -> Option<Loop> {
    let nodes = std::slice::from_ref(node);
    if tree::depth(nodes) == depth {
        return node.as_loop().cloned();
    }
    let row = tree::statements(nodes).next()?.target.subscripts.first()?.clone();
    let is_fixed = !row.variables().any(|var| tables.is_counter(var));
    is_fixed.then(|| Loop::new(tables.add_counter(), vec![row.clone()], vec![row + 1], 1.0, nodes.to_vec()))
}

/// The rows that are given up at each end in so many time `steps` and `sweeps`.
fn rows_lost(slopes: &[i64], steps: Linear, sweeps: usize) -> Linear {
    steps * slopes.iter().sum() + slopes[..sweeps].iter().sum::<i64>()
}

/// Whether no dependence reaches further sideways than the rows that are given up while it lasts.
fn stays_within(facts: &Facts, time: &Loop, slopes: &[i64]) -> bool {
    !order::any_conflict(facts, time, |conflict| {
        let (source, target) = (conflict.source, conflict.target);
        let sweeps = conflict.distances()[0].clone() * time.body.len() as i64
            + (target.part as i64 - source.part as i64);
        let sideways = conflict.at_target(&target.loops[1].counter()) - &source.loops[1].counter();
        let lost = rows_lost(slopes, conflict.distances()[0].clone(), target.part)
            - &rows_lost(slopes, 0.into(), source.part);
        let exceeds = |sign| sideways.clone() * sign - &lost - 1;
        let later = Instances::all().with_non_negative(sweeps);
        [1, -1]
            .into_iter()
            .any(|sign| conflict.among(later.clone().with_non_negative(exceeds(sign))).is_some())
    })
}
