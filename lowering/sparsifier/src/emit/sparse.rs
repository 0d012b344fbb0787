//! Kernels whose result is a sparse tensor.

use terrace_api::prelude::*;
use terrace_sparse_storage::{
    Emit, Levels, Scalars, Storage, check_allocation, check_coordinate, check_positions, checked_product,
};
use terrace_sparse_tensor::{LevelFormat, StorageArray};
use terrace_tensor::EmptyOp;

use super::Emitter;
use super::assembly::{Assembler, Run};
use super::element::Sink;
use super::nest::{Share, Source};
use super::strips::filled;
use super::tasks::Tasks;
use super::workspace::Workspace;
use crate::analysis::kernel::loops_of;
use crate::analysis::order::depth_of;
use crate::analysis::plan::Destination;

impl Emitter<'_> {
    fn unfilled_result(&self, b: &mut Builder<'_>) -> Storage {
        let sizes = self.kernel.output_sizes().expect("each level of a sparse result has its own loop");
        Storage::unfilled(b, self.kernel.output().value.ty(b), &sizes)
    }

    /// The result that has the entries of the operand `like`, with new values.
    pub fn result_with_pattern(&self, b: &mut Builder<'_>, like: usize) -> Value {
        let (kernel, start) = (self.kernel, self.start(b));
        let Source::Sparse(levels) = &self.sources[like] else { unreachable!("a pattern is walked") };
        let (length, element) = (b.length(levels.values), self.element_type(b));
        let is_loose =
            kernel.output().levels().iter().any(|level| level.format == LevelFormat::LooseCompressed);
        let (values, start) = if like == kernel.output_index() {
            (levels.values, kernel.identity)
        } else if is_loose || kernel.splits.iter().any(|split| split.edge.is_some()) {
            (b.allocate_zeros(element, length), Some(start))
        } else {
            (b.allocate(element, length), Some(start))
        };
        self.tasks(b)
            .for_each(b, |b, _, share| _ = self.run(b, Sink::Pattern { values, like, start }, share, &[]));
        let mut arrays = Storage::of(b, kernel.operands[like].value).arrays;
        arrays.pop();
        arrays.push(b.freeze(values));
        Storage { arrays, ..self.unfilled_result(b) }.tensor(b)
    }

    /// The size of the result's last level, if its entries come out of order.
    pub fn workspace_length(&self) -> Option<Value> {
        let subscripts = &self.kernel.output().subscripts;
        let is_scattered =
            self.plan.destination == Destination::Assembled && self.plan.element_depth > subscripts.len();
        Some(self.kernel.sizes[subscripts.last()?.as_dim()? as usize]).filter(|_| is_scattered)
    }

    /// The result whose entries are counted by one run, and written by another.
    pub fn assembled_result(&self, b: &mut Builder<'_>) -> Value {
        let result = self.unfilled_result(b);
        if !self.plan.may_write(b, self.kernel, |_| true) {
            let sizes = result.ty.shape().unwrap_or_default().iter().zip(&result.sizes);
            let dynamic: Values =
                sizes.filter(|(known, _)| **known == DYNAMIC).map(|(_, &size)| size).collect();
            return EmptyOp::build(b, result.ty, &dynamic).result(b);
        }
        let (sizes, tasks) = (result.level_sizes(b), self.tasks(b));
        let counter = Assembler { format: &result.format, sizes: &sizes, run: Run::Count };
        let (starts, totals) = self.count(b, &counter, tasks);
        let (buffers, with_gaps) = self.allocate_arrays(b, &counter, &totals);
        let levels = Levels::new(&result.format, sizes.clone(), &buffers);
        let filler = Assembler { run: Run::Fill(&levels), ..counter };
        tasks.for_each(b, |b, task, share| {
            let counts = starts.load(b, task, totals.len());
            self.assemble(b, &filler, share, &counts);
        });
        for positions in with_gaps {
            b.close_gaps(positions);
        }
        Storage::from_buffers(b, result.ty, &result.sizes, &buffers).tensor(b)
    }

    fn assemble(
        &self,
        b: &mut Builder<'_>,
        assembler: &Assembler<'_>,
        share: Option<Share>,
        counts: &[Value],
    ) -> Values {
        let start = self.start(b);
        let workspace = self.workspace_length().map(|_| Workspace::new(b, self.target, assembler, start));
        self.run(b, Sink::Assembled { assembler, workspace: workspace.as_ref(), start }, share, counts)
    }

    /// Gives the counts at which each task starts, and those at which the last one ends.
    fn count(&self, b: &mut Builder<'_>, counter: &Assembler<'_>, tasks: Tasks) -> (Table, Values) {
        let (slots, zero) = (counter.value_slot() + 1, b.index(0));
        let (table, zeros) = (Table::new(b, tasks.count, slots + 1), Values::from_elem(zero, slots + 1));
        tasks.for_each(b, |b, task, share| {
            let counts = self.assemble(b, counter, share, &zeros);
            table.store(b, task, &counts);
        });
        let mut totals = b.for_range(0, tasks.count, &zeros, |b, task, totals| {
            let own = table.load(b, task, slots + 1);
            table.store(b, task, &totals[..slots]);
            let mut sums: Values = (0..slots).map(|slot| b.add(totals[slot], own[slot])).collect();
            sums.push(b.or(totals[slots], own[slots]));
            sums
        });
        check_coordinate(b, counter.format, totals.remove(slots));
        (table, totals)
    }

    /// Gives the arrays for these totals, and those arrays of positions that the loops may leave gaps in.
    fn allocate_arrays(
        &self,
        b: &mut Builder<'_>,
        counter: &Assembler<'_>,
        totals: &[Value],
    ) -> (Values, Values) {
        let format = counter.format;
        let mut lengths: Values = smallvec![b.index(1)];
        for (level, kind) in format.levels.iter().enumerate() {
            lengths.push(match kind.format.has_coordinates() {
                true => totals[counter.slot(level)],
                false => checked_product(b, lengths[level], counter.sizes[level]),
            });
        }
        let (mut buffers, mut with_gaps) = (Values::new(), Values::new());
        for array in format.arrays() {
            buffers.push(match array {
                StorageArray::Positions(level) => {
                    check_positions(b, format, lengths[level + 1]);
                    let (length, zero) = (b.add(lengths[level], 1), b.zero(format.position_type()));
                    if self.may_skip_parents(counter, level) {
                        with_gaps.push(filled(b, self.target, length, zero));
                        with_gaps[with_gaps.len() - 1]
                    } else {
                        let positions = b.allocate(format.position_type(), length);
                        check_allocation(b, positions, length);
                        b.store(zero, positions, 0);
                        if level == 0 {
                            b.store_index(lengths[1], positions, 1);
                        }
                        positions
                    }
                }
                StorageArray::Coordinates(level) => {
                    let run = format.interleaved_levels().find(|run| run.start == level);
                    let length = b.mul(lengths[level + 1], run.map_or(1, |run| run.len() as i64));
                    b.allocate(format.coordinate_type(), length)
                }
            });
        }
        let (length, element) = (lengths[format.levels.len()], self.element_type(b));
        buffers.push(if format.levels[counter.last_level()].format.has_coordinates() {
            b.allocate(element, length)
        } else {
            let zero = b.zero(element);
            filled(b, self.target, length, zero)
        });
        (buffers, with_gaps)
    }

    /// Whether the level above `level` has entries that the loops do not come by, or do not keep.
    fn may_skip_parents(&self, counter: &Assembler<'_>, level: usize) -> bool {
        if level == 0 || counter.format.levels[level - 1].format.has_coordinates() {
            return false;
        }
        let steers_loops = |&index: &usize| {
            let operand = &self.kernel.operands[index];
            let mut sparse =
                operand.levels().iter().enumerate().filter(|(_, own)| own.format.has_coordinates());
            sparse.any(|(own, _)| depth_of(&self.plan.order, loops_of(&operand.subscripts[..=own])) <= level)
        };
        !counter.has_only_dense_above(level)
            || !self.kernel.splits.is_empty()
            || self.plan.walked.iter().any(steers_loops)
    }
}

/// A row of numbers for each task.
#[derive(Clone, Copy)]
struct Table {
    buffer: Value,
    width: i64,
}

impl Table {
    fn new(b: &mut Builder<'_>, rows: Value, width: usize) -> Self {
        let length = b.mul(rows, width as i64);
        Self { buffer: b.allocate(Type::INDEX, length), width: width as i64 }
    }

    fn load(self, b: &mut Builder<'_>, row: Value, count: usize) -> Values {
        let load = |column| {
            let at = b.mul_add(row, self.width, column);
            b.load(self.buffer, at)
        };
        (0..count as i64).map(load).collect()
    }

    fn store(self, b: &mut Builder<'_>, row: Value, numbers: &[Value]) {
        for (column, &number) in (0..).zip(numbers) {
            let at = b.mul_add(row, self.width, column);
            b.store(number, self.buffer, at);
        }
    }
}
