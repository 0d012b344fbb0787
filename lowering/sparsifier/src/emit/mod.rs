//! The code of a planned kernel.

mod assembly;
mod cuts;
mod dense;
mod element;
mod evaluate;
mod flag;
mod groups;
mod lookahead;
mod merge;
mod nest;
mod sparse;
mod strips;
mod tasks;
mod walker;
mod workspace;

use terrace_api::prelude::*;
use terrace_bufferization::ToBufferOp;
use terrace_sparse_storage::{Emit, Levels, Scalars, Storage};
use terrace_target::Target;

use self::element::Sink;
use self::nest::{Nest, Share, Source};
use crate::Sparsification;
use crate::analysis::kernel::Kernel;
use crate::analysis::plan::{Destination, Plan};

/// Emits `kernel`, and gives its result, which has the type of its output.
pub fn emit(b: &mut Builder<'_>, options: &Sparsification, kernel: &Kernel, plan: &Plan) -> Value {
    let sources = (0..kernel.operands.len()).map(|index| source(b, kernel, plan, index)).collect();
    let grain = options.task_size.into();
    let emitter = Emitter { kernel, plan, sources, target: &options.target, grain };
    match plan.destination {
        Destination::Dense => emitter.dense_result(b),
        Destination::Pattern(like) => emitter.result_with_pattern(b, like),
        Destination::Assembled => emitter.assembled_result(b),
    }
}

fn source(b: &mut Builder<'_>, kernel: &Kernel, plan: &Plan, index: usize) -> Source {
    let (value, is_output) = (kernel.operands[index].value, index == kernel.output_index());
    if !plan.walked.contains(&index) {
        return match value.ty(b).is_tensor() {
            _ if is_output => Source::Sink,
            true => Source::Buffer(b.view(value)),
            false => Source::Scalar(value),
        };
    }
    let storage = Storage::of(b, value);
    if !is_output || plan.destination == Destination::Assembled {
        return Source::Sparse(Box::new(storage.levels(b)));
    }
    let (overhead, values) = storage.arrays.split_at(storage.arrays.len() - 1);
    let mut buffers: Values = overhead.iter().map(|&array| b.view(array)).collect();
    buffers.push(writable(b, values[0]));
    Source::Sparse(Box::new(Levels::new(&storage.format, storage.level_sizes(b), &buffers)))
}

/// A buffer with the elements of `tensor`. Bufferization copies it if the tensor is needed again.
fn writable(b: &mut Builder<'_>, tensor: Value) -> Value {
    let ty = tensor.ty(b);
    ToBufferOp::build(b, Type::memref(ty.shape().unwrap_or_default(), ty.element_or_self()), tensor).buffer(b)
}

/// What all runs over one kernel share.
struct Emitter<'e> {
    kernel: &'e Kernel,
    plan: &'e Plan,
    sources: Vec<Source>,
    target: &'e Target,
    /// The least work, in entries, that is worth a task.
    grain: i64,
}

impl Emitter<'_> {
    fn run(&self, b: &mut Builder<'_>, sink: Sink<'_>, share: Option<Share>, carried: &[Value]) -> Values {
        let (kernel, plan, sources) = (self.kernel, self.plan, &self.sources);
        let emit = |takes_groups| {
            move |b: &mut Builder<'_>| {
                Nest { kernel, plan, sources, sink, share, takes_groups }.emit(b, carried)
            }
        };
        match self.has_long_rows(b) {
            Some(has_long_rows) => {
                let types = types_of(b, carried);
                b.if_else(has_long_rows, &types, emit(true), emit(false))
            }
            None => emit(false)(b),
        }
    }

    /// Whether the kernel is known to have too few points for any tuning to be worth its code.
    fn is_small(&self, ir: &Ir) -> bool {
        let mut sizes = self.kernel.sizes.iter();
        let points = sizes.try_fold(1i64, |points, &size| points.checked_mul(ir.constant_i64(size)?));
        points.is_some_and(|points| points <= self.grain)
    }

    fn sparse_levels(&self, index: usize) -> Option<&Levels> {
        if let Source::Sparse(levels) = &self.sources[index] { Some(levels) } else { None }
    }

    fn element_type(&self, ir: &Ir) -> Type {
        self.kernel.body.output().ty(ir)
    }

    /// What an element starts from, if it does not start from the output's.
    fn start(&self, b: &mut Builder<'_>) -> Value {
        self.kernel.identity.unwrap_or_else(|| b.zero(self.element_type(b)))
    }
}
