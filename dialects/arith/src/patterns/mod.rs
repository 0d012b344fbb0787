//! Canonicalizations: the simplifications that create ops.

pub mod cast;
pub mod compare;
pub mod float;
pub mod integer;
pub mod select;

use terrace_api::prelude::*;

/// Replaces `old` by `new`, as the last step of a pattern that applied.
fn replace(b: &mut Builder<'_>, old: impl Into<Op>, new: impl Into<Op>) -> Option<()> {
    b.replace_op_with(old, new);
    Some(())
}
