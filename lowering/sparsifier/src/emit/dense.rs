//! Kernels whose result is a dense tensor.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::Eq;
use terrace_linalg::FillOp;
use terrace_memref::{Container, ReinterpretCastOp};
use terrace_shaped::Slice;
use terrace_sparse_storage::{Emit, Scalars};
use terrace_tensor::Tensors;

use super::element::Sink;
use super::strips::{Place, cover, fill};
use super::tasks::{Tasks, fraction, in_threads};
use super::{Emitter, writable};
use crate::analysis::plan::Writes;

impl Emitter<'_> {
    pub fn dense_result(&self, b: &mut Builder<'_>) -> Value {
        let (kernel, mut init) = (self.kernel, self.kernel.output().value);
        let has_gaps = !(kernel.body.is_exact(b) && self.plan.may_write(b, kernel, |_| false));
        if self.plan.writes == Writes::Present && has_gaps || kernel.identity.is_some() {
            let start = self.start(b);
            init = FillOp::of(b, start, init).results(b)[0];
        }
        let (tasks, buffer) = (self.tasks(b), writable(b, init));
        match kernel.body.combiner(b).filter(|_| tasks.overlap) {
            Some(combiner) => self.run_on_copies(b, tasks, buffer, combiner),
            None => tasks.for_each(b, |b, _, share| _ = self.run(b, Sink::Dense(buffer), share, &[])),
        }
        b.freeze(buffer)
    }

    fn result_sizes(&self, b: &mut Builder<'_>) -> Values {
        let output = self.kernel.output();
        (0..output.subscripts.len())
            .map(|dimension| Tensors::size_value(b, output.value, dimension))
            .collect()
    }

    /// The number of elements in the result.
    pub fn result_length(&self, b: &mut Builder<'_>) -> Value {
        let sizes = self.result_sizes(b);
        b.product(&sizes)
    }

    /// The first task adds to `buffer`, and each other to zeros of its own. Those are joined in a fixed order.
    fn run_on_copies(&self, b: &mut Builder<'_>, tasks: Tasks, buffer: Value, combiner: &'static OpDef) {
        let (element, sizes) = (self.element_type(b), self.result_sizes(b));
        let (length, copy_count) = (b.product(&sizes), b.sub(tasks.count, 1));
        let (total, first) = (b.mul(copy_count, length), b.index(0));
        let copies = b.allocate(element, total);
        tasks.for_each(b, |b, task, share| {
            let (copy, end, zero) = (b.saturating_sub(task, 1), b.mul(task, length), b.zero(element));
            let start = b.mul(copy, length);
            fill(b, self.target, copies, [start, end], zero);
            let (is_first, ty) = (b.compare(Eq, task, 0), view(b, buffer, first, &sizes).ty(b));
            let [shared, own] = [(buffer, first), (copies, start)].map(|(buffer, offset)| {
                let sizes = &sizes;
                move |b: &mut Builder<'_>| smallvec![view(b, buffer, offset, sizes)]
            });
            let sink = Sink::Dense(b.if_else(is_first, &[ty], shared, own)[0]);
            self.run(b, sink, share, &[]);
        });

        let sums = view(b, buffer, first, &[length]);
        let wanted = b.div(total, self.grain.max(1));
        let (some, most) = (b.add(wanted, 1), b.mul(copy_count, 2));
        let allowed = b.min(most, tasks.count);
        let parts = b.min(some, allowed);
        in_threads(b, parts, |b, part| {
            let range = [part, b.add(part, 1)].map(|part| fraction(b, length, part, parts));
            b.for_each(0, copy_count, |b, copy| {
                cover(b, self.target, element, range, |b, at, strip| {
                    let (sum, addend) =
                        (Place::new(sums, at), Place::new(copies, b.mul_add(copy, length, at)));
                    let pairs = sum.load(b, strip).into_iter().zip(addend.load(b, strip));
                    let joined: Values = pairs.map(|(sum, addend)| b.binary(combiner, sum, addend)).collect();
                    sum.store(b, strip, &joined);
                });
            });
        });
    }
}

/// The elements of `buffer` from `offset` on, as a row-major array of these sizes.
fn view(b: &mut Builder<'_>, buffer: Value, offset: Value, sizes: &[Value]) -> Value {
    let strides: Values = (1..=sizes.len()).map(|inner| b.product(&sizes[inner..])).collect();
    let mixed = |values: &[Value]| -> MixedValues {
        values.iter().map(|&value| value.constant(b).map_or(value.into(), Into::into)).collect()
    };
    let slice = Slice { offsets: smallvec![offset.into()], sizes: mixed(sizes), strides: mixed(&strides) };
    let [_, shape, strides] = slice.numbers();
    let ty = Type::memref_with(
        &shape,
        buffer.ty(b).element_or_self(),
        Some(Attr::strided(DYNAMIC, &strides)),
        None,
    );
    b.create(&slice.spec(ReinterpretCastOp::def(), &[buffer], Some(ty))).result(b, 0)
}
