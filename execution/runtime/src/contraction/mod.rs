//! Sums of products over any nest of loops: matrix products, batched or not, and convolutions.
//!
//! The loops fall into four groups by the arrays that they move along: the batch, the *depth* that is summed, and
//! one group for each factor. One factor is the *wide* one, whose elements fill the lanes of vectors. It is
//! copied a *panel* at a time, which also unfolds the windows of a convolution. The *narrow* factor is usually
//! read in place, so weights pass through the caches once. The inner kernels are those of the `gemm` crates.
//!
//! One task computes each element of the result, in an order that depends on the shapes alone.

mod kernels;
mod plan;
mod walk;

use std::cell::RefCell;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use self::kernels::Number;
use self::plan::Plan;
use self::walk::Walk;
use crate::for_each_task;

/// The position of the result among the arrays. The factors come before it.
const RESULT: usize = 2;
/// How many narrow elements one task takes: a multiple of what each kernel takes.
const TASK_COLUMNS: usize = 48;
/// The depth of the part of a panel that stays in the second-level cache while the columns pass.
const BLOCK_DEPTH: usize = 1024;
/// The greatest depth of a panel, which bounds the memory of a thread.
const PANEL_DEPTH: usize = 8192;
/// The fewest products that are worth sharing between threads.
const LEAST_SHARED_WORK: usize = 1 << 17;
const CACHE_LINE: usize = 64;

/// One loop, with how many elements a step of it moves in each array.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Loop {
    size: isize,
    strides: [isize; 3],
}

/// Adds `lhs * rhs` to `result` at each point of `count` loops, after zeroing what they reach if `clears` is not 0.
///
/// # Safety
///
/// Each point must lie in all three arrays.
pub unsafe extern "C" fn contract<T: Number>(
    lhs: *mut T,
    rhs: *mut T,
    result: *mut T,
    loops: *const Loop,
    count: usize,
    clears: usize,
) {
    // SAFETY: generated code passes a table of that length.
    let (arrays, loops) = ([lhs, rhs, result], unsafe { std::slice::from_raw_parts(loops, count) });
    if loops.iter().any(|it| it.size <= 0) || has_overlap(arrays, loops) {
        let outer: Vec<_> = loops.iter().copied().filter(|it| it.strides[RESULT] != 0).collect();
        // SAFETY: these are points of the loops.
        return unsafe {
            if clears != 0 {
                for_each_point(&outer, arrays, &|[.., result]| *result = T::ZERO);
            }
            for_each_point(loops, arrays, &|[lhs, rhs, result]| *result = *result + *lhs * *rhs);
        };
    }
    let plan = Plan::choose::<T>(loops);
    let depth = plan.wide.depth.len();
    for start in (0..depth).step_by(PANEL_DEPTH) {
        let pass = Pass::new(&plan, arrays, start..depth.min(start + PANEL_DEPTH), clears != 0 && start == 0);
        let count = plan.result_batch.len() * pass.panels * pass.chunks;
        // SAFETY: tasks write different elements of the result, which the factors do not overlap.
        let task = |number| SCRATCH.with_borrow_mut(|scratch| unsafe { pass.run(number, scratch) });
        match loops.iter().fold(1, |work, it| it.size.saturating_mul(work)) < LEAST_SHARED_WORK as isize {
            true => (0..count).for_each(task),
            false => for_each_task(count, task),
        }
    }
}

fn for_each_point<T>(loops: &[Loop], arrays: [*mut T; 3], visit: &impl Fn([*mut T; 3])) {
    let Some((outer, inner)) = loops.split_first() else { return visit(arrays) };
    for step in 0..outer.size {
        for_each_point(
            inner,
            std::array::from_fn(|at| arrays[at].wrapping_offset(step * outer.strides[at])),
            visit,
        );
    }
}

/// Whether the result may share memory with a factor, or with itself, so that the order of the loops matters.
fn has_overlap<T>(arrays: [*mut T; 3], loops: &[Loop]) -> bool {
    let [lhs, rhs, result] = std::array::from_fn(|at| {
        let reaches = loops.iter().map(|it| (it.size - 1) * it.strides[at]);
        let (low, high) =
            reaches.fold((0, 1), |(low, high), reach| (low + reach.min(0), high + reach.max(0)));
        arrays[at].wrapping_offset(low)..arrays[at].wrapping_offset(high)
    });
    let moving = loops.iter().filter(|it| it.size > 1 && it.strides[RESULT] != 0);
    let mut steps: Vec<_> = moving.map(|it| (it.strides[RESULT].abs(), it.size)).collect();
    steps.sort_unstable();
    let span = steps
        .iter()
        .try_fold(1, |span, (stride, size)| (*stride >= span).then(|| span + stride * (size - 1)));
    span.is_none() || [lhs, rhs].iter().any(|factor| factor.start < result.end && result.start < factor.end)
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line(#[expect(dead_code, reason = "it is read as numbers")] [u8; CACHE_LINE]);

/// Memory that a thread keeps from task to task.
struct Scratch {
    panel: Vec<Line>,
    /// The pass, and the panel within it, that `panel` holds.
    held: Option<(u64, usize)>,
    columns: Vec<Line>,
    sums: Vec<Line>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> =
        const { RefCell::new(Scratch { panel: Vec::new(), held: None, columns: Vec::new(), sums: Vec::new() }) };
}

fn room_for<T>(memory: &mut Vec<Line>, count: usize) -> *mut T {
    memory.resize(memory.len().max((count * size_of::<T>()).div_ceil(CACHE_LINE)), Line([0; CACHE_LINE]));
    memory.as_mut_ptr().cast()
}

/// The sums over one range of the depth.
struct Pass<'a, T> {
    plan: &'a Plan,
    arrays: [*mut T; 3],
    depth: Range<usize>,
    clears: bool,
    serial: u64,
    vectors: usize,
    panels: usize,
    chunks: usize,
    /// Where each step of the depth is in the wide factor.
    wide_rows: Vec<isize>,
}

// SAFETY: the arrays are touched only by `run`, whose callers answer for that.
unsafe impl<T> Sync for Pass<'_, T> {}

impl<'a, T: Number> Pass<'a, T> {
    fn new(plan: &'a Plan, arrays: [*mut T; 3], depth: Range<usize>, clears: bool) -> Self {
        static PASSES: AtomicU64 = AtomicU64::new(0);
        let (kernels, serial) = (T::kernels(), PASSES.fetch_add(1, Ordering::Relaxed));
        let vectors = plan.wide.own.len().div_ceil(kernels.lanes);
        let (panels, chunks) =
            (vectors.div_ceil(kernels.most_vectors()), plan.narrow.own.len().div_ceil(TASK_COLUMNS));
        Self {
            plan,
            arrays,
            wide_rows: plan.wide.depth.offsets(depth.clone()),
            depth,
            clears,
            serial,
            vectors,
            panels,
            chunks,
        }
    }

    /// Computes one panel's share of the result for one chunk of the columns.
    unsafe fn run(&self, task: usize, scratch: &mut Scratch) {
        let (Plan { wide, narrow, result_batch }, kernels) = (self.plan, T::kernels());
        let (strip, chunk) = (task / self.chunks, task % self.chunks);
        let (batch, panel) = (strip / self.panels, strip % self.panels);
        // Panels are about equally wide, since a thin one would keep a kernel waiting for its own sums.
        let [first, end] = [panel, panel + 1].map(|edge| edge * self.vectors / self.panels * kernels.lanes);
        let (lanes, width) = (first..end.min(wide.own.len()), end - first);
        let columns = chunk * TASK_COLUMNS..narrow.own.len().min((chunk + 1) * TASK_COLUMNS);
        let [wide_start, narrow_start] =
            [wide, narrow].map(|side| self.arrays[side.array].wrapping_offset(side.batch.offset(batch)));
        let result = self.arrays[RESULT].wrapping_offset(result_batch.offset(batch));

        // SAFETY: all offsets are those of points of the loops, and each buffer is sized for what is copied to it.
        unsafe {
            let packed = room_for::<T>(&mut scratch.panel, width * self.depth.len());
            if scratch.held.replace((self.serial, strip)) != Some((self.serial, strip)) {
                if lanes.len() < width {
                    // Stale lanes could hold subnormal numbers, which are slow.
                    packed.write_bytes(0, width * self.depth.len());
                }
                wide.own.copy::<T, true>(lanes.clone(), wide_start, &self.wide_rows, packed, width);
            }

            let is_direct = narrow.result.is_one_run()
                && wide.result.is_contiguous(lanes.clone())
                && lanes.len() == width;
            let result_rows = if is_direct { Vec::new() } else { narrow.result.offsets(columns.clone()) };
            let (sums, sums_stride) = match is_direct {
                true => (
                    result.offset(wide.result.offset(first) + narrow.result.offset(columns.start)),
                    narrow.result.step(),
                ),
                false => (room_for(&mut scratch.sums, width * columns.len()), width as isize),
            };
            if !is_direct && !self.clears {
                wide.result.copy::<T, true>(lanes.clone(), result, &result_rows, sums, width);
            }

            let multiply = |factor: *mut T, own: &Walk, columns, depth: &Walk, steps| {
                for (index, block) in depth.runs(steps, BLOCK_DEPTH).enumerate() {
                    for tile in own.runs(Range::clone(&columns), kernels.most_columns) {
                        kernels.multiply(
                            [width, tile.length, block.length],
                            packed.add(block.position * width),
                            (factor.offset(tile.offset + block.offset), [own.step(), depth.step()]),
                            (sums.offset(tile.position as isize * sums_stride), sums_stride),
                            index > 0 || !self.clears,
                        );
                    }
                }
            };
            if narrow.is_read_in_place() {
                multiply(narrow_start, &narrow.own, columns, &narrow.depth, self.depth.clone());
            } else {
                let (count, depth) = (columns.len(), self.depth.len());
                let (copy, rows) =
                    (room_for(&mut scratch.columns, count * depth), narrow.depth.offsets(self.depth.clone()));
                narrow.own.copy::<T, true>(columns, narrow_start, &rows, copy, count);
                multiply(
                    copy,
                    &Walk::new([(count, 1)]),
                    0..count,
                    &Walk::new([(depth, count as isize)]),
                    0..depth,
                );
            }
            wide.result.copy::<T, false>(lanes, result, &result_rows, sums, width);
        }
    }
}
