//! The choice of a dense loop to run in vectors.

use terrace_api::prelude::*;
use terrace_target::Target;

use super::kernel::{Kernel, loops_of, stride_along};
use super::rules::Rule;

/// Enough sums in flight to hide the latency of an addition.
const PARTIAL_SUMS: i64 = 4;

/// Consecutive iterations that run at once: `count` vectors of `width` elements, or one scalar.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Strip {
    pub count: i64,
    pub width: i64,
}

impl Strip {
    pub const SCALAR: Self = Self { count: 1, width: 1 };

    /// One vector of `element`, if the target computes with such vectors.
    pub fn of_one_vector(target: &Target, element: Type) -> Option<Self> {
        let bits = element.bit_width().filter(|&bits| bits == 32 || bits == 64)?;
        let is_plain = element.is_signless_integer() || element.is_float();
        let width = i64::from(target.vector_bits / bits);
        (is_plain && width > 1).then_some(Self { count: 1, width })
    }

    /// The number of iterations.
    pub fn length(self) -> i64 {
        self.count * self.width
    }
}

/// The loop that runs in vectors.
#[derive(Clone, Copy)]
pub struct Lanes {
    pub position: usize,
    /// The longest strip, each vector of which has a register to accumulate in.
    pub strip: Strip,
    /// The op that joins the lanes, if the loop is a reduction.
    pub combiner: Option<&'static OpDef>,
}

impl Lanes {
    /// The lanes of a loop, if only dense tensors run along it, contiguously, and the body works on vectors.
    pub fn of(ir: &Ir, kernel: &Kernel, position: usize, target: &Target) -> Option<Self> {
        let (body, element) = (&kernel.body, kernel.body.output().ty(ir));
        let width = Strip::of_one_vector(target, element)?.width;
        let uses = |subscripts: &[AffineExpr]| loops_of(subscripts) >> position & 1 == 1;
        let mut varying = FxHashSet::from_iter([body.output()]);
        for (operand, &argument) in kernel.operands.iter().zip(&body.arguments) {
            if uses(&operand.subscripts) {
                let (&last, others) = operand.subscripts.split_last()?;
                let is_contiguous = !uses(others) && stride_along(last, position) == Some(1);
                (is_contiguous && operand.format.is_none() && argument.ty(ir) == element).then_some(())?;
                varying.insert(argument);
            }
        }
        for step in &body.steps {
            let op = step.op;
            if matches!(step.rule, Rule::Index(own) if uses(&[kernel.indices[own]])) {
                return None;
            }
            if op.pre_order(ir).flat_map(|op| op.iter_operands(ir)).any(|value| varying.contains(&value)) {
                let is_uniform =
                    op.iter_operands(ir).chain(op.iter_results(ir)).all(|value| value.ty(ir) == element);
                (is_uniform && op.def(ir).dialect == "arith" && op.has(ir, Traits::Elementwise))
                    .then_some(())?;
                varying.extend(op.iter_results(ir));
            }
        }
        let is_parallel = kernel.parallel_loops() >> position & 1 == 1;
        let combiner = match is_parallel {
            true => None,
            false if uses(&kernel.output().subscripts) => return None,
            false => Some(body.combiner(ir)?),
        };
        let most = if is_parallel { i64::from(target.vector_registers / 2).max(1) } else { PARTIAL_SUMS };
        let count = ir.constant_i64(kernel.sizes[position]).map_or(most, |size| most.min(size / width));
        let is_split = kernel.splits.iter().any(|split| split.outer == position || split.inner == position);
        (count > 0 && !is_split).then_some(Self { position, strip: Strip { count, width }, combiner })
    }
}
