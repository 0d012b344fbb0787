//! Builds index arithmetic, merged with the `affine.apply` ops that its operands come from.
//!
//! Operands are the map's dimensions and then its symbols, each a value or an index constant.

use terrace_api::prelude::*;

use crate::{AppliedMap, ApplyOp, MapOp, MaxOp, MinOp};

impl MapOp {
    /// The map with its operands.
    pub fn applied_map(self, ir: &Ir) -> AppliedMap {
        AppliedMap::of(ir, self)
    }
}

/// Creates an `affine.apply` of `map`, which has one result.
pub fn make_composed_apply(b: &mut Builder<'_>, map: AffineMap, operands: &[ValueOrAttr]) -> ApplyOp {
    let applied = composed(b, map, operands);
    ApplyOp::build(b, &applied.operands, applied.map)
}

/// The only result of `map`: a constant or an operand if possible, or else a new `affine.apply`.
pub fn make_composed_folded_apply(
    b: &mut Builder<'_>,
    map: AffineMap,
    operands: &[ValueOrAttr],
) -> ValueOrAttr {
    let applied = composed(b, map, operands);
    applied
        .evident_result(b)
        .unwrap_or_else(|| ApplyOp::build(b, &applied.operands, applied.map).result(b).into())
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

/// [`make_composed_folded_apply`] of each result of `map`.
pub fn make_composed_folded_results(
    b: &mut Builder<'_>,
    map: AffineMap,
    operands: &[ValueOrAttr],
) -> MixedValues {
    map.results()
        .iter()
        .map(|&result| make_composed_folded_apply(b, map.with_results([result]), operands))
        .collect()
}

/// The least result of `map`: a constant or an operand if possible, or else a new `affine.min`.
pub fn make_composed_folded_min(
    b: &mut Builder<'_>,
    map: AffineMap,
    operands: &[ValueOrAttr],
) -> ValueOrAttr {
    make_extreme(b, MinOp::def(), map, operands)
}

/// The greatest result of `map`: a constant or an operand if possible, or else a new `affine.max`.
pub fn make_composed_folded_max(
    b: &mut Builder<'_>,
    map: AffineMap,
    operands: &[ValueOrAttr],
) -> ValueOrAttr {
    make_extreme(b, MaxOp::def(), map, operands)
}

fn composed(ir: &Ir, map: AffineMap, operands: &[ValueOrAttr]) -> AppliedMap {
    let mut applied = AppliedMap::from_mixed(map, operands);
    applied.compose(ir);
    applied.demote_varying_symbols(ir);
    applied
}

fn make_extreme(
    b: &mut Builder<'_>,
    def: &'static OpDef,
    map: AffineMap,
    operands: &[ValueOrAttr],
) -> ValueOrAttr {
    let mut applied = AppliedMap::from_mixed(map, operands);
    applied.compose_each_result(b);
    let known = applied.evident_extreme(b, def == MaxOp::def());
    known.unwrap_or_else(|| MapOp::build(def, b, &applied.operands, applied.map).result(b).into())
}
