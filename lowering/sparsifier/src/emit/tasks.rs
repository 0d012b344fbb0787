//! Cutting a kernel into tasks for the threads. The cuts depend on the data alone, so results do too.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::Ult;
use terrace_arith::ShLIOp;
use terrace_math::CountLeadingZerosOp;
use terrace_scf::{ParallelOp, ReduceOp};
use terrace_sparse_storage::{Emit, Levels};
use terrace_sparse_tensor::{Level, LevelFormat};
use terrace_target::THREADED;

use super::Emitter;
use super::flag::Flag;
use super::nest::{Share, Source};
use super::walker::bisect;
use crate::analysis::kernel::loops_of;
use crate::analysis::plan::Destination;

const MOST_TASKS: i64 = 64;

/// Starting a row costs about as much as this many entries, mostly for the mispredicted end of its loop.
const ROW_COST: i64 = 4;

/// A dense loop does about this many iterations in the time of one entry.
const DENSE_ITERATIONS: i64 = 4;

/// How much more an entry costs when it goes into new arrays, and when it goes through a workspace.
const ASSEMBLY_COST: i64 = 4;
const WORKSPACE_COST: i64 = 16;

/// Finding a task's part of a row costs about as much as this many iterations of a dense loop.
const SEARCH_COST: i64 = 16;

/// The tasks of a kernel, of which there may be just one.
#[derive(Clone, Copy)]
pub struct Tasks {
    pub count: Value,
    /// The loop that they share out, and a buffer of where each task starts in it and the last one ends.
    cuts: Option<(usize, Value)>,
    /// Whether they may write to the same elements, so that each needs a copy of the result.
    pub overlap: bool,
}

impl Tasks {
    /// Runs `body` for each task, with its number and its share.
    pub fn for_each<'a>(
        &self,
        b: &mut Builder<'a>,
        body: impl FnOnce(&mut Builder<'a>, Value, Option<Share>),
    ) {
        let Some((position, cuts)) = self.cuts else {
            let only = b.index(0);
            return body(b, only, None);
        };
        in_threads(b, self.count, |b, task| {
            let range = [task, b.add(task, 1)].map(|cut| b.load(cuts, cut));
            body(b, task, Some(Share { position, range }));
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
        self.several_tasks(b).unwrap_or_else(|| Tasks { count: b.index(1), cuts: None, overlap: false })
    }

    fn several_tasks(&self, b: &mut Builder<'_>) -> Option<Tasks> {
        let (kernel, plan, grain) = (self.kernel, self.plan, self.grain);
        let mut sizes = kernel.sizes.iter();
        let points = sizes.try_fold(1i64, |points, &size| points.checked_mul(b.constant_i64(size)?));
        let mut levels = plan.walked.iter().flat_map(|&index| kernel.operands[index].levels());
        if !self.target.has_runtime
            || points.is_some_and(|points| points <= grain)
            || levels.any(|level| !level.is_ordered)
        {
            return None;
        }
        let is_parallel = |&position: &usize| kernel.parallel_loops() >> position & 1 == 1;
        let (outer, is_dense) = (*plan.order.first()?, plan.destination == Destination::Dense);
        let has_dense_rows = plan.lanes.is_some_and(|lanes| lanes.combiner.is_none());
        let position = match plan.order.iter().copied().find(is_parallel) {
            Some(position) if position == outer || is_dense && has_dense_rows => position,
            _ if is_dense && kernel.body.combiner(b).is_some() => outer,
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
            let dense_work = b.mul(load.entries, load.dense);
            let searching = b.mul(load.rows, SEARCH_COST);
            (1, affordable_tasks(b, dense_work, searching))
        } else if let Some(length) = self.workspace_length() {
            let length = b.max(length, 1);
            (WORKSPACE_COST, b.div(work, length))
        } else {
            (if plan.destination == Destination::Assembled { ASSEMBLY_COST } else { 1 }, b.index(MOST_TASKS))
        };
        let wanted = b.div(work, (grain / cost).max(1));
        let allowed = b.min(most, MOST_TASKS);
        let count = b.min(wanted, allowed);
        // A power of two divides evenly among the usual numbers of threads.
        let exponent = binary_logarithm(b, count);
        let count = b.binary(ShLIOp::def(), 1, exponent);
        Some(Tasks { count, cuts: Some((position, self.cuts(b, position, count))), overlap })
    }

    fn sparse_levels(&self, index: usize) -> Option<&Levels> {
        if let Source::Sparse(levels) = &self.sources[index] { Some(levels) } else { None }
    }

    fn load(&self, b: &mut Builder<'_>) -> Load {
        let (kernel, plan, zero, one) = (self.kernel, self.plan, b.index(0), b.index(1));
        if plan.may_write(b, kernel, |_| false) {
            return Load { entries: b.product(&kernel.sizes), rows: zero, dense: one };
        }
        let (mut entries, mut sparse) = (zero, 0);
        for (&index, levels) in
            plan.walked.iter().filter_map(|index| Some((index, self.sparse_levels(*index)?)))
        {
            let own = b.length(levels.values);
            entries = b.add(entries, own);
            sparse |= loops_of(&kernel.operands[index].subscripts);
        }
        let sizes = kernel.sizes.iter().enumerate();
        let dense: Values =
            sizes.filter(|(position, _)| sparse >> position & 1 == 0).map(|(_, &size)| size).collect();
        let rows = plan.order.first().filter(|&&outer| sparse >> outer & 1 == 1);
        let rows = rows.map_or(zero, |&outer| b.min(kernel.sizes[outer], entries));
        Load { entries, rows, dense: b.product(&dense) }
    }

    /// Cuts a loop evenly, by the entries of an operand whose top level it walks if there is one.
    fn cuts(&self, b: &mut Builder<'_>, position: usize, count: Value) -> Value {
        let size = self.kernel.sizes[position];
        let guide = self.plan.walked.iter().find_map(|&index| {
            let operand = &self.kernel.operands[index];
            let is_on_top = operand.subscripts[0].as_dim() == Some(position as u32);
            let is_packed = operand.levels().iter().all(|level| level.format != LevelFormat::LooseCompressed);
            Some((self.sparse_levels(index)?, operand.levels())).filter(|_| is_on_top && is_packed)
        });
        let (length, zero) = (b.add(count, 1), b.index(0));
        let cuts = b.allocate(Type::INDEX, length);
        b.store(zero, cuts, 0);
        b.store(size, cuts, count);
        b.for_each(1, count, |b, task| {
            let cut = match guide {
                Some((levels, formats)) => balanced_cut(b, levels, formats, [task, count], size),
                None => fraction(b, size, task, count),
            };
            b.store(cut, cuts, task);
        });
        cuts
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

/// The coordinate in the top level, of this `size`, before which the part `task / count` of the work lies.
fn balanced_cut(
    b: &mut Builder<'_>,
    levels: &Levels,
    formats: &[Level],
    [task, count]: [Value; 2],
    size: Value,
) -> Value {
    let row_cost = if formats[0].is_unique { ROW_COST } else { 0 };
    let work_before = |b: &mut Builder<'_>, top: Value| {
        let first_below = |position, level| match levels.positions(level) {
            Some(positions) => b.load_index(positions, position),
            None => levels.range(b, level, position)[0],
        };
        let entries = (1..formats.len()).fold(top, first_below);
        b.mul_add(top, row_cost, entries)
    };
    let range = levels.range(b, 0, 0);
    let whole = work_before(b, range[1]);
    let wanted = fraction(b, whole, task, count);
    let top = bisect(b, range, wanted, work_before);
    if !formats[0].format.has_coordinates() {
        return top;
    }
    Flag::When(b.compare(Ult, top, range[1])).then_or(b, size, |b| levels.coordinate(b, 0, top))
}
