//! Lets a pass on a whole module work on all its functions at once.

use terrace_ir::{Ir, Op};
use terrace_support::threads;

use crate::regions::Contents;

/// Runs `work` on each isolated op nested in `root`, inner ones first and in parallel, and last on `root`.
///
/// Each call should leave the regions of other isolated ops alone. The results come in post-order.
pub fn for_each_body<R: Send>(ir: &mut Ir, root: Op, work: impl Fn(&mut Ir, Op) -> R + Sync) -> Vec<R> {
    threads::with_deep_stack(|| visit(ir, root, &work))
}

/// The ops nested in `root`, in post-order, without those inside other isolated ops.
pub fn ops_in_body(ir: &Ir, root: Op) -> Vec<Op> {
    Contents::post_order(ir, root).ops
}

fn visit<R: Send>(ir: &mut Ir, root: Op, work: &(dyn Fn(&mut Ir, Op) -> R + Sync)) -> Vec<R> {
    let mut results = Vec::new();
    if root.may_hold_isolated_ops(ir) {
        let is_isolated = |op: Op| op != root && op.inner_arena(ir).is_some();
        let nested: Vec<_> =
            root.pre_order_where(ir, |op| !is_isolated(op)).filter(|&op| is_isolated(op)).collect();
        results.extend(ir.for_each_isolated(&nested, |ir, op| visit(ir, op, work)).into_iter().flatten());
    }
    results.push(work(ir, root));
    results
}
