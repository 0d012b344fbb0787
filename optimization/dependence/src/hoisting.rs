//! Which ops may run once before a loop rather than in each iteration.

use std::ops::Range;

use terrace_affine::ForOp;
use terrace_api::prelude::*;

use crate::access::accesses_of;
use crate::nest::{Group, WORK_LIMIT, groups_of};
use crate::{Aliasing, Legality, MemoryAccess, Obstacle, Place, Verdict};

/// Answers for the loops in one op. It stays right while the ops that it allows are moved out of them.
pub struct Hoisting<'a> {
    aliasing: &'a Aliasing,
    root: Op,
    /// Collected when the first op that is not pure comes up.
    accesses: Option<Accesses>,
    bodies: FxHashMap<Op, Verdict<Body>>,
}

/// All accesses in the order of the text, each of a whole buffer.
#[derive(Default)]
struct Accesses {
    all: Vec<MemoryAccess>,
    /// Those of each op that has any, and of the ops in it.
    ranges: FxHashMap<Op, Range<usize>>,
}

struct Body {
    groups: Vec<Group>,
    /// The first op that may do anything, such as end the program.
    barrier: Option<Op>,
    work: usize,
}

impl<'a> Hoisting<'a> {
    /// For the loops in `root`, which is in the function that `aliasing` describes.
    pub fn new(aliasing: &'a Aliasing, root: Op) -> Self {
        Self { aliasing, root, accesses: None, bodies: FxHashMap::default() }
    }

    /// How many of `loops`, innermost first, `candidate` may leave, and what keeps it in the next.
    ///
    /// Its operands must be the same in each of their iterations.
    pub fn reach(
        &mut self,
        ir: &Ir,
        candidate: Op,
        loops: impl ExactSizeIterator<Item = ForOp>,
    ) -> (usize, Verdict) {
        let count = loops.len();
        if is_harmless(ir, candidate) {
            return (count, Ok(()));
        }
        let accesses = self.accesses.get_or_insert_with(|| Accesses::of(ir, self.root));
        // Some of the ops that it held may have left it.
        let own: SmallVec<[usize; 2]> =
            candidate.pre_order_in_body(ir).flat_map(|op| accesses.own_numbers(op)).collect();
        for (passed, op) in loops.enumerate() {
            let body = self.bodies.entry(*op).or_insert_with(|| Body::of(ir, self.aliasing, accesses, op));
            let verdict = body.as_mut().map_err(|obstacle| obstacle.clone()).and_then(|body| {
                own.iter().try_for_each(|&own| body.check_alone(ir, self.aliasing, &accesses.all, own))?;
                body.check_reached(ir, op.block(ir), candidate)
            });
            if verdict.is_err() {
                return (passed, verdict);
            }
        }
        (count, Ok(()))
    }
}

impl Accesses {
    fn of(ir: &Ir, root: Op) -> Self {
        let mut accesses = Self::default();
        accesses.add(ir, root);
        accesses
    }

    fn add(&mut self, ir: &Ir, owner: Op) {
        let whole = |buffer| Place { buffer: viewed_buffer(ir, buffer), subscripts: Vec::new() };
        for op in owner.children(ir) {
            let start = self.all.len();
            self.all.extend(accesses_of(ir, op, whole));
            if op.region_count(ir) > 0 && op.inner_arena(ir).is_none() {
                self.add(ir, op);
            }
            if start < self.all.len() {
                self.ranges.insert(op, start..self.all.len());
            }
        }
    }

    fn numbers(&self, op: Op) -> Range<usize> {
        self.ranges.get(&op).cloned().unwrap_or_default()
    }

    fn own_numbers(&self, op: Op) -> impl Iterator<Item = usize> {
        self.numbers(op).take_while(move |&number| self.all[number].op == op)
    }
}

impl Body {
    fn of(ir: &Ir, aliasing: &Aliasing, accesses: &Accesses, op: ForOp) -> Verdict<Self> {
        if !Legality::new(ir, aliasing).always_runs(op) {
            return Err(Obstacle::Shape("the loop may have no iterations"));
        }
        let inside = accesses.numbers(*op).map(|number| (number, &accesses.all[number]));
        let barrier = inside.clone().find_map(|(_, access)| access.place.is_none().then_some(access.op));
        Ok(Self { groups: groups_of(inside), barrier, work: 0 })
    }

    /// Fails if another access of the loop may conflict with the one of the number `own`.
    fn check_alone(&mut self, ir: &Ir, aliasing: &Aliasing, all: &[MemoryAccess], own: usize) -> Verdict {
        self.work += self.groups.len();
        if self.work > WORK_LIMIT {
            return Err(Obstacle::TooLarge);
        }
        let conflict = self.groups.iter().find_map(|group| {
            let others = if all[own].is_write { &group.all } else { &group.writes };
            let other = others.iter().find(|&&other| other != own)?;
            aliasing.may_reach_same_memory(ir, all[own].buffer(), group.buffer).then_some(*other)
        });
        conflict.map_or(Ok(()), |other| Err(Obstacle::conflict(&all[other], &all[own])))
    }

    /// Fails if the program may end in `body` before it gets to the op that is or holds `candidate`.
    fn check_reached(&self, ir: &Ir, body: Block, candidate: Op) -> Verdict {
        let holders = self
            .barrier
            .and_then(|barrier| body.ancestor_of(ir, barrier).zip(body.ancestor_of(ir, candidate)));
        match holders {
            Some((barrier, candidate)) if barrier != candidate && barrier.is_before(ir, candidate) => {
                Err(Obstacle::Shape("it may fail, and an op before it may end the program first"))
            }
            _ => Ok(()),
        }
    }
}

/// Whether `op` touches no memory and always ends well.
fn is_harmless(ir: &Ir, op: Op) -> bool {
    if !op.is::<terrace_scf::ExecuteRegionOp>(ir) {
        return is_pure(ir, op) && !may_divide_by_zero(ir, op);
    }
    let mut passed = FxHashSet::default();
    let goes_forward = |block: Block| {
        passed.insert(block);
        block.successors(ir).into_iter().all(|next| !passed.contains(&next))
    };
    op.region(ir, 0).blocks(ir).all(goes_forward) && op.children(ir).all(|inner| is_harmless(ir, inner))
}

/// The affine ops count as pure, but a division by a symbol traps once it is lowered.
fn may_divide_by_zero(ir: &Ir, op: Op) -> bool {
    let divides = |map: AffineMap| map.has_division() && !map.results().iter().all(|it| it.is_pure_affine());
    let mut attrs = op.pre_order(ir).flat_map(|inner| inner.inherent_slots(ir)).flatten();
    attrs.any(|attr| {
        attr.as_affine_map().or_else(|| Some(attr.as_integer_set()?.as_map())).is_some_and(divides)
    })
}
