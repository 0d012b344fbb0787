//! The loop over one counter, which merges the sparse levels that run along it.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::{Eq, Ule, Ult};
use terrace_sparse_storage::Emit;

use super::flag::Flag;
use super::nest::{Nest, Point};
use super::walker::Walker;
use crate::analysis::lattice::{Lattice, MOST_COPIES, Members};

/// The loops for one counter. They carry the position of each walker, and after those the nest's own values.
pub struct Merge<'m> {
    pub nest: &'m Nest<'m>,
    pub point: &'m Point,
    /// Each with the operand that it walks.
    pub walkers: Vec<(usize, Walker<'m>)>,
}

impl Merge<'_> {
    pub fn emit(
        &self,
        b: &mut Builder<'_>,
        range: [Value; 2],
        starts: &[Value],
        carried: &[Value],
    ) -> Values {
        let state: Values = starts.iter().chain(carried).copied().collect();
        let state = if self.may_write(b, 0) {
            b.for_range(range[0], range[1], &state, |b, counter, state| {
                let counters = self.peek(b, state);
                self.tested_step(b, counter, &counters, state)
            })
        } else {
            let budget = MOST_COPIES / self.point.copies;
            match Lattice::new(starts.len(), budget, |members| self.may_write(b, members)) {
                Some(lattice) => {
                    let points = lattice.points.iter();
                    points.fold(state, |state, &members| self.lattice_loop(b, &lattice, members, &state))
                }
                None => self.tested_loop(b, &state),
            }
        };
        state[starts.len()..].into()
    }

    fn may_write(&self, ir: &Ir, members: Members) -> bool {
        let slot = |index| self.walkers.iter().position(|&(operand, _)| operand == index);
        let is_member = |slot: usize| members.checked_shr(slot as u32).is_some_and(|bits| bits & 1 == 1);
        self.nest.may_write(ir, self.point, |index| slot(index).is_none_or(is_member))
    }

    fn walker(&self, slot: usize) -> &Walker<'_> {
        &self.walkers[slot].1
    }

    fn remains(&self, b: &mut Builder<'_>, slot: usize, state: &[Value]) -> Flag {
        Flag::When(b.compare(Ult, state[slot], self.walker(slot).end))
    }

    fn peek(&self, b: &mut Builder<'_>, state: &[Value]) -> Values {
        (0..self.walkers.len()).map(|slot| self.walker(slot).peek(b, state[slot])).collect()
    }

    /// One loop for all combinations, whose body asks at run time which operands are stored.
    fn tested_loop(&self, b: &mut Builder<'_>, state: &[Value]) -> Values {
        let any_remains = |b: &mut Builder<'_>, state: &[Value]| {
            let any =
                (0..self.walkers.len()).fold(Flag::No, |any, slot| self.remains(b, slot, state).or(b, any));
            any.value(b)
        };
        b.repeat_while(state, any_remains, |b, state| {
            let counters = self.peek(b, state);
            let counter = least(b, counters.iter().copied());
            self.tested_step(b, counter, &counters, state)
        })
    }

    fn tested_step(
        &self,
        b: &mut Builder<'_>,
        counter: Value,
        counters: &[Value],
        state: &[Value],
    ) -> Values {
        let met: Vec<Flag> = counters.iter().map(|&own| Flag::When(b.compare(Eq, own, counter))).collect();
        self.step(b, counter, &met, Some(1), state)
    }

    /// Moves the walkers that `counter` meets, and with a number of `copies` runs the loops inside.
    fn step(
        &self,
        b: &mut Builder<'_>,
        counter: Value,
        met: &[Flag],
        copies: Option<usize>,
        state: &[Value],
    ) -> Values {
        let (mut next, mut point) =
            (Values::from_slice(state), self.nest.bind(self.point, counter, copies.unwrap_or(1)));
        for (slot, (operand, walker)) in self.walkers.iter().enumerate() {
            match met[slot] {
                Flag::No => point.cursors[*operand].stored = Flag::No,
                is_met => {
                    (point.cursors[*operand], next[slot]) = walker.step(b, state[slot], counter, is_met)
                }
            }
        }
        if copies.is_some() {
            let carried = self.nest.enter(b, point, &state[met.len()..]);
            next[met.len()..].copy_from_slice(&carried);
        }
        next
    }

    /// The loop that runs while all of `members` have entries left. The other walkers have none by then.
    fn lattice_loop(
        &self,
        b: &mut Builder<'_>,
        lattice: &Lattice,
        members: Members,
        state: &[Value],
    ) -> Values {
        let count = self.walkers.len();
        let slots: Vec<usize> = (0..count).filter(|slot| members >> slot & 1 == 1).collect();
        let choose = |b: &mut Builder<'_>, state: &[Value]| {
            let open: Vec<_> =
                slots.iter().map(|&slot| (slot, self.walker(slot).counter(b, state[slot]))).collect();
            self.cases(b, lattice, &open, (0, None), state)
        };
        if let [slot] = slots[..]
            && self.walker(slot).is_plain()
        {
            let visit = |b: &mut Builder<'_>, at: Value, carried: &[Value]| {
                let mut state: Values = state[..count].iter().chain(carried).copied().collect();
                state[slot] = at;
                choose(b, &state)[count..].into()
            };
            let (mut range, mut carried) = ([state[slot], self.walker(slot).end], state[count..].into());
            if self.nest.takes_groups && self.point.depth + 1 == self.nest.plan.order.len() {
                carried = self.nest.take_groups(b, self.point, &mut range, carried, visit);
            }
            let carried = b.for_range(range[0], range[1], &carried, visit);
            return state[..count].iter().copied().chain(carried).collect();
        }
        let all_remain = |b: &mut Builder<'_>, state: &[Value]| {
            slots.iter().fold(Flag::Yes, |all, &slot| self.remains(b, slot, state).and(b, all)).value(b)
        };
        b.repeat_while(state, all_remain, choose)
    }

    /// Branches on which of the `open` walkers are at the least counter, which those in `met` are known to be at.
    fn cases(
        &self,
        b: &mut Builder<'_>,
        lattice: &Lattice,
        open: &[(usize, Value)],
        (met, counter): (Members, Option<Value>),
        state: &[Value],
    ) -> Values {
        let counters = |open: &[(usize, Value)]| open.iter().map(|&(_, own)| own).collect::<Values>();
        let can_write = lattice.points.contains(&open.iter().fold(met, |all, (slot, _)| all | 1 << slot));
        let Some((&(slot, own), rest)) = open.split_first().filter(|_| can_write) else {
            let counter = counter.unwrap_or_else(|| least(b, counters(open)));
            let mut flags: Vec<Flag> =
                (0..self.walkers.len()).map(|slot| (met >> slot & 1 == 1).into()).collect();
            for &(slot, own) in open {
                let is_met = b.compare(Eq, own, counter);
                flags[slot] = Flag::of(b, is_met);
            }
            return self.step(b, counter, &flags, can_write.then(|| lattice.copies()), state);
        };
        let with_it = |b: &mut Builder<'_>| {
            self.cases(b, lattice, rest, (met | 1 << slot, counter.or(Some(own))), state)
        };
        let is_met = match counter {
            Some(counter) => b.compare(Eq, own, counter),
            None if rest.is_empty() => return with_it(b),
            None => {
                let others = least(b, counters(rest));
                b.compare(Ule, own, others)
            }
        };
        let types = types_of(b, state);
        b.if_else(is_met, &types, with_it, |b| self.cases(b, lattice, rest, (met, counter), state))
    }
}

fn least(b: &mut Builder<'_>, counters: impl IntoIterator<Item = Value>) -> Value {
    counters.into_iter().reduce(|least, next| b.min(least, next)).expect("a merge has a walker")
}
