//! Innermost loops that take several entries at a time.

use terrace_api::prelude::*;
use terrace_arith::AddFOp;
use terrace_arith::CmpIPredicate::{Uge, Ule};
use terrace_sparse_storage::Emit;
use terrace_sparse_tensor::LevelFormat;

use super::Emitter;
use super::element::neutral;
use super::nest::{Nest, Point};
use crate::analysis::plan::Destination;

const GROUP_LENGTH: i64 = 4;

/// In a longer body, counting the iterations takes no time to speak of.
const MOST_STEPS: usize = 4;

/// In rows that are shorter on average, the end of a second loop costs more than the groups save.
const LEAST_ROW_LENGTH: i64 = 6;

impl Emitter<'_> {
    /// Whether groups pay on the data at hand, if the innermost loop walks the last level of a lone operand.
    pub fn has_long_rows(&self, b: &mut Builder<'_>) -> Option<Value> {
        let (kernel, plan) = (self.kernel, self.plan);
        let [only] = plan.walked[..] else { return None };
        let (operand, levels) = (&kernel.operands[only], self.sparse_levels(only)?);
        let last = operand.levels().len().checked_sub(1)?;
        let rows = match operand.levels()[last].format {
            LevelFormat::Compressed => Some(levels.positions(last)?),
            LevelFormat::Singleton if plan.groups_runs => None,
            _ => return None,
        };
        if operand.distinct_loops()?.last() != plan.order.last()
            || plan.lanes.is_some()
            || plan.destination != Destination::Dense
            || kernel.body.steps.len() > MOST_STEPS
            || self.is_small(b)
        {
            return None;
        }
        let rows = match rows {
            Some(positions) => b.length(positions),
            None => b.product(&levels.sizes[..last]),
        };
        let (entries, least) = (b.length(levels.values), b.mul(rows, LEAST_ROW_LENGTH));
        Some(b.compare(Uge, entries, least))
    }
}

impl Nest<'_> {
    /// Visits as many whole groups of positions as fit in `range`, and moves its start past them.
    ///
    /// A group of floats is summed by itself, so that it need not wait for the one before.
    pub fn take_groups(
        &self,
        b: &mut Builder<'_>,
        point: &Point,
        range: &mut [Value; 2],
        carried: Values,
        visit: impl Fn(&mut Builder<'_>, Value, &[Value]) -> Values,
    ) -> Values {
        let combiner = self.kernel.body.combiner(b);
        let combiner = combiner
            .filter(|&combiner| point.is_summing && self.plan.may_reassociate && combiner == AddFOp::def());
        let state: Values = [range[0]].into_iter().chain(carried).collect();
        let fits = |b: &mut Builder<'_>, state: &[Value]| {
            let end = b.add(state[0], GROUP_LENGTH);
            b.compare(Ule, end, range[1])
        };
        let mut state = b.repeat_while(&state, fits, |b, state| {
            let mut carried = Values::from_slice(&state[1..]);
            if let Some(combiner) = combiner {
                carried[0] = neutral(b, combiner, carried[0].ty(b));
            }
            for offset in 0..GROUP_LENGTH {
                let at = b.add(state[0], offset);
                carried = visit(b, at, &carried);
            }
            if let Some(combiner) = combiner {
                carried[0] = b.binary(combiner, state[1], carried[0]);
            }
            carried.insert(0, b.add(state[0], GROUP_LENGTH));
            carried
        });
        range[0] = state.remove(0);
        state
    }
}
