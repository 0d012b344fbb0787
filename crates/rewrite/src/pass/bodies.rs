//! Lets a pass on a whole module work on all its functions at once.

use terrace_ir::{Ir, Op};
use terrace_support::threads;

/// Runs `work` on each isolated op nested in `root`, inner ones first and in parallel, and last on `root`.
///
/// Each call should leave the regions of other isolated ops alone. The results come in post-order.
pub fn for_each_body<R: Send>(ir: &mut Ir, root: Op, work: impl Fn(&mut Ir, Op) -> R + Sync) -> Vec<R> {
    threads::with_deep_stack(|| visit(ir, root, &work))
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
