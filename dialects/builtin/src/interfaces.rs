//! What passes ask of the builtin ops.

use terrace_api::prelude::*;

use crate::UnrealizedConversionCastOp;

/// A cast may go anywhere, but a module stays where it is, and nothing is inlined directly into one.
pub struct InlineRules;

impl Inliner for InlineRules {
    fn can_inline_region(&self, _: &Ir, _: Region, _: Region, _: &[Value]) -> bool {
        false
    }

    fn can_inline_op(&self, ir: &Ir, op: Op, _: Region) -> bool {
        op.is::<UnrealizedConversionCastOp>(ir)
    }
}
