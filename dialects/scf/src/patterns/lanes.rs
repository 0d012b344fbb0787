//! Simplifying the values that an op passes into, between and out of its regions.
//!
//! Those travel in *lanes*. A lane has one operand in each op that sends on it, and one argument or result
//! in each place that receives from it. A carried value of an `scf.for` is one lane: the loop and its
//! `scf.yield` send, and an argument of the body and a result receive.

use std::collections::hash_map::Entry;

use terrace_api::prelude::*;

use super::{remove_results, without};
use crate::{ForOp, WhileOp, YieldOp};

/// Lanes with the same senders and receivers, side by side.
struct Bundle {
    width: usize,
    /// Each op that sends, and its operand for the first lane.
    senders: SmallVec<[(Op, usize); 2]>,
    /// The block that receives, and its argument for the first lane.
    block: Option<(Block, usize)>,
    /// The op whose results receive.
    results: Option<Op>,
}

impl Bundle {
    fn sent(&self, ir: &Ir, lane: usize) -> impl Iterator<Item = Value> {
        self.senders.iter().map(move |&(op, first)| op.operand(ir, first + lane))
    }

    fn receivers(&self, ir: &Ir, lane: usize) -> impl Iterator<Item = Value> + use<> {
        let argument = self.block.map(|(block, first)| block.argument(ir, first + lane));
        argument.into_iter().chain(self.results.map(|op| op.result(ir, lane)))
    }

    /// The lane from which `value` receives.
    fn lane_of(&self, ir: &Ir, value: Value) -> Option<usize> {
        match value.definition(ir) {
            Definition::Argument(owner, index) => {
                index.checked_sub(self.block.filter(|one| one.0 == owner)?.1)
            }
            Definition::Result(owner, index) => (self.results == Some(owner)).then_some(index),
        }
    }
}

/// The last op of each block of `op`.
fn exits(ir: &Ir, op: Op) -> impl Iterator<Item = Op> {
    op.regions(ir).flat_map(|region| region.blocks(ir)).filter_map(|block| block.last_op(ir))
}

/// The yields of `op`. Each pattern first looks at just enough of them to see whether it might apply, since
/// it is tried again after every change in any of the regions.
fn yields(ir: &Ir, op: Op) -> impl Iterator<Item = Op> {
    exits(ir, op).filter(|exit| exit.is::<YieldOp>(ir))
}

/// The bundles of `op`, unless it has no lanes. One that reaches the results comes last.
#[inline]
fn bundles(ir: &Ir, op: Op) -> Option<SmallVec<[Bundle; 2]>> {
    let (width, results) = (op.result_count(ir), Some(op));
    if let Some(this) = op.cast::<WhileOp>(ir) {
        let (before, after) = (Some((this.before_block(ir), 0)), Some((this.after_block(ir), 0)));
        let senders = smallvec![(op, 0), (*this.yield_op(ir), 0)];
        return Some(smallvec![
            Bundle { width: op.operand_count(ir), senders, block: before, results: None },
            Bundle { width, senders: smallvec![(*this.condition_op(ir), 1)], block: after, results },
        ]);
    }
    if width == 0 {
        return None;
    }
    let mut bundle = Bundle { width, senders: SmallVec::new(), block: None, results };
    for exit in exits(ir, op) {
        if exit.is::<YieldOp>(ir) {
            bundle.senders.push((exit, 0));
        } else if exit.successor_count(ir) == 0 && exit.might_have(ir, Traits::ReturnLike) {
            // It may send on the lanes in a way that is not known here.
            return None;
        }
    }
    if let Some(this) = op.cast::<ForOp>(ir) {
        bundle.senders.push((op, op.range_of(ir, ForOp::INITS).start));
        bundle.block = Some((this.block(ir), 1));
    }
    Some(smallvec![bundle])
}

/// What travels in a lane, looking through other lanes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cargo {
    Nothing,
    /// Always this value, which is defined outside the op.
    Only(Value),
    Various,
}

impl Cargo {
    fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, known) | (known, Self::Nothing) => known,
            _ if self == other => self,
            _ => Self::Various,
        }
    }
}

/// The cargo of each lane, bundle after bundle.
fn find_cargo(ir: &Ir, op: Op, bundles: &[Bundle]) -> SmallVec<[Cargo; 4]> {
    let lane_of = |value: Value| {
        let mut first = 0;
        bundles.iter().find_map(|bundle| {
            let lane = bundle.lane_of(ir, value).map(|lane| first + lane);
            first += bundle.width;
            lane
        })
    };
    let (mut cargo, mut feeds) = (SmallVec::<[Cargo; 4]>::new(), SmallVec::<[(usize, usize); 4]>::new());
    for (bundle, lane) in each_lane(bundles) {
        let mut direct = Cargo::Nothing;
        for value in bundle.sent(ir, lane) {
            match lane_of(value) {
                Some(source) => feeds.push((source, cargo.len())),
                None if value.parent_block(ir).parent_op(ir) == Some(op) => direct = Cargo::Various,
                None => direct = direct.join(Cargo::Only(value)),
            }
        }
        cargo.push(direct);
    }
    feeds.sort_unstable();
    let mut pending = feeds.clone();
    while let Some((source, target)) = pending.pop() {
        let joined = cargo[target].join(cargo[source]);
        if std::mem::replace(&mut cargo[target], joined) != joined {
            let onward = &feeds[feeds.partition_point(|feed| feed.0 < target)..];
            pending.extend(onward.iter().copied().take_while(|feed| feed.0 == target));
        }
    }
    cargo
}

fn each_lane(bundles: &[Bundle]) -> impl Iterator<Item = (&Bundle, usize)> {
    bundles.iter().flat_map(|bundle| (0..bundle.width).map(move |lane| (bundle, lane)))
}

/// Gives the uses of `old` to `new`, and returns whether it had any.
fn redirect(b: &mut Builder<'_>, old: Value, new: Value) -> bool {
    let is_used = !old.is_unused(b);
    b.replace_uses(old, new);
    is_used
}

/// Uses a value directly in place of a lane that never carries another.
pub fn forward_only_values(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let is_uniform = |lane: usize| {
        let mut sent = yields(b, op).map(|exit| exit.operand(b, lane));
        sent.next().is_some_and(|first| sent.all(|value| value == first))
    };
    (op.is::<ForOp>(b) || op.is::<WhileOp>(b) || (0..op.result_count(b)).any(is_uniform)).then_some(())?;
    let (bundles, mut changed) = (bundles(b, op)?, false);
    for ((bundle, lane), cargo) in each_lane(&bundles).zip(find_cargo(b, op, &bundles)) {
        if let Cargo::Only(value) = cargo {
            bundle.receivers(b, lane).for_each(|receiver| changed |= redirect(b, receiver, value));
        }
    }
    changed.then_some(())
}

/// Uses the first of several lanes on which every sender sends the same.
pub fn merge_duplicates(op: Op, b: &mut Builder<'_>) -> Option<()> {
    let has_repeats = |exit: Op| {
        let mut values = exit.operands(b);
        values.sort_unstable_by_key(|value| value.number());
        values.windows(2).any(|pair| pair[0] == pair[1])
    };
    (op.is::<WhileOp>(b) || (op.result_count(b) > 1 && has_repeats(yields(b, op).next()?))).then_some(())?;
    let mut changed = false;
    for bundle in bundles(b, op)?.iter().filter(|bundle| bundle.width > 1 && !bundle.senders.is_empty()) {
        let mut first_lanes = FxHashMap::default();
        for lane in 0..bundle.width {
            match first_lanes.entry(bundle.sent(b, lane).collect::<Values>()) {
                Entry::Vacant(entry) => _ = entry.insert(lane),
                Entry::Occupied(first) => {
                    let pairs = bundle.receivers(b, lane).zip(bundle.receivers(b, *first.get()));
                    pairs.for_each(|(old, new)| changed |= redirect(b, old, new));
                }
            }
        }
    }
    changed.then_some(())
}

/// Removes the lanes whose receivers are all unused.
pub fn remove_unused(op: Op, b: &mut Builder<'_>) -> Option<()> {
    (op.is::<WhileOp>(b) || op.iter_results(b).any(|result| result.is_unused(b))).then_some(())?;
    let bundles = bundles(b, op)?;
    let is_unused =
        |(bundle, lane): (&Bundle, usize)| bundle.receivers(b, lane).all(|value| value.is_unused(b));
    each_lane(&bundles).find(|&lane| is_unused(lane))?;
    let unused: Vec<bool> = each_lane(&bundles).map(is_unused).collect();
    let mut first_lane = 0;
    for bundle in &bundles {
        let unused = &unused[first_lane..][..bundle.width];
        first_lane += bundle.width;
        if !unused.contains(&true) {
            continue;
        }
        for &(sender, first) in &bundle.senders {
            let mut operands = sender.operands(b);
            let kept = without(&operands[first..], unused);
            operands.truncate(first);
            operands.extend(kept);
            b.set_operands(sender, &operands);
        }
        if let Some((block, first)) = bundle.block {
            b.erase_arguments(block, |index| index >= first && unused[index - first]);
        }
        if bundle.results.is_some() {
            remove_results(b, op, unused);
        }
    }
    Some(())
}
