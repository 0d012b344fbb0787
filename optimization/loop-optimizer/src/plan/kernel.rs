//! A summary of the busiest innermost loop of a nest, from which the cost of each of its shapes follows.

use terrace_api::prelude::*;
use terrace_integer_sets::Linear;

use super::machine::{FORWARDING_CYCLES, Timing};
use crate::tables::{Tables, Var};
use crate::tree::{self, Access, Loop, Node, Statement, Step};

/// Some of the loops around a kernel, as bits by depth.
#[derive(Clone, Copy, Default)]
pub struct Levels(u64);

impl Levels {
    fn of(levels: impl IntoIterator<Item = usize>) -> Self {
        Self(levels.into_iter().fold(0, |bits, level| bits | 1_u64.checked_shl(level as u32).unwrap_or(0)))
    }

    pub fn has(self, level: usize) -> bool {
        self.0 & Self::of([level]).0 != 0
    }
}

/// A loop around a kernel.
#[derive(Clone, Copy)]
pub struct Level {
    pub var: Var,
    pub trips: f64,
    /// The most iterations that can go together.
    pub room: i64,
}

impl Level {
    pub fn of(around: &Loop) -> Self {
        let room = if around.is_plain() { around.greatest_extent().unwrap_or(i64::MAX) } else { 1 };
        Self { var: around.var, trips: around.trips, room }
    }
}

/// The accesses of a kernel that differ only by constants.
pub struct Family<'a> {
    pub reads: Vec<&'a Access>,
    pub writes: Vec<&'a Access>,
    pub first: &'a Access,
    /// The loops in which it moves, or has a buffer for each iteration.
    pub levels: Levels,
    /// The loop that has a buffer for each iteration.
    pub owner: Option<usize>,
    pub element_bytes: f64,
    pub has_dense_rows: bool,
    /// How many rows its members are in.
    pub rows: f64,
    /// For each loop, how many of the reads does the next iteration not share.
    pub fresh_reads: Vec<f64>,
}

/// One distinct operation of a kernel.
pub struct Computation {
    pub levels: Levels,
    pub timing: Timing,
    pub takes_vectors: bool,
}

/// The cycles from one iteration of the innermost loop to the next, through the statements of one target.
pub struct Recurrence {
    pub levels: Levels,
    pub cycles: f64,
}

pub struct Kernel<'a> {
    /// From the outermost. Those before `root` are around the nest, and stay as they are.
    pub levels: Vec<Level>,
    pub root: usize,
    pub families: Vec<Family<'a>>,
    pub computations: Vec<Computation>,
    pub recurrences: Vec<Recurrence>,
    /// The bits of its widest value.
    pub widest: u32,
}

/// `root` and, again and again, the busiest loop in the body of the last.
pub fn spine(root: &Loop) -> Vec<&Loop> {
    fn busiest<'a>(outer: &&'a Loop) -> Option<&'a Loop> {
        outer.body.iter().filter_map(Node::as_loop).max_by(|one, other| one.work().total_cmp(&other.work()))
    }
    std::iter::successors(Some(root), busiest).collect()
}

impl<'a> Kernel<'a> {
    pub fn new(tables: &Tables, outer: &[Level], root: &'a Loop) -> Self {
        let spine = spine(root);
        let levels = outer.iter().copied().chain(spine.iter().map(|each| Level::of(each))).collect();
        let (families, computations, recurrences) = Default::default();
        let mut kernel = Self { levels, root: outer.len(), families, computations, recurrences, widest: 8 };
        let statements: Vec<_> = tree::statements(&spine[spine.len() - 1].body).collect();
        for (access, is_write) in statements.iter().flat_map(|statement| statement.accesses()) {
            kernel.add_access(tables, &spine, access, is_write);
        }
        kernel.measure_families();
        kernel.add_computations(tables, &statements);
        kernel.add_recurrences(tables, &statements);
        kernel
    }

    pub fn innermost(&self) -> usize {
        self.levels.len() - 1
    }

    fn levels_of(&self, forms: &[Linear]) -> Levels {
        Levels::of((0..self.levels.len()).filter(|&level| tree::uses(forms, self.levels[level].var)))
    }

    fn family_of(&self, access: &Access) -> Option<&Family<'a>> {
        self.families.iter().find(|family| family.first.is_akin_to(access))
    }

    fn add_access(&mut self, tables: &Tables, spine: &[&Loop], access: &'a Access, is_write: bool) {
        let known = self.families.iter().position(|family| family.first.is_akin_to(access));
        let at = known.unwrap_or_else(|| {
            let buffer = tables.buffer(access.buffer);
            let owner =
                spine.iter().position(|each| each.locals.contains(&access.buffer)).map(|at| self.root + at);
            let private = Levels::of(owner.into_iter().flat_map(|owner| 0..=owner));
            self.widest = self.widest.max(buffer.element_bytes() as u32 * 8);
            self.families.push(Family {
                reads: Vec::new(),
                writes: Vec::new(),
                first: access,
                levels: Levels(self.levels_of(&access.subscripts).0 | private.0),
                owner,
                element_bytes: buffer.element_bytes() as f64,
                has_dense_rows: buffer.has_dense_rows(),
                rows: 0.0,
                fresh_reads: Vec::new(),
            });
            self.families.len() - 1
        });
        let members = if is_write { &mut self.families[at].writes } else { &mut self.families[at].reads };
        if !members.contains(&access) {
            members.push(access);
        }
    }

    fn measure_families(&mut self) {
        for family in &mut self.families {
            let members = family.reads.iter().chain(&family.writes);
            let rows: FxHashSet<_> =
                members.map(|access| access.subscripts.split_last().map(|it| it.1)).collect();
            family.rows = rows.len() as f64;
            let fresh = |(at, level): (usize, &Level)| {
                let next = Linear::variable(level.var) + 1;
                let is_private = family.owner.is_some_and(|owner| at <= owner);
                let is_fresh =
                    |read: &&&Access| is_private || !family.reads.contains(&&read.with(level.var, &next));
                family.reads.iter().filter(is_fresh).count() as f64
            };
            family.fresh_reads = self.levels.iter().enumerate().map(fresh).collect();
        }
    }

    fn add_computations(&mut self, tables: &Tables, statements: &[&Statement]) {
        // Equal steps of different statements are computed once. Their operands are numbers in `values`.
        let (mut numbers, mut values) = (FxHashMap::<Step, usize>::default(), Vec::<Levels>::new());
        for statement in statements {
            let mut positions: Vec<usize> = Vec::new();
            for step in &statement.steps {
                let mut step = step.clone();
                if let Step::Apply(_, operands) = &mut step {
                    operands.iter_mut().for_each(|operand| *operand = positions[*operand]);
                }
                positions.push(*numbers.entry(step).or_insert_with_key(|step| {
                    values.push(self.add_step(tables, step, &values));
                    values.len() - 1
                }));
            }
        }
    }

    fn add_step(&mut self, tables: &Tables, step: &Step, values: &[Levels]) -> Levels {
        match step {
            Step::Input(_) => Levels::default(),
            Step::Index(form) => self.levels_of(std::slice::from_ref(form)),
            Step::Load(access) => self.family_of(access).map_or_else(Levels::default, |family| {
                // What the kernel writes changes with each iteration, even if it stays in one place.
                Levels(family.levels.0 | Levels::of(family.writes.first().map(|_| self.innermost())).0)
            }),
            Step::Apply(operation, operands) => {
                let levels = Levels(operands.iter().fold(0, |bits, &operand| bits | values[operand].0));
                let operation = tables.operation(*operation);
                if levels.has(self.innermost()) {
                    self.widest = self.widest.max(operation.ty().storage_width().unwrap_or(0));
                    let (timing, takes_vectors) = (Timing::of(operation), operation.takes_vectors);
                    self.computations.push(Computation { levels, timing, takes_vectors });
                }
                levels
            }
        }
    }

    fn add_recurrences(&mut self, tables: &Tables, statements: &[&Statement]) {
        let (innermost, var) = (self.innermost(), self.levels[self.innermost()].var);
        let earlier = |read: &Access, distance: i64| read.with(var, &(Linear::variable(var) + distance));
        // The cycles that a read waits for a store of an earlier iteration, if it does.
        let wait = |read: &Access| {
            let family = self.family_of(read).filter(|family| family.owner != Some(innermost))?;
            let distance = (1..=4).find(|&distance| family.writes.contains(&&earlier(read, distance)))?;
            Some(if distance == 1 { 0.0 } else { FORWARDING_CYCLES })
        };
        let mut targets: Vec<(&Access, Recurrence)> = Vec::new();
        for statement in statements {
            let mut ready: Vec<Option<f64>> = Vec::new();
            for step in &statement.steps {
                ready.push(match step {
                    Step::Load(read) => wait(read),
                    Step::Apply(operation, operands) => {
                        let start = operands.iter().filter_map(|&operand| ready[operand]).reduce(f64::max);
                        start.map(|start| start + Timing::of(tables.operation(*operation)).latency)
                    }
                    _ => None,
                });
            }
            let (Some(&Some(cycles)), Some(family)) = (ready.last(), self.family_of(&statement.target))
            else {
                continue;
            };
            match targets.iter_mut().find(|known| *known.0 == statement.target) {
                Some((_, recurrence)) => recurrence.cycles += cycles,
                None => targets.push((&statement.target, Recurrence { levels: family.levels, cycles })),
            }
        }
        self.recurrences = targets.into_iter().map(|(_, recurrence)| recurrence).collect();
    }
}
