use terrace_ir::{Builder, Ir, Op};

use crate::patterns::{Matcher, apply_first};
use crate::{PatternSet, for_each_body, ops_in_body};

/// Offers each op nested in `root` to `patterns` once, in post-order, and returns whether any applied.
///
/// Nothing is folded or erased besides, and new ops are not visited. Functions are rewritten in parallel.
pub fn rewrite_in_one_walk(ir: &mut Ir, root: Op, patterns: &PatternSet<'_>) -> bool {
    let rewrite_body = |ir: &mut Ir, root| {
        let (mut matcher, mut changed) = (Matcher::new(patterns), false);
        for op in ops_in_body(ir, root) {
            changed |= !op.is_erased(ir)
                && apply_first(matcher.candidates(op.def(ir)), &mut Builder::before(ir, op), op);
        }
        changed
    };
    for_each_body(ir, root, rewrite_body).contains(&true)
}
