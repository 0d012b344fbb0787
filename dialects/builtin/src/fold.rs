use terrace_api::prelude::*;

use crate::UnrealizedConversionCastOp;

/// A cast to the same types, or back to the types that an earlier cast started from, does nothing.
pub fn cast(op: UnrealizedConversionCastOp, b: &mut Builder<'_>) -> Option<Folded> {
    fold_identity_cast(op, b).or_else(|| {
        let inputs = op.inputs(b);
        let earlier = inputs.first()?.defined_by::<UnrealizedConversionCastOp>(b)?;
        let is_round_trip = earlier.outputs(b) == inputs && earlier.operand_types(b) == op.result_types(b);
        is_round_trip.then(|| earlier.iter_operands(b).collect())
    })
}
