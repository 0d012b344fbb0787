//! Which ops may run once before a loop rather than in each iteration.

use terrace_affine::ForOp;
use terrace_api::prelude::*;

use crate::nest::{Group, groups_of};
use crate::{Legality, Nest, Obstacle, Verdict};

/// Answers for the ops of one loop's body. [`Legality::hoisting`] makes one.
pub struct Hoisting<'a> {
    legality: Legality<'a>,
    op: ForOp,
    /// Collected when the first op that is not pure comes up.
    body: Option<Verdict<Body<'a>>>,
}

struct Body<'a> {
    nest: Nest<'a>,
    groups: Vec<Group>,
    /// The numbers of the accesses in each op of the body.
    accesses: FxHashMap<Op, Vec<usize>>,
    /// The first op of the body that may do anything, such as end the program.
    barrier: Option<Op>,
}

impl<'a> Hoisting<'a> {
    pub(crate) fn new(legality: Legality<'a>, op: ForOp) -> Self {
        Self { legality, op, body: None }
    }

    /// Whether `candidate`, whose operands are the same in each iteration, may run once before the loop.
    pub fn allows(&mut self, candidate: Op) -> Verdict {
        let Self { legality, op, .. } = *self;
        if is_pure(legality.ir, candidate) && !may_divide_by_zero(legality.ir, candidate) {
            return Ok(());
        }
        let body =
            self.body.get_or_insert_with(|| Body::of(legality, op)).as_ref().map_err(Obstacle::clone)?;
        let access = |number: usize| &body.nest.statements[number].access;
        for &own in body.accesses.get(&candidate).into_iter().flatten() {
            let buffer = access(own).place.as_ref().map(|place| place.buffer);
            for group in &body.groups {
                body.nest.spend(1)?;
                let others = if access(own).is_write { &group.all } else { &group.writes };
                if let Some(&other) = others.iter().find(|&&other| other != own)
                    && body.nest.may_overlap(buffer, group.buffer)
                {
                    return Err(Obstacle::conflict(access(other), access(own)));
                }
            }
        }
        if body.barrier.is_some_and(|barrier| barrier.is_before(legality.ir, candidate)) {
            return Err(Obstacle::Shape("it may fail, and an op before it may end the program first"));
        }
        Ok(())
    }
}

/// The affine ops count as pure, but a division by a symbol traps once it is lowered.
fn may_divide_by_zero(ir: &Ir, op: Op) -> bool {
    let divides = |map: AffineMap| map.has_division() && !map.results().iter().all(|it| it.is_pure_affine());
    let mut attrs = op.pre_order(ir).flat_map(|inner| inner.inherent_slots(ir)).flatten();
    attrs.any(|attr| {
        attr.as_affine_map().or_else(|| Some(attr.as_integer_set()?.as_map())).is_some_and(divides)
    })
}

impl<'a> Body<'a> {
    fn of(legality: Legality<'a>, op: ForOp) -> Verdict<Self> {
        if !legality.always_runs(op) {
            return Err(Obstacle::Shape("the loop may have no iterations"));
        }
        let (ir, nest) = (legality.ir, legality.nest(&[*op])?);
        let (mut accesses, mut barrier) = (FxHashMap::<_, Vec<_>>::default(), None);
        for (number, access) in nest.accesses().enumerate() {
            let Some(holder) = op.block(ir).ancestor_of(ir, access.op) else { continue };
            accesses.entry(holder).or_default().push(number);
            barrier = barrier.or(access.place.is_none().then_some(holder));
        }
        Ok(Self { groups: groups_of(&nest.statements), nest, accesses, barrier })
    }
}
