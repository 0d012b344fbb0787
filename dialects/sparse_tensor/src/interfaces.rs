use terrace_api::prelude::*;

use crate::{IterateOp, LevelSizeOp, SparseFormat, YieldOp};

impl LevelSizeOp {
    /// The level, if it is a constant and the tensor has it.
    pub(crate) fn known_level(self, ir: &Ir, level: Option<i64>) -> Option<usize> {
        let count = SparseFormat::of(self.source(ir).ty(ir))?.levels.len();
        usize::try_from(level?).ok().filter(|&level| level < count)
    }
}

impl ConditionallySpeculatable for LevelSizeOp {
    fn speculatability(&self, ir: &Ir) -> Speculatability {
        self.known_level(ir, ir.constant_i64(self.level(ir))).is_some().into()
    }
}

impl LoopLike for IterateOp {
    fn loop_inits_field(&self) -> Option<Field> {
        Some(Self::INITS)
    }

    fn carried_arguments(&self, ir: &Ir) -> Values {
        let mut arguments = self.body(ir).arguments(ir);
        arguments.truncate(self.range_of(ir, Self::INITS).len());
        arguments
    }
}

impl RegionBranch for IterateOp {
    fn region_successors(&self, _: &Ir, _: RegionPoint) -> Vec<RegionPoint> {
        vec![RegionPoint::Region(0), RegionPoint::Parent]
    }

    fn entry_operands_field(&self, _: RegionPoint) -> Option<Field> {
        Some(Self::INITS)
    }

    fn successor_inputs(&self, ir: &Ir, to: RegionPoint) -> Values {
        if to == RegionPoint::Parent { self.results(ir) } else { self.carried_arguments(ir) }
    }
}

impl RegionBranchTerminator for YieldOp {
    fn passed_operands_field(&self) -> Option<Field> {
        Some(Self::VALUES)
    }
}
