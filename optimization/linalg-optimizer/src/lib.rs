//! Makes linalg on tensors fast, in one pass before bufferization and one after it.
//!
//! [`OptimizeLinalg`] fuses ops, and gives the large ones the freedom that vectors need: reductions may be
//! reordered, and library functions become polynomials. [`OutlineKernels`] then moves each large op to a function
//! that equal ops share. There a sum of products calls the runtime, and any other op is left in a simple form
//! for the loop optimiser to vectorise and thread.

mod buffers;
mod contraction;
mod tensors;

pub use buffers::OutlineKernels;
pub use tensors::{DecomposeSoftmax, OptimizeLinalg};
use terrace_api::prelude::*;
use terrace_linalg::{GenericOp, Structured};
use terrace_rewrite::PassRegistry;

/// The fewest iterations for which fast code repays the time to compile it.
const LEAST_ITERATIONS: i64 = 4096;

/// Adds every pass of this crate to `registry`.
pub fn register(registry: &mut PassRegistry) {
    registry.register::<DecomposeSoftmax>();
    registry.register::<OptimizeLinalg>();
    registry.register::<OutlineKernels>();
}

/// Whether a space of these sizes is large, or may be.
fn is_large(sizes: &[i64]) -> bool {
    sizes.contains(&DYNAMIC)
        || sizes.iter().fold(1_i64, |count, &size| count.saturating_mul(size)) >= LEAST_ITERATIONS
}

/// Whether `op` only moves the elements of its one input.
fn is_copy(ir: &Ir, op: GenericOp) -> bool {
    let is_yielded = |body: Block| {
        body.only_op(ir).is_some_and(|end| end.iter_operands(ir).eq(body.iter_arguments(ir).take(1)))
    };
    op.operand_count(ir) == 2 && op.scalar_body(ir).is_some_and(is_yielded)
}
