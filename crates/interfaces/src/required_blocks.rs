//! Regions whose blocks have roles.

use terrace_ir::{Block, Builder, Ir, OpInterface};

use crate::AnyOp;

/// An op whose blocks stand for a structure, so that some must stay even if unreachable.
pub trait RequiredBlocks: AnyOp {
    /// Whether the op would be invalid without `block`.
    fn is_required(&self, ir: &Ir, block: Block) -> bool;

    /// Whether the structure survives if blocks that are alike become one.
    fn may_merge_blocks(&self, _ir: &Ir) -> bool {
        false
    }

    /// Reduces a required block that is unreachable to the least that is valid, which uses no value from outside it
    /// and leads to no block but required ones. Returns whether anything changed.
    fn reduce(&self, b: &mut Builder<'_>, block: Block) -> bool;
}

impl OpInterface for dyn RequiredBlocks {}
