//! The passes that get rid of small allocations: `--sroa` splits them, and `--mem2reg` makes values of them.

mod blockers;
mod flow;
mod mem2reg;
mod sroa;

pub use mem2reg::Mem2Reg;
pub use sroa::Sroa;
use terrace_ir::{Builder, InsertPoint, Op};

/// Runs `work` with the builder just after `op`, and at its location.
fn just_after<R>(b: &mut Builder<'_>, op: Op, work: impl FnOnce(&mut Builder<'_>) -> R) -> R {
    b.at(InsertPoint::after(b, op), |b| {
        b.location = op.location(b);
        work(b)
    })
}
