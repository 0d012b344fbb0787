//! How the iterations of a parallel loop contribute to its results.

use terrace_ir::{Field, Ir, Op, OpInterface};
use terrace_source::{Result, ensure};

use crate::AnyOp;

/// The terminator of a parallel loop, whose one block holds [`ParallelCombining`] ops.
pub trait InParallel: AnyOp {}

impl OpInterface for dyn InParallel {
    fn verify(op: Op, ir: &Ir) -> Result {
        let has_one_block = op.region_count(ir) == 1 && op.region(ir, 0).only_block(ir).is_some();
        ensure!(has_one_block, "must have one region with one block");
        Ok(())
    }
}

/// An op that adds one iteration's share to the tensors that a parallel loop assembles.
///
/// It lies directly inside an [`InParallel`] op.
pub trait ParallelCombining: AnyOp {
    /// The group of operands that holds the tensors which it updates.
    fn updated_destinations_field(&self) -> Field;
}

impl OpInterface for dyn ParallelCombining {
    fn verify(op: Op, ir: &Ir) -> Result {
        let is_placed = op.parent_op(ir).is_some_and(|parent| parent.implements::<dyn InParallel>(ir));
        ensure!(is_placed, "must be directly inside the terminator of a parallel loop");
        Ok(())
    }
}
