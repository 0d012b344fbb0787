//! The accesses of some loops, with the loops and conditions around each.

use std::cell::{Cell, OnceCell};

use terrace_affine::IfOp;
use terrace_api::prelude::*;
use terrace_integer_sets::Linear;

use crate::aliasing::Origin;
use crate::pair::Pair;
use crate::space::{Fact, counters_of};
use crate::{Aliasing, Conflict, Dependence, Instances, MemoryAccess, Obstacle, Space, Verdict};

/// The most loops and conditions that may be around an access.
const MAX_DEPTH: usize = 64;

/// The work that one nest is worth, counted in pairs of accesses that are compared.
pub(crate) const WORK_LIMIT: usize = 1 << 20;

/// A loop, or one dimension of a loop that has several.
pub(crate) struct Level {
    pub op: Op,
    /// Grows from one iteration to the next.
    pub counter: Linear,
}

/// An access at its place in the nest.
pub(crate) struct Statement {
    pub access: MemoryAccess,
    /// Its position among all, in the order of the text.
    pub number: usize,
    /// Which of the roots holds it.
    pub root: usize,
    /// The levels around it, outermost first.
    pub levels: SmallVec<[usize; 6]>,
    /// How many of those give it a fresh allocation in each iteration.
    pub private_levels: usize,
    /// Whether its subscripts mean the same in all iterations that share an allocation.
    pub has_fixed_buffer: bool,
    conditions: Vec<Fact>,
    domain: OnceCell<Vec<Fact>>,
}

/// Some ops of one block, usually one loop, during one run of that block.
///
/// Loops of every dialect count. One that has no counter, such as `scf.while`, gets an unbounded one.
pub struct Nest<'a> {
    pub(crate) space: Space<'a>,
    aliasing: &'a Aliasing,
    pub(crate) levels: Vec<Level>,
    pub(crate) statements: Vec<Statement>,
    work: Cell<usize>,
}

/// What is around the op that is being visited.
#[derive(Default)]
struct Surroundings {
    root: usize,
    depth: usize,
    levels: SmallVec<[usize; 6]>,
    conditions: Vec<Fact>,
}

impl<'a> Nest<'a> {
    /// Collects the accesses of `roots`, which are ops of one block, in the order in which they run.
    pub fn new(ir: &'a Ir, aliasing: &'a Aliasing, roots: &[Op]) -> Verdict<Self> {
        let (levels, statements, work) = Default::default();
        let mut nest = Self { space: Space::around(ir, roots), aliasing, levels, statements, work };
        for (root, &op) in roots.iter().enumerate() {
            nest.visit(op, &mut Surroundings { root, ..Surroundings::default() })?;
        }
        Ok(nest)
    }

    fn visit(&mut self, op: Op, around: &mut Surroundings) -> Verdict {
        let ir = self.space.ir;
        for access in self.space.accesses(self.aliasing, op) {
            self.add_statement(access, around);
        }
        if op.region_count(ir) == 0 || op.inner_arena(ir).is_some() {
            return Ok(());
        }
        let (levels, conditions) = (around.levels.len(), around.conditions.len());
        let mut counters: Vec<_> =
            counters_of(ir, op).into_iter().map(|value| self.space.form(value)).collect();
        if counters.is_empty() && may_repeat(ir, op) {
            counters.push(self.space.add_unknown(true));
        }
        for counter in counters {
            around.levels.push(self.levels.len());
            self.levels.push(Level { op, counter });
        }
        around.depth += 1;
        if around.depth.max(around.levels.len()) > MAX_DEPTH {
            return Err(Obstacle::TooLarge);
        }
        for (position, region) in op.regions(ir).enumerate() {
            if let Some(branch) = op.cast::<IfOp>(ir) {
                around.conditions.extend(self.space.branch_facts(branch, position == 0));
            }
            region.ops(ir).try_for_each(|inner| self.visit(inner, around))?;
            around.conditions.truncate(conditions);
        }
        around.depth -= 1;
        around.levels.truncate(levels);
        Ok(())
    }

    fn add_statement(&mut self, access: MemoryAccess, around: &Surroundings) {
        let ir = self.space.ir;
        let levels_around = |value: Value| {
            around
                .levels
                .iter()
                .take_while(|&&level| value.is_defined_inside(ir, self.levels[level].op))
                .count()
        };
        let buffer = access.buffer();
        let private_levels = match buffer.map(|buffer| self.aliasing.origin(ir, buffer)) {
            Some(Origin::Allocation(root)) => levels_around(root),
            _ => 0,
        };
        let has_fixed_buffer = buffer.is_some_and(|buffer| {
            levels_around(buffer) == private_levels || !self.space.value_varies(buffer)
        });
        self.statements.push(Statement {
            access,
            number: self.statements.len(),
            root: around.root,
            levels: around.levels.clone(),
            private_levels,
            has_fixed_buffer,
            conditions: around.conditions.clone(),
            domain: OnceCell::new(),
        });
    }

    /// The accesses, in the order of the text.
    pub fn accesses(&self) -> impl Iterator<Item = &MemoryAccess> {
        self.statements.iter().map(|statement| &statement.access)
    }

    /// Every dependence, once for each loop that may carry it and once if it may hold within an iteration.
    pub fn dependences(&self) -> Verdict<Vec<Dependence>> {
        let mut all = Vec::new();
        self.check_pairs(|pair| {
            let mut found: Vec<_> =
                (0..pair.common_levels()).filter_map(|level| pair.carried_by(level)).collect();
            if pair.source.number < pair.target.number && pair.source.access.op != pair.target.access.op {
                found.extend(pair.among(Instances::all().with_zeros(&pair.distances)));
            }
            all.extend(found.into_iter().map(|instances| pair.dependence(instances)));
            None
        })?;
        Ok(all)
    }

    /// The pairs of buffers that may overlap only for all that is known, and of which one is written.
    ///
    /// All are defined outside the nest, so that a check before it can compare their addresses.
    pub fn overlapping_buffers(&self) -> Verdict<Vec<(Value, Value)>> {
        let (ir, mut pairs) = (self.space.ir, Vec::new());
        let groups = grouped(&self.statements);
        self.for_each_conflict(&groups, &groups, |first, second| {
            if let Some((one, other)) = first.buffer.zip(second.buffer)
                && first.all[0] < second.all[0]
                && !self.space.is_inside_roots(one)
                && !self.space.is_inside_roots(other)
                && viewed_buffer(ir, one) != viewed_buffer(ir, other)
            {
                pairs.push((one, other));
            }
            Ok(())
        })?;
        Ok(pairs)
    }

    /// Asks `check` about each ordered pair of accesses that may conflict, until it finds instances that do.
    pub(crate) fn check_pairs(&self, check: impl FnMut(&Pair<'_>) -> Option<Instances>) -> Verdict {
        let groups = grouped(&self.statements);
        self.check_groups(&groups, &groups, check)
    }

    /// The same for the pairs whose source is in one of the first `roots` and whose target is not.
    pub(crate) fn check_pairs_across(
        &self,
        roots: usize,
        check: impl FnMut(&Pair<'_>) -> Option<Instances>,
    ) -> Verdict {
        let (sources, targets) =
            self.statements.split_at(self.statements.partition_point(|it| it.root < roots));
        self.check_groups(&grouped(sources), &grouped(targets), check)
    }

    fn check_groups(
        &self,
        sources: &[Group],
        targets: &[Group],
        mut check: impl FnMut(&Pair<'_>) -> Option<Instances>,
    ) -> Verdict {
        self.for_each_conflict(sources, targets, |first, second| {
            for source in first.all.iter().map(|&number| &self.statements[number]) {
                let targets = if source.access.is_write { &second.all } else { &second.writes };
                for target in targets.iter().map(|&number| &self.statements[number]) {
                    self.spend(1)?;
                    if let Some(pair) = Pair::new(self, source, target)
                        && let Some(instances) = check(&pair)
                    {
                        return Err(Obstacle::Dependence(Box::new(pair.dependence(instances))));
                    }
                }
            }
            Ok(())
        })
    }

    /// Visits each source with each target that it may overlap, if one of them is written.
    fn for_each_conflict(
        &self,
        sources: &[Group],
        targets: &[Group],
        mut visit: impl FnMut(&Group, &Group) -> Verdict,
    ) -> Verdict {
        let (all, written): (Vec<_>, Vec<_>) =
            (targets.iter().collect(), targets.iter().filter(|it| !it.writes.is_empty()).collect());
        // Conflicts within a buffer come first, since a refusal that names one says the most.
        for wants_same_buffer in [true, false] {
            for source in sources {
                for &target in if source.writes.is_empty() { &written } else { &all } {
                    self.spend(usize::from(wants_same_buffer))?;
                    let is_same_buffer = source.buffer.is_some() && source.buffer == target.buffer;
                    if is_same_buffer == wants_same_buffer
                        && self.aliasing.may_reach_same_memory(self.space.ir, source.buffer, target.buffer)
                    {
                        visit(source, target)?;
                    }
                }
            }
        }
        Ok(())
    }

    pub(crate) fn spend(&self, work: usize) -> Verdict {
        self.work.set(self.work.get() + work);
        if self.work.get() > WORK_LIMIT { Err(Obstacle::TooLarge) } else { Ok(()) }
    }

    /// What holds whenever `statement` runs.
    pub(crate) fn domain<'s>(&self, statement: &'s Statement) -> &'s [Fact] {
        statement.domain.get_or_init(|| {
            let counters = statement.levels.iter().map(|&level| &self.levels[level].counter);
            let subscripts = statement.access.place.iter().flat_map(|place| &place.subscripts);
            let conditions = statement.conditions.iter().map(|fact| &fact.form);
            let forms = counters.chain(subscripts.map(|subscript| &subscript.start)).chain(conditions);
            self.space.facts_about(forms).into_iter().chain(&statement.conditions).cloned().collect()
        })
    }
}

/// The numbers of the accesses of one buffer, or of those that may touch any.
pub(crate) struct Group {
    pub buffer: Option<Value>,
    pub all: SmallVec<[usize; 2]>,
    pub writes: SmallVec<[usize; 2]>,
}

pub(crate) fn groups_of<'a>(numbered: impl Iterator<Item = (usize, &'a MemoryAccess)>) -> Vec<Group> {
    let (mut groups, mut positions) = (Vec::new(), FxHashMap::default());
    for (number, access) in numbered {
        let position = *positions.entry(access.buffer()).or_insert_with(|| {
            groups.push(Group { buffer: access.buffer(), all: SmallVec::new(), writes: SmallVec::new() });
            groups.len() - 1
        });
        groups[position].all.push(number);
        groups[position].writes.extend(access.is_write.then_some(number));
    }
    groups
}

fn grouped(statements: &[Statement]) -> Vec<Group> {
    groups_of(statements.iter().map(|statement| (statement.number, &statement.access)))
}

/// Whether an op in a region of `op` can run more than once, or out of the order of the text.
fn may_repeat(ir: &Ir, op: Op) -> bool {
    let Some(branch) = op.interface::<dyn RegionBranch>(ir) else { return true };
    op.implements::<dyn LoopLike>(ir)
        || op.regions(ir).enumerate().any(|(position, region)| {
            let goes_on = |to: &RegionPoint| *to != RegionPoint::Parent;
            region.blocks(ir).nth(1).is_some()
                || branch.region_successors(ir, RegionPoint::Region(position)).iter().any(goes_on)
        })
}
