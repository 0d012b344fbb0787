//! The one place that decides whether iterations may be reordered.

use terrace_affine::ForOp;
use terrace_api::prelude::*;
use terrace_integer_sets::Linear;

use crate::dependence::weighted_sum;
use crate::pair::{Order, Pair};
use crate::{Aliasing, Dependence, Hoisting, Nest, Obstacle, Space, Verdict};

/// Answers whether a transformation keeps the order of all accesses that depend on each other.
///
/// A *band* is a chain of loops, each in the body of the one before. The answers are about the order of
/// effects and about carried values. Whether the new bounds and operands can be written down is for the code
/// that makes the change to find out. An allocation in a loop must stay one for each iteration.
#[derive(Clone, Copy)]
pub struct Legality<'a> {
    pub(crate) ir: &'a Ir,
    aliasing: &'a Aliasing,
}

impl<'a> Legality<'a> {
    /// For the function that `aliasing` describes.
    pub fn new(ir: &'a Ir, aliasing: &'a Aliasing) -> Self {
        Self { ir, aliasing }
    }

    /// Whether the iterations of `op` may run in any order, or all at once.
    pub fn can_run_in_parallel(self, op: ForOp) -> Verdict {
        self.carries_no_value(&[op])?;
        self.carries_no_dependence(op)
    }

    /// Whether no iteration of `op` touches memory that another writes. It may still carry values.
    pub fn carries_no_dependence(self, op: ForOp) -> Verdict {
        self.nest(&[*op])?.check_pairs(|pair| pair.dependence(&pair.carried_by(0)))
    }

    /// Whether the loops of `band` may be put in a new order, in which `order[0]` is the outermost.
    pub fn can_permute(self, band: &[ForOp], order: &[usize]) -> Verdict {
        self.check_band(band, |pair, carried| {
            let distances: Vec<_> = order.iter().map(|&level| pair.distances[level].clone()).collect();
            pair.backward_dependence(carried, &distances)
        })
    }

    /// Whether `band` may run in the order of new counters, each the sum of the old ones times a row of weights.
    ///
    /// The rows must tell all iterations apart. This covers skewing, reversal and wavefronts.
    pub fn can_transform(self, band: &[ForOp], rows: &[Vec<i64>]) -> Verdict {
        self.check_band(band, |pair, carried| pair.backward_dependence(carried, &skewed(pair, rows)))
    }

    /// Whether `band` may be cut into tiles of any size, which also allows every permutation of it.
    pub fn can_tile(self, band: &[ForOp]) -> Verdict {
        self.check_band(band, |pair, carried| any_negative(pair, carried, &pair.distances[..band.len()]))
    }

    /// Whether `band` may be [transformed](Self::can_transform) by `rows` and then tiled.
    pub fn can_tile_transformed(self, band: &[ForOp], rows: &[Vec<i64>]) -> Verdict {
        self.check_band(band, |pair, carried| any_negative(pair, carried, &skewed(pair, rows)))
    }

    /// Whether `factor` iterations of `op` at a time may share the `affine.for` loops in its body, at all
    /// depths, while the ops between those loops are repeated for one iteration after another.
    pub fn can_unroll_and_jam(self, op: ForOp, factor: u64) -> Verdict {
        let ir = self.ir;
        self.carries_no_value(&[op])?;
        // The ops of a run that is repeated as one have the same number.
        let (mut runs, mut run) = (FxHashMap::default(), 0);
        for inner in op.pre_order_where(ir, |inner| inner.is::<ForOp>(ir)) {
            let is_loop = |op: Op| op.is::<ForOp>(ir);
            run += usize::from(is_loop(inner) || inner.previous(ir).is_none_or(is_loop));
            runs.insert(inner, run);
        }
        let run_of = |op: Op| std::iter::once(op).chain(op.ancestors(ir)).find_map(|op| runs.get(&op));
        self.nest(&[*op])?.check_pairs(|pair| {
            let is_shared = |&level: &usize| {
                pair.loop_at(level).is::<ForOp>(ir) && runs.contains_key(&pair.loop_at(level))
            };
            let shared = (0..pair.common_levels()).take_while(is_shared).count();
            let is_overtaken = run_of(pair.target.access.op) < run_of(pair.source.access.op);
            overtaking(pair, (op.step(ir), factor), shared, is_overtaken)
        })
    }

    /// Whether `width` iterations of `op` at a time may run as the lanes of vectors: each op in its body, at
    /// any depth, for all of them at once. Values that `op` carries are not considered.
    pub fn can_run_in_lockstep(self, op: ForOp, width: u64) -> Verdict {
        self.nest(&[*op])?.check_pairs(|pair| {
            let is_overtaken =
                pair.target.number < pair.source.number || pair.target.access.op == pair.source.access.op;
            overtaking(pair, (op.step(self.ir), width), pair.common_levels(), is_overtaken)
        })
    }

    /// Whether `op` may become several loops, one after another. `part` says which gets each op of its body.
    pub fn can_distribute(self, op: ForOp, part: impl Fn(Op) -> usize) -> Verdict {
        self.carries_no_value(&[op])?;
        let body = op.block(self.ir);
        let part_of = |inner: Op| body.ancestor_of(self.ir, inner).map(&part);
        self.nest(&[*op])?.check_pairs(|pair| {
            if part_of(pair.target.access.op) >= part_of(pair.source.access.op) {
                return None;
            }
            let least_distance = i64::from(pair.target.number < pair.source.number);
            pair.dependence(&Order::default().with_non_negative(pair.distances[0].clone() - least_distance))
        })
    }

    /// Whether two bands of one block may become one, in which the body of `second` follows that of `first`.
    ///
    /// The iteration `j` of `second` is to run with the iteration `j + delays` of `first`. The three slices
    /// have one length. The ops between the bands are not considered: see [`can_swap`](Self::can_swap).
    pub fn can_fuse(self, first: &[ForOp], second: &[ForOp], delays: &[i64]) -> Verdict {
        self.can_fuse_permuted(first, &(0..first.len()).collect::<Vec<_>>(), second, delays)
    }

    /// Whether `first` may be [permuted](Self::can_permute) by `order` and then [fused](Self::can_fuse).
    pub fn can_fuse_permuted(
        self,
        first: &[ForOp],
        order: &[usize],
        second: &[ForOp],
        delays: &[i64],
    ) -> Verdict {
        if !order.is_sorted() {
            self.can_permute(first, order)?;
        }
        let (Some(&earlier), Some(&later)) = (first.first(), second.first()) else { return Ok(()) };
        if earlier.users(self.ir).any(|user| later.contains(self.ir, user)) {
            return Err(Obstacle::CarriedValue(*earlier));
        }
        let nest = self.nest(&[*earlier, *later])?;
        is_perfect(&nest, &[first, second])?;
        nest.check_pairs_across(1, |pair| {
            let gaps: Vec<_> = delays
                .iter()
                .enumerate()
                .map(|(at, &delay)| pair.gap_between(order[at], at) + delay)
                .collect();
            pair.backward_dependence(&Order::default(), &gaps)
        })
    }

    /// Whether the effects of the `later` ops may come before those of the `earlier` ones of the same block.
    pub fn can_swap(self, earlier: &[Op], later: &[Op]) -> Verdict {
        if earlier.is_empty() || later.is_empty() {
            return Ok(());
        }
        self.nest(&[earlier, later].concat())?
            .check_pairs_across(earlier.len(), |pair| pair.dependence(&Order::default()))
    }

    /// For asking which ops of the body of `op` may move before it.
    pub fn hoisting(self, op: ForOp) -> Hoisting<'a> {
        Hoisting::new(self, op)
    }

    /// Whether `op` is proved to run at least once, each time that it is reached.
    pub fn always_runs(self, op: ForOp) -> bool {
        let mut space = Space::new(self.ir);
        let (lower, upper) = (space.forms(&op.lower_bound(self.ir)), space.forms(&op.upper_bound(self.ir)));
        upper
            .iter()
            .all(|end| lower.iter().all(|start| space.proves_non_negative(&(end.clone() - start - 1))))
    }

    pub(crate) fn nest(self, roots: &[Op]) -> Verdict<Nest<'a>> {
        Nest::new(self.ir, self.aliasing, roots)
    }

    fn carries_no_value(self, band: &[ForOp]) -> Verdict {
        let carrier = band.iter().find(|op| op.result_count(self.ir) > 0);
        carrier.map_or(Ok(()), |&op| Err(Obstacle::CarriedValue(*op)))
    }

    /// Asks `check` about the instances of each pair that each loop of `band` carries.
    fn check_band(self, band: &[ForOp], check: impl Fn(&Pair<'_>, &Order) -> Option<Dependence>) -> Verdict {
        let Some(&outermost) = band.first() else { return Ok(()) };
        self.carries_no_value(band)?;
        let nest = self.nest(&[*outermost])?;
        is_perfect(&nest, &[band])?;
        nest.check_pairs(|pair| {
            let may_carry =
                |&level: &usize| pair.distances[level].as_constant().is_none_or(|distance| distance > 0);
            (0..band.len()).filter(may_carry).find_map(|level| check(pair, &pair.carried_by(level)))
        })
    }
}

/// Fails unless each access of each root of `nest` is in all loops of that root's band.
fn is_perfect(nest: &Nest<'_>, bands: &[&[ForOp]]) -> Verdict {
    let is_perfect = nest.statements.iter().all(|statement| {
        let band = bands[statement.root].iter().map(|&op| *op);
        statement.levels.iter().map(|&level| nest.levels[level].op).take(band.len()).eq(band)
    });
    if is_perfect { Ok(()) } else { Err(Obstacle::Shape("memory is touched between the loops")) }
}

fn skewed(pair: &Pair<'_>, rows: &[Vec<i64>]) -> Vec<Linear> {
    rows.iter().map(|weights| weighted_sum(&pair.distances, weights)).collect()
}

fn any_negative(pair: &Pair<'_>, order: &Order, forms: &[Linear]) -> Option<Dependence> {
    forms.iter().find_map(|form| pair.dependence(&order.clone().with_negative(form)))
}

/// A dependence that breaks when `count` iterations of the outermost loop, `step` apart, share the loops
/// of the first `shared` levels. `is_overtaken` says whether the target then comes first in one iteration.
fn overtaking(
    pair: &Pair<'_>,
    (step, count): (i64, u64),
    shared: usize,
    is_overtaken: bool,
) -> Option<Dependence> {
    let reach = Linear::from(step) * i64::try_from(count).unwrap_or(i64::MAX);
    let together = pair.carried_by(0).with_negative(&(pair.distances[0].clone() - &reach));
    let inner = &pair.distances[1..shared];
    let backward = pair.backward_dependence(&together, inner);
    backward.or_else(|| is_overtaken.then(|| pair.dependence(&together.with_zeros(inner)))?)
}
