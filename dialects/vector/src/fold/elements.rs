//! Folds of ops that make a vector from scalars or bounds, or take one apart.

use terrace_api::prelude::*;

use super::number_of;
use crate::producers::splat_source;
use crate::*;

pub fn to_elements(op: ToElementsOp, b: &mut Builder<'_>) -> Option<Folded> {
    let source = op.source(b);
    if let Some(packed) = source.defined_by::<FromElementsOp>(b) {
        return Some(packed.iter_operands(b).collect());
    }
    Some(std::iter::repeat_n(splat_source(b, source)?, op.result_count(b)).collect())
}

pub fn from_elements(op: FromElementsOp, b: &mut Builder<'_>) -> Option<Folded> {
    let ty = op.dest(b).ty(b);
    if let Some(unpacked) = op.iter_operands(b).next()?.defined_by::<ToElementsOp>(b)
        && unpacked.source(b).ty(b) == ty
        && op.iter_operands(b).eq(unpacked.iter_results(b))
    {
        return Some(unpacked.source(b).into());
    }
    let numbers: Vec<Attr> =
        op.iter_operands(b).map(|element| number_of(b, element)).collect::<Option<_>>()?;
    Some(Attr::dense_from_attrs(ty, &numbers).into())
}

pub fn constant_mask(op: ConstantMaskOp, b: &mut Builder<'_>) -> Option<Folded> {
    Some(Attr::splat(op.result(b).ty(b), Attr::bool(op.uniform_value(b)?)).into())
}
