//! Verifying what a pass leaves.

use terrace_builtin::UnrealizedConversionCastOp;
use terrace_interfaces::LimitedOperands;
use terrace_ir::{Builder, Ir, Op, Use};
use terrace_source::Diagnostic;

/// The errors in `root`, apart from those of [`LimitedOperands`], which are mended.
pub(super) fn errors_after_pass(ir: &mut Ir, root: Op) -> Vec<Diagnostic> {
    let errors = root.verification_errors(ir);
    if !errors.is_empty() && hide_refused_operands(ir, root) { root.verification_errors(ir) } else { errors }
}

/// The op may never run, so a pass was right to find out what its operand is. A cast keeps the value as it is.
fn hide_refused_operands(ir: &mut Ir, root: Op) -> bool {
    let limited = root.pre_order(ir).filter_map(|op| op.interface::<dyn LimitedOperands>(ir));
    let well_formed = limited.filter(|limited| limited.as_op().verify_signature(ir).is_ok());
    let refused: Vec<_> = well_formed.flat_map(|limited| limited.refused_operands(ir)).collect();
    for &(Use { op, index }, _) in &refused {
        let b = &mut Builder::before(ir, op);
        let value = op.operand(b, index);
        let cast = UnrealizedConversionCastOp::build(b, &[value.ty(b)], &[value]);
        b.set_operand(op, index, cast.result(b, 0));
    }
    !refused.is_empty()
}

/// The part of verifying that a function alone leaves to its module.
pub(super) fn symbol_uses_hold(ir: &Ir, op: Op) -> bool {
    op.def(ir).symbol_verifiers.iter().all(|check| check(op, ir).is_ok())
        && (op.region_count(ir) == 0 || op.children(ir).all(|child| symbol_uses_hold(ir, child)))
}
