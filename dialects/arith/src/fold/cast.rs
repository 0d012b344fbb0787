//! Casts.

use terrace_api::prelude::*;

use super::{input_of, width_of};
use crate::{
    BitcastOp, ExtFOp, ExtSIOp, ExtUIOp, FPToSIOp, FastMathFlags, FloatToIntOp, IndexCastOp,
    IndexConversionOp, IntExtendOp, IntToFloatOp, SIToFPOp, TruncFOp, TruncIOp,
};

/// The format of the elements of `value`.
pub fn format_of(value: Value, ir: &Ir) -> Option<FloatFormat> {
    value.ty(ir).element_or_self().float_format()
}

/// Makes a cast read `source` instead.
fn bypass(op: impl Into<Op>, b: &mut Builder<'_>, source: Value) -> Option<Folded> {
    b.set_operand(op, 0, source);
    Some(Folded::InPlace)
}

fn resize(op: Op, b: &Builder<'_>, is_signed: bool) -> Option<Folded> {
    let width = width_of(op.result(b, 0), b)?;
    fold_unary(op, b, |x: ApInt| {
        Some(if is_signed { x.sext_or_trunc(width) } else { x.zext_or_trunc(width) })
    })
}

pub fn extend_unsigned(op: ExtUIOp, b: &mut Builder<'_>) -> Option<Folded> {
    match input_of::<ExtUIOp>(op.input(b), b) {
        Some(source) => bypass(op, b, source),
        None => resize(op.into(), b, false),
    }
}

pub fn extend_signed(op: ExtSIOp, b: &mut Builder<'_>) -> Option<Folded> {
    match input_of::<ExtSIOp>(op.input(b), b) {
        Some(source) => bypass(op, b, source),
        None => resize(op.into(), b, true),
    }
}

pub fn truncate(op: TruncIOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (input, result) = (op.input(b), op.result(b));
    if let Some(source) = input_of::<IntExtendOp>(input, b) {
        if source.ty(b) == result.ty(b) {
            return Some(source.into());
        }
        if width_of(source, b) > width_of(result, b) {
            return bypass(op, b, source);
        }
    }
    if let Some(inner) = input.defined_by::<TruncIOp>(b) {
        // The outer flags say nothing of the bits that the inner op drops.
        op.set_overflow_flags(b, op.overflow_flags(b) & inner.overflow_flags(b));
        return bypass(op, b, inner.input(b));
    }
    resize(*op, b, false)
}

pub fn index_cast(op: IndexConversionOp, b: &mut Builder<'_>) -> Option<Folded> {
    resize(*op, b, op.is::<IndexCastOp>(b))
}

/// Converts a constant if that loses nothing, so that no rounding mode matters.
fn convert_exactly(op: Op, b: &Builder<'_>) -> Option<Folded> {
    let format = format_of(op.result(b, 0), b)?;
    fold_unary(op, b, |x: Float| {
        x.convert(format, Rounding::NearestEven)?.exact().filter(|_| !x.is_signaling())
    })
}

pub fn extend_float(op: ExtFOp, b: &mut Builder<'_>) -> Option<Folded> {
    let may_contract =
        |flags: Option<FastMathFlags>| flags.is_some_and(|flags| flags.contains(FastMathFlags::CONTRACT));
    if let Some(inner) = op.input(b).defined_by::<TruncFOp>(b)
        && inner.input(b).ty(b) == op.result(b).ty(b)
        && may_contract(op.fastmath(b))
        && may_contract(inner.fastmath(b))
    {
        return Some(inner.input(b).into());
    }
    convert_exactly(*op, b)
}

/// Whether `wide` has every value of `narrow`.
fn covers(wide: FloatFormat, narrow: FloatFormat) -> bool {
    wide.max_exponent() >= narrow.max_exponent()
        && wide.min_exponent() <= narrow.min_exponent()
        && wide.precision() >= narrow.precision()
        && [FloatFormat::has_negative_zero, FloatFormat::has_infinity, FloatFormat::has_nan]
            .iter()
            .all(|has| has(wide) || !has(narrow))
}

pub fn truncate_float(op: TruncFOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (input, result) = (op.input(b), op.result(b));
    if let Some(source) = input_of::<ExtFOp>(input, b)
        && covers(format_of(input, b)?, format_of(source, b)?)
    {
        if source.ty(b) == result.ty(b) {
            return Some(source.into());
        }
        if width_of(source, b) > width_of(result, b) {
            return bypass(op, b, source);
        }
    }
    convert_exactly(*op, b)
}

pub fn int_to_float(op: IntToFloatOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (format, is_signed) = (format_of(op.result(b), b)?, op.is::<SIToFPOp>(b));
    fold_unary(op, b, |x: ApInt| Some(Float::from_int(format, &x, is_signed, Rounding::NearestEven)?.value))
}

pub fn float_to_int(op: FloatToIntOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (width, is_signed) = (width_of(op.result(b), b)?, op.is::<FPToSIOp>(b));
    fold_unary(op, b, |x: Float| Some(x.to_int(width, is_signed, Rounding::TowardZero)?.value))
}

pub fn bitcast(op: BitcastOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (input, ty) = (op.input(b), op.result(b).ty(b));
    if input.ty(b) == ty {
        return Some(input.into());
    }
    let constant = b.constant(input)?;
    if is_poison(constant) {
        return Some(constant.into());
    }
    if ty.is_shaped() {
        return constant.as_elements()?.bitcast(ty.element_or_self()).map(Folded::from);
    }
    let bits = constant.as_apint().or_else(|| Some(constant.as_float()?.to_bit_pattern()))?;
    Some(match ty.float_format() {
        Some(format) => Attr::float(Float::from_bit_pattern(format, &bits)).into(),
        None => Attr::from_apint(ty, &bits).into(),
    })
}
