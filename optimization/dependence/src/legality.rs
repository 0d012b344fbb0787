//! Whether the iterations of loops in the IR may be reordered, by the rules of [`Conflict`].

use terrace_affine::ForOp;
use terrace_api::prelude::*;
use terrace_integer_sets::Linear;

use crate::pair::Pair;
use crate::{Aliasing, Conflict, Instances, Nest, Obstacle, Space, Verdict};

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
        self.nest(&[*op])?.check_pairs(|pair| pair.against_parallel(0))
    }

    /// Whether the loops of `band` may be put in a new order, in which `order[0]` is the outermost.
    pub fn can_permute(self, band: &[ForOp], order: &[usize]) -> Verdict {
        self.check_band(band, |pair| pair.against_permutation(order))
    }

    /// Whether `band` may run in the order of new counters, each the sum of the old ones times a row of weights.
    ///
    /// The rows must tell all iterations apart. This covers skewing, reversal and wavefronts.
    pub fn can_transform(self, band: &[ForOp], rows: &[Vec<i64>]) -> Verdict {
        self.check_band(band, |pair| {
            let along = |weights: &Vec<i64>| {
                let terms = pair.distances.iter().zip(weights);
                terms.fold(Linear::default(), |sum, (distance, &weight)| sum.plus_multiple(distance, weight))
            };
            pair.against_reordering(band.len(), &rows.iter().map(along).collect::<Vec<_>>())
        })
    }

    /// Whether `band` may be cut into tiles of any size, which also allows every permutation of it.
    pub fn can_tile(self, band: &[ForOp]) -> Verdict {
        self.check_band(band, |pair| pair.against_tiling(0..band.len()))
    }

    /// Whether a dependence in `band` always goes back in some loop, and not always by the same distance.
    pub fn has_irregular_backward_dependence(self, band: &[ForOp]) -> bool {
        let goes_back = |pair: &Pair<'_>, carried: &Instances, distance: &Linear| {
            distance.as_constant().is_none()
                && pair.among(carried.clone().with_non_negative(distance.clone())).is_none()
        };
        let find = |pair: &Pair<'_>| {
            let mut carried = (0..band.len()).filter_map(|level| pair.carried_by(level));
            carried.find(|carried| pair.distances.iter().any(|distance| goes_back(pair, carried, distance)))
        };
        matches!(self.check_band(band, find), Err(Obstacle::Dependence(_)))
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
            pair.against_lockstep(Some(self.reach(op, factor)), shared, is_overtaken)
        })
    }

    /// Whether `width` iterations of `op` at a time may run as the lanes of vectors: each op in its body, at
    /// any depth, for all of them at once. Values that `op` carries are not considered.
    pub fn can_run_in_lockstep(self, op: ForOp, width: u64) -> Verdict {
        self.nest(&[*op])?.check_pairs(|pair| {
            let is_overtaken =
                pair.target.number < pair.source.number || pair.target.access.op == pair.source.access.op;
            pair.against_lockstep(Some(self.reach(op, width)), pair.common_levels(), is_overtaken)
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
            pair.against_distribution(pair.target.number < pair.source.number)
        })
    }

    /// Whether two bands of one block may become one, in which the body of `second` follows that of `first`.
    ///
    /// `first` is [permuted](Self::can_permute) by `order`, and then its iteration `j + delays` runs with the
    /// iteration `j` of `second`. The four slices have one length. The ops between the bands are not considered:
    /// see [`can_swap`](Self::can_swap).
    pub fn can_fuse(self, first: &[ForOp], order: &[usize], second: &[ForOp], delays: &[i64]) -> Verdict {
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
            pair.against_fusion(&gaps)
        })
    }

    /// Whether the effects of the `later` ops may come before those of the `earlier` ones of the same block.
    pub fn can_swap(self, earlier: &[Op], later: &[Op]) -> Verdict {
        if earlier.is_empty() || later.is_empty() {
            return Ok(());
        }
        self.nest(&[earlier, later].concat())?
            .check_pairs_across(earlier.len(), |pair| pair.among(Instances::all()))
    }

    /// Whether `op` is proved to run at least once, each time that it is reached.
    pub fn always_runs(self, op: ForOp) -> bool {
        if let Some(count) = op.static_trip_count(self.ir) {
            return count > 0;
        }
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

    /// How far the counter of `op` moves in `count` iterations.
    fn reach(self, op: ForOp, count: u64) -> Linear {
        Linear::from(op.step(self.ir)) * i64::try_from(count).unwrap_or(i64::MAX)
    }

    /// Asks `check` about each pair of `band`, which must be perfect and carry no value.
    fn check_band(self, band: &[ForOp], check: impl Fn(&Pair<'_>) -> Option<Instances>) -> Verdict {
        let Some(&outermost) = band.first() else { return Ok(()) };
        self.carries_no_value(band)?;
        let nest = self.nest(&[*outermost])?;
        is_perfect(&nest, &[band])?;
        nest.check_pairs(check)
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
