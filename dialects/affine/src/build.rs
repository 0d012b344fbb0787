//! Builds index arithmetic, merged with the `affine.apply` ops that its operands come from.
//!
//! Operands are the map's dimensions and then its symbols, each a value or an index constant.

use terrace_api::prelude::*;

use crate::{AppliedMap, ApplyOp, MapOp, MinOp};

impl MapOp {
    /// The map with its operands.
    pub fn applied_map(self, ir: &Ir) -> AppliedMap {
        AppliedMap::of(ir, self)
    }
}

/// Creates the op that computes the only result of `map`.
///
/// It is an `affine.apply`, unless dimensions multiply or divide each other. Then it is an `affine.min` of that
/// one result, which may take them as symbols.
pub fn make_composed_apply(b: &mut Builder<'_>, map: AffineMap, operands: &[ValueOrAttr]) -> MapOp {
    compute(b, composed(b, map, operands))
}

/// The only result of `map`: a constant or an operand if possible, or else that of [`make_composed_apply`].
pub fn make_composed_folded_apply(
    b: &mut Builder<'_>,
    map: AffineMap,
    operands: &[ValueOrAttr],
) -> ValueOrAttr {
    let applied = composed(b, map, operands);
    applied.evident_result(b).unwrap_or_else(|| compute(b, applied).result(b).into())
}

/// [`make_composed_folded_apply`] of one expression, whose highest dimension says how many operands are dimensions.
pub fn make_composed_folded_expr(
    b: &mut Builder<'_>,
    expr: AffineExpr,
    operands: &[ValueOrAttr],
) -> ValueOrAttr {
    let dims = expr.dims_needed();
    make_composed_folded_apply(b, AffineMap::new(dims, operands.len() as u32 - dims, &[expr]), operands)
}

fn composed(ir: &Ir, map: AffineMap, operands: &[ValueOrAttr]) -> AppliedMap {
    let mut applied = AppliedMap::from_mixed(map, operands);
    applied.compose(ir);
    applied
}

fn compute(b: &mut Builder<'_>, mut applied: AppliedMap) -> MapOp {
    applied.demote_varying_symbols(b);
    let def = if applied.is_affine() {
        ApplyOp::def()
    } else {
        applied.make_all_symbols();
        MinOp::def()
    };
    MapOp::build(def, b, &applied.operands, applied.map)
}

/// Replaces `op` by a valid op, if a value that varies with a loop has taken the place of one of its symbols.
pub(crate) fn mend_symbols(b: &mut Builder<'_>, op: ApplyOp) -> Option<()> {
    op.refused_operands(b).first()?;
    (b.point, b.location) = (InsertPoint::before(op), op.location(b));
    let mended = compute(b, op.applied_map(b));
    b.replace_op_with(op, mended);
    Some(())
}
