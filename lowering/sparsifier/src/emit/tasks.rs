//! Cutting a kernel into tasks for the threads. Cuts that change the order of a sum depend on the data alone.

use terrace_api::prelude::*;
use terrace_arith::ShLIOp;
use terrace_math::CountLeadingZerosOp;
use terrace_scf::{ParallelOp, ReduceOp};
use terrace_sparse_storage::{Emit, call_external};
use terrace_target::THREADED;

use super::Emitter;
use super::cuts::CUT_SPACING;
use super::lookahead::Lookahead;
use super::nest::Share;
use crate::analysis::plan::{DENSE_ITERATIONS, Destination};

/// The runtime's `size_t ()`, which tells how many threads there are.
const THREAD_COUNT: &str = "terrace_thread_count";

const MOST_TASKS: i64 = 64;

/// Starting a row costs about as much as this many entries, mostly for the mispredicted end of its loop.
pub const ROW_COST: i64 = 4;

/// How much more an entry costs when it goes into new arrays, and when it goes through a workspace.
const ASSEMBLY_COST: i64 = 4;
const WORKSPACE_COST: i64 = 16;

/// Finding a task's part of a row costs about as much as this many iterations of a dense loop.
const SEARCH_COST: i64 = 32;

/// An operand stays in the cache unless it has more entries than so many tasks.
const CACHED_TASKS: i64 = 16;

/// The tasks of a kernel, of which there may be just one.
#[derive(Clone, Copy)]
pub struct Tasks {
    pub count: Value,
    /// Absent if there is just one, whatever the data.
    shares: Option<Shares>,
    /// Whether they may write to the same elements, so that each needs a copy of the result.
    pub overlap: bool,
}

/// What the [`Share`] of each task is made from.
#[derive(Clone, Copy)]
struct Shares {
    /// The loop that is shared out.
    position: usize,
    /// What [`Emitter::cuts`] gave.
    cuts: Value,
    cached: i64,
}

impl Tasks {
    /// Runs `body` for each task, with its number and its share.
    pub fn for_each<'a>(
        &self,
        b: &mut Builder<'a>,
        body: impl FnOnce(&mut Builder<'a>, Value, Option<Share>),
    ) {
        let Some(Shares { position, cuts, cached }) = self.shares else {
            let only = b.index(0);
            return body(b, only, None);
        };
        in_threads(b, self.count, |b, task| {
            let own = b.mul(task, CUT_SPACING);
            let range = [own, b.add(own, CUT_SPACING)].map(|cut| b.load(cuts, cut));
            let lookahead = Lookahead { cached, digest: [cuts, b.add(own, 1)] };
            body(b, task, Some(Share { position, range, lookahead }));
        });
    }
}

/// Runs `body` for each number below `count`, on any thread.
pub fn in_threads<'a>(b: &mut Builder<'a>, count: Value, body: impl FnOnce(&mut Builder<'a>, Value)) {
    let (zero, one) = (b.index(0), b.index(1));
    let op = ParallelOp::build(b, &[], &[zero], &[count], &[one], &[]);
    b.set_attr(op, THREADED, Attr::UNIT);
    b.fill_block(op.body(b), &[Type::INDEX], |b, task| {
        body(b, task[0]);
        ReduceOp::build(b, &[], 0)
    });
}

/// The part `task / count` of `whole`.
pub fn fraction(b: &mut Builder<'_>, whole: Value, task: Value, count: Value) -> Value {
    let scaled = b.mul(whole, task);
    b.div(scaled, count)
}

/// What the work of a kernel is estimated from.
struct Load {
    /// The points that the sparse loops visit.
    entries: Value,
    /// How often the outermost loop runs, if that walks a sparse operand.
    rows: Value,
    /// The points of the dense loops for each of the entries.
    dense: Value,
}

impl Emitter<'_> {
    /// Decides on the tasks.
    pub fn tasks(&self, b: &mut Builder<'_>) -> Tasks {
        self.several_tasks(b).unwrap_or_else(|| Tasks { count: b.index(1), shares: None, overlap: false })
    }

    fn several_tasks(&self, b: &mut Builder<'_>) -> Option<Tasks> {
        let (kernel, plan, grain) = (self.kernel, self.plan, self.grain);
        let mut levels = plan.walked.iter().flat_map(|&index| kernel.operands[index].levels());
        if !self.target.has_runtime || self.is_small(b) || levels.any(|level| !level.is_ordered) {
            return None;
        }
        let is_parallel = |&position: &usize| kernel.parallel_loops() >> position & 1 == 1;
        let (outer, is_dense) = (*plan.order.first()?, plan.destination == Destination::Dense);
        let has_dense_rows = plan.lanes.is_some_and(|lanes| lanes.combiner.is_none());
        let position = match plan.order.iter().copied().find(is_parallel) {
            Some(position) if position == outer || is_dense && has_dense_rows => position,
            _ if is_dense && plan.may_reassociate && kernel.body.combiner(b).is_some() => outer,
            _ => return None,
        };
        let overlap = !is_parallel(&position);

        let load = self.load(b);
        let sparse_work = b.mul_add(load.rows, ROW_COST, load.entries);
        let dense_work = b.div(load.dense, DENSE_ITERATIONS);
        let entry_cost = b.max(dense_work, 1);
        let work = b.mul(sparse_work, entry_cost);
        let (cost, most) = if overlap {
            let elements = self.result_length(b);
            // Each element of a copy is cleared and then fetched by another core, in a second round of tasks.
            let twice = b.mul_add(elements, 3, grain);
            let copying = b.div(twice, 2);
            (1, affordable_tasks(b, work, copying))
        } else if position != outer {
            // Each task searches every row, so there are no more of them than can run at once.
            let (dense_work, searching) =
                (b.mul(load.entries, load.dense), b.mul_add(load.rows, SEARCH_COST, 1));
            let affordable = b.div(dense_work, searching);
            let threads = call_external(b, THREAD_COUNT, &[], &[Type::INDEX]).result(b, 0);
            (1, b.min(affordable, threads))
        } else if let Some(length) = self.workspace_length() {
            let length = b.max(length, 1);
            (WORKSPACE_COST, b.div(work, length))
        } else {
            (if plan.destination == Destination::Assembled { ASSEMBLY_COST } else { 1 }, b.index(MOST_TASKS))
        };
        let wanted = b.div(work, (grain / cost).max(1));
        let allowed = b.min(most, MOST_TASKS);
        let count = b.min(wanted, allowed);
        let count = if position == outer {
            // A power of two divides evenly among the usual numbers of threads.
            let exponent = binary_logarithm(b, count);
            b.binary(ShLIOp::def(), 1, exponent)
        } else {
            b.max(count, 1)
        };
        let shares = Shares { position, cuts: self.cuts(b, position, count), cached: CACHED_TASKS * grain };
        Some(Tasks { count, shares: Some(shares), overlap })
    }

    fn load(&self, b: &mut Builder<'_>) -> Load {
        let (kernel, plan, zero, one) = (self.kernel, self.plan, b.index(0), b.index(1));
        if plan.may_write(b, kernel, |_| false) {
            return Load { entries: b.product(&kernel.sizes), rows: zero, dense: one };
        }
        let levels = plan.walked.iter().filter_map(|&index| self.sparse_levels(index));
        let entries = levels.fold(zero, |entries, levels| {
            let own = b.length(levels.values);
            b.add(entries, own)
        });
        let (sparse, dense) = (kernel.loops_along(&plan.walked), kernel.dense_sizes(&plan.walked));
        let rows = plan.order.first().filter(|&&outer| sparse >> outer & 1 == 1);
        let rows = rows.map_or(zero, |&outer| b.min(kernel.sizes[outer], entries));
        Load { entries, rows, dense: b.product(&dense) }
    }
}

/// How many tasks to cut `work` into if each adds `overhead`: about the root of their ratio.
///
/// A task's part of the work then outweighs the overhead of all tasks together, however few threads there are.
fn affordable_tasks(b: &mut Builder<'_>, work: Value, overhead: Value) -> Value {
    let divisor = b.max(overhead, 1);
    let ratio = b.div(work, divisor);
    let exponent = binary_logarithm(b, ratio);
    let half = b.div(exponent, 2);
    b.binary(ShLIOp::def(), 1, half)
}

/// Rounded down. That of zero is zero.
fn binary_logarithm(b: &mut Builder<'_>, number: Value) -> Value {
    let positive = b.max(number, 1);
    let wide = b.cast_index(positive, Type::I64);
    let zeros = b.scalar(CountLeadingZerosOp::def(), &[wide], Type::I64);
    let zeros = b.cast_index(zeros, Type::INDEX);
    b.sub(i64::from(u64::BITS - 1), zeros)
}
