//! The decisions about a kernel: where its result goes, which points it visits, and in what order.

use terrace_api::prelude::*;
use terrace_bufferization::AllocTensorOp;
use terrace_sparse_tensor::{LevelFormat, SparseFormat};
use terrace_target::Target;
use terrace_tensor::EmptyOp;

use super::kernel::{Kernel, loops_of, plain};
use super::lanes::Lanes;
use super::order::{self, depth_of};
use super::repeats::gathering_format;
use crate::Sparsification;

/// A dense loop does about this many iterations in the time of one entry.
pub const DENSE_ITERATIONS: i64 = 4;

/// Where the elements of the result go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    /// Into a dense tensor.
    Dense,
    /// Into an array of values, which shares the positions and coordinates of this operand.
    Pattern(usize),
    /// Into new arrays, which are sized by counting first.
    Assembled,
}

/// Which points write to the result. The others can be skipped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Writes {
    /// Those where the value is present. The result is zero elsewhere.
    Present,
    /// Those where the value may differ from what the result holds so far.
    Changed,
}

pub struct Plan {
    pub destination: Destination,
    pub writes: Writes,
    /// The operands whose levels are walked.
    pub walked: Vec<usize>,
    /// The loops, outermost first.
    pub order: Vec<usize>,
    /// How many loops it takes to pick an element of the result. Within those, the element stays in a register.
    pub element_depth: usize,
    pub lanes: Option<Lanes>,
    /// Whether the entries that repeat a coordinate are one iteration, and not one each.
    pub groups_runs: bool,
    /// Whether the terms of a sum may be added in any grouping.
    pub may_reassociate: bool,
    /// The sparse tensor that the kernel accumulates into, if it starts from nothing instead and is joined later.
    pub addend: Option<Value>,
}

impl Plan {
    /// Plans `kernel`, and converts the operands that do not suit the plan.
    pub fn make(b: &mut Builder<'_>, kernel: &mut Kernel, options: &Sparsification) -> Option<Self> {
        let mut plan = Self {
            destination: Destination::Dense,
            writes: Writes::Changed,
            walked: kernel.sparse_inputs(),
            order: Vec::new(),
            element_depth: 0,
            lanes: None,
            groups_runs: true,
            may_reassociate: options.reassociate || kernel.body.output().ty(b).is_integer_or_index(),
            addend: None,
        };
        plan.choose_destination(b, kernel);
        if plan.destination == Destination::Assembled {
            plan.prepare_assembly(b, kernel);
        }
        if plan.destination == Destination::Dense {
            plan.prefer_gathering(b, kernel, options.conversion_cost);
        }
        let needs_order = plan.needs_order(b, kernel);
        plan.walked.iter().for_each(|&index| kernel.make_walkable(b, index, needs_order));

        let mut leading = kernel.output().distinct_loops().unwrap_or_default();
        match plan.destination {
            Destination::Dense => leading.clear(),
            Destination::Assembled => _ = leading.pop(),
            Destination::Pattern(_) => {}
        }
        plan.order = order::choose(b, kernel, &plan.walked, &leading)?;
        plan.choose_lanes(b, kernel, &options.target);
        plan.element_depth = depth_of(&plan.order, loops_of(&kernel.output().subscripts));
        plan.groups_runs = needs_order || plan.sums_along_runs(kernel);
        Some(plan)
    }

    /// Whether a point can write, where the walked operands that fail `may_be_stored` have no entry.
    pub fn may_write(&self, ir: &Ir, kernel: &Kernel, may_be_stored: impl Fn(usize) -> bool) -> bool {
        let has = |index| match self.walked.contains(&index) {
            true => may_be_stored(index),
            false => index != kernel.output_index() || self.writes == Writes::Changed,
        };
        let possibilities = kernel.body.possibilities(ir, has);
        let has_place = !matches!(self.destination, Destination::Pattern(like) if !has(like));
        has_place
            && match self.writes {
                Writes::Present => possibilities.is_present,
                Writes::Changed => possibilities.changes_output,
            }
    }

    fn choose_destination(&mut self, b: &mut Builder<'_>, kernel: &mut Kernel) {
        let (output, body) = (kernel.output_index(), &kernel.body);
        let (init, is_elementwise, identity) =
            (kernel.output().value, kernel.is_elementwise(), kernel.identity);
        let is_overwritten = is_elementwise && !body.reads_output;
        let has_own_levels = kernel.output().levels().iter().any(|level| level.format.has_coordinates())
            && kernel.output().distinct_loops().is_some();
        let is_blank = is_overwritten || has_no_entries(b, init);
        // Counting the entries of a result does not compute their sums.
        let can_be_counted = is_elementwise || body.is_exact(b) || body.accumulation(b).is_some();
        let keeps_pattern = body.reads_output
            && (body.is_exact(b) || !is_elementwise)
            && has_unique_entries(kernel, output)
            && !body.possibilities(b, |index| index != output).is_present;

        if has_own_levels && !is_blank && keeps_pattern {
            self.destination = Destination::Pattern(output);
            self.walked.push(output);
        } else if has_own_levels && is_elementwise && identity.is_none() {
            (self.destination, self.writes) = (Destination::Assembled, Writes::Present);
            self.walked.extend((!is_blank).then_some(output));
        } else if has_own_levels && can_be_counted && (is_blank || identity.is_some()) {
            self.destination = Destination::Assembled;
        } else if has_own_levels && body.combiner(b).is_some() {
            (self.destination, self.addend) = (Destination::Assembled, Some(init));
        } else {
            self.writes = if is_overwritten { Writes::Present } else { Writes::Changed };
            if kernel.output().format.is_some() {
                kernel.convert(b, output, None);
            }
        }
    }

    /// Shares an input's pattern if the result has just that, and otherwise picks a format that can be appended to.
    fn prepare_assembly(&mut self, b: &mut Builder<'_>, kernel: &mut Kernel) {
        let output = kernel.output_index();
        if let [only] = self.walked[..]
            && only != output
            && has_same_layout(kernel, only)
            && has_unique_entries(kernel, only)
            && kernel.body.is_exact(b)
            && self.may_write(b, kernel, |_| true)
            && !self.may_write(b, kernel, |_| false)
        {
            self.destination = Destination::Pattern(only);
            return;
        }
        if let Some(format) = kernel.output().format.as_ref().filter(|format| !can_be_appended_to(format)) {
            kernel.convert(b, output, Some(plain(format, format.dim_to_level)));
        }
        self.densify_filters(b, kernel);
    }

    /// A filter is small, and meets each window of its image. So the windows alone decide what is stored.
    fn densify_filters(&mut self, b: &mut Builder<'_>, kernel: &mut Kernel) {
        let subscripts = self.walked.iter().flat_map(|&index| &kernel.operands[index].subscripts);
        let windows = subscripts.filter(|subscript| subscript.as_dim().is_none());
        let offsets = windows.fold(0, |all, &window| all | loops_of(&[window])) & kernel.reduction_loops();
        let offsets =
            kernel.splits.iter().fold(offsets, |all, split| all & !(1 << split.outer | 1 << split.inner));
        self.walked.retain(|&index| {
            let operand = &kernel.operands[index];
            let is_filter = operand.distinct_loops().is_some()
                && loops_of(&operand.subscripts) & !offsets == 0
                && !kernel.body.has_semiring();
            if is_filter {
                kernel.convert(b, index, None);
            }
            !is_filter
        });
    }

    /// Converts a lone operand that scatters its terms, if the kernel runs on it often enough to repay that.
    ///
    /// Sums then stay in registers, and tasks need neither copies of the result nor searches.
    fn prefer_gathering(&self, b: &mut Builder<'_>, kernel: &mut Kernel, conversion_cost: u64) {
        let [only] = self.walked[..] else { return };
        let Some((_, runs)) = kernel.repeats.with_same(b, kernel.operands[only].value) else { return };
        let dense = kernel.dense_sizes(&self.walked).into_iter().filter_map(|size| b.constant_i64(size));
        let entry_cost = (dense.fold(1, i64::saturating_mul) / DENSE_ITERATIONS).max(1);
        if runs.saturating_mul(entry_cost.cast_unsigned()) >= conversion_cost
            && kernel.body.combiner(b).is_some()
            && !self.may_write(b, kernel, |_| false)
            && let Some(format) = gathering_format(b, kernel, only)
        {
            kernel.convert(b, only, Some(format));
        }
    }

    /// Only a lone operand whose entries are all that is visited may give them in any order.
    fn needs_order(&self, ir: &Ir, kernel: &Kernel) -> bool {
        let [only] = self.walked[..] else { return true };
        self.destination == Destination::Assembled
            || kernel.operands[only].distinct_loops().is_none()
            || !has_unique_entries(kernel, only)
            || self.may_write(ir, kernel, |_| false)
    }

    /// Whether an element of the result can stay in a register for each run of a level that repeats coordinates.
    fn sums_along_runs(&self, kernel: &Kernel) -> bool {
        self.walked.iter().map(|&index| &kernel.operands[index]).any(|operand| {
            let depth = |levels: usize| depth_of(&self.order, loops_of(&operand.subscripts[..levels]));
            let repeating = operand.levels().iter().position(|level| !level.is_unique);
            repeating.is_some_and(|level| {
                (depth(level + 1)..depth(operand.levels().len())).contains(&self.element_depth)
            })
        })
    }

    /// A parallel loop moves out of the reductions, so that its strips stay in registers while those run.
    fn choose_lanes(&mut self, ir: &Ir, kernel: &Kernel, target: &Target) {
        let Some(&last) = self.order.last() else { return };
        self.lanes = Lanes::of(ir, kernel, last, target)
            .filter(|lanes| self.may_reassociate || lanes.combiner.is_none());
        if self.lanes.is_some_and(|lanes| lanes.combiner.is_none()) {
            let others = loops_of(&kernel.output().subscripts) & !(1 << last);
            let depth = depth_of(&self.order, others);
            self.order[depth..].rotate_right(1);
        }
    }
}

fn has_no_entries(ir: &Ir, tensor: Value) -> bool {
    tensor.defined_by::<EmptyOp>(ir).is_some()
        || tensor.defined_by::<AllocTensorOp>(ir).is_some_and(|op| op.copy(ir).is_none())
}

/// Whether each stored value of an operand is a whole element.
fn has_unique_entries(kernel: &Kernel, index: usize) -> bool {
    let (operand, levels) = (&kernel.operands[index], kernel.operands[index].levels());
    levels.last().is_some_and(|level| level.is_unique)
        && levels.windows(2).all(|pair| pair[0].is_unique || pair[1].format == LevelFormat::Singleton)
        && operand.format.as_ref().is_some_and(|format| format.slices.is_empty())
}

/// Whether the positions and coordinates of an input can be those of the output.
fn has_same_layout(kernel: &Kernel, index: usize) -> bool {
    let (input, output) = (&kernel.operands[index], kernel.output());
    let widths = |format: &SparseFormat| (format.position_width, format.coordinate_width);
    input.subscripts == output.subscripts
        && input.levels() == output.levels()
        && input.format.as_ref().map(widths) == output.format.as_ref().map(widths)
        && output.format.as_ref().is_some_and(|format| format.slices.is_empty())
}

fn can_be_appended_to(format: &SparseFormat) -> bool {
    let fits = |(index, level): (usize, &terrace_sparse_tensor::Level)| match level.format {
        LevelFormat::Dense | LevelFormat::Batch | LevelFormat::Compressed => true,
        LevelFormat::Singleton => !format.levels[index - 1].is_unique,
        LevelFormat::LooseCompressed | LevelFormat::Structured { .. } => false,
    };
    format.slices.is_empty() && format.levels.iter().enumerate().all(fits)
}
