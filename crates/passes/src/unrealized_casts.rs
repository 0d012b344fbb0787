use rustc_hash::FxHashSet;
use terrace_builtin::UnrealizedConversionCastOp;
use terrace_ir::{Ir, Op, Values};
use terrace_rewrite::{Pass, PassContext, for_each_body, ops_in_body};
use terrace_source::Result;

/// Bypasses chains of `builtin.unrealized_conversion_cast` that return to a type, and erases unused casts.
#[derive(Clone, Copy, Default, Debug)]
pub struct ReconcileUnrealizedCasts;

impl Pass for ReconcileUnrealizedCasts {
    const NAME: &str = "reconcile-unrealized-casts";
    const DOC: &str = "Removes the casts left by conversions that cancel out";

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        for_each_body(ir, op, |ir, root| {
            let mut casts = ops_in_body(ir, root);
            casts.retain(|&op| is_cast(ir, op));
            for &cast in &casts {
                let originals = originals(ir, cast, casts.len()).unwrap_or_default();
                for (result, original) in cast.iter_results(ir).zip(originals) {
                    ir.builder().replace_uses(result, original);
                }
            }
            let needed = needed_casts(ir, &casts);
            casts.retain(|cast| !needed.contains(cast));
            ir.builder().erase_ops(&casts);
        });
        Ok(())
    }
}

fn is_cast(ir: &Ir, op: Op) -> bool {
    op.is::<UnrealizedConversionCastOp>(ir)
}

/// The nearest values up the chain that have the result types of `cast`. A chain may be a cycle.
fn originals(ir: &Ir, cast: Op, longest_chain: usize) -> Option<Values> {
    let feeding_cast = |cast: &Op| {
        let source = cast.iter_operands(ir).next()?.defining_op(ir)?;
        (is_cast(ir, source) && source.iter_results(ir).eq(cast.iter_operands(ir))).then_some(source)
    };
    let types = cast.result_types(ir);
    let mut chain = std::iter::successors(Some(cast), feeding_cast).take(longest_chain);
    let values = chain.find(|link| link.operand_types(ir) == types)?.operands(ir);
    values.iter().all(|value| value.defining_op(ir) != Some(cast)).then_some(values)
}

/// The casts that some other kind of op depends on.
fn needed_casts(ir: &Ir, casts: &[Op]) -> FxHashSet<Op> {
    let has_real_user = |cast: &Op| cast.users(ir).any(|user| !is_cast(ir, user));
    let mut pending: Vec<Op> = casts.iter().copied().filter(has_real_user).collect();
    let mut needed = FxHashSet::default();
    while let Some(cast) = pending.pop() {
        if needed.insert(cast) {
            let sources = cast.iter_operands(ir).filter_map(|value| value.defining_op(ir));
            pending.extend(sources.filter(|&source| is_cast(ir, source)));
        }
    }
    needed
}
