//! Casts of casts.

use terrace_api::prelude::*;

use super::replace;
use crate::fold::cast::format_of;
use crate::fold::{input_of, width_of};
use crate::{
    BitcastOp, ExtSIOp, ExtUIOp, IndexCastOp, IndexConversionOp, IntExtendOp, IntToFloatOp, SIToFPOp,
    ShRSIOp, ShRUIOp, TruncFOp, TruncIOp,
};

/// A value that was widened with zeros has no sign to extend.
pub fn extend_zeros(op: ExtSIOp, b: &mut Builder<'_>) -> Option<()> {
    let source = input_of::<ExtUIOp>(op.input(b), b)?;
    let extended = ExtUIOp::build(b, op.result(b).ty(b), source);
    replace(b, op, extended)
}

/// Dropping only some of the bits that were added is a shorter extension.
pub fn shorten_extension(op: TruncIOp, b: &mut Builder<'_>) -> Option<()> {
    let inner = op.input(b).defined_by::<IntExtendOp>(b)?;
    let (source, result) = (inner.input(b), op.result(b));
    if width_of(source, b) >= width_of(result, b) {
        return None;
    }
    let extended = IntExtendOp::build(inner.def(b), b, result.ty(b), source);
    replace(b, op, extended)
}

/// A shift need not bring in the sign if exactly those bits are dropped.
pub fn drop_shifted_sign(op: TruncIOp, b: &mut Builder<'_>) -> Option<()> {
    let shift = op.input(b).defined_by::<ShRSIOp>(b)?;
    let dropped = width_of(op.input(b), b)?.checked_sub(width_of(op.result(b), b)?)?;
    if b.constant_int(shift.rhs(b))?.to_shift_amount()? != dropped {
        return None;
    }
    let unsigned = ShRUIOp::build(b, shift.lhs(b), shift.rhs(b));
    unsigned.set_is_exact(b, shift.is_exact(b));
    let truncated = TruncIOp::build(b, op.result(b).ty(b), unsigned.result(b));
    replace(b, op, truncated)
}

/// Converts an integer straight to the narrow float, where rounding twice cannot differ from rounding once.
pub fn convert_directly(op: TruncFOp, b: &mut Builder<'_>) -> Option<()> {
    let inner = op.input(b).defined_by::<IntToFloatOp>(b).filter(|_| op.roundingmode(b).is_none())?;
    let (source, result) = (inner.input(b), op.result(b));
    let (wide, narrow) = (format_of(op.input(b), b)?, format_of(result, b)?);
    let magnitude_bits = width_of(source, b)?.checked_sub(inner.is::<SIToFPOp>(b).into())?;
    // Integers past the narrow format's range overflow either way.
    let bits_that_matter = magnitude_bits.min(narrow.max_exponent().unsigned_abs() + 1);
    if bits_that_matter > wide.precision() || !wide.has_infinity() {
        return None;
    }
    let direct = IntToFloatOp::build(inner.def(b), b, result.ty(b), source);
    replace(b, op, direct)
}

/// A cast there and back gives the value itself, unless the type between is narrower.
pub fn cancel_index_casts(op: IndexConversionOp, b: &mut Builder<'_>) -> Option<()> {
    let inner = op.input(b).defined_by::<IndexConversionOp>(b).filter(|inner| inner.def(b) == op.def(b))?;
    let source = inner.input(b);
    let is_lossless = source.ty(b) == op.result(b).ty(b) && width_of(source, b) <= width_of(op.input(b), b);
    is_lossless.then(|| b.replace_op(op, &[source]))
}

/// A cast to `index` widens by itself.
pub fn skip_extension(op: IndexConversionOp, b: &mut Builder<'_>) -> Option<()> {
    let extension = op.input(b).defined_by::<IntExtendOp>(b)?;
    if extension.is::<ExtSIOp>(b) != op.is::<IndexCastOp>(b) {
        return None;
    }
    let direct = IndexConversionOp::build(op.def(b), b, op.result(b).ty(b), extension.input(b));
    replace(b, op, direct)
}

/// Two bitcasts are one.
pub fn merge_bitcasts(op: BitcastOp, b: &mut Builder<'_>) -> Option<()> {
    let source = input_of::<BitcastOp>(op.input(b), b).filter(|&source| source != op.input(b))?;
    let direct = BitcastOp::build(b, op.result(b).ty(b), source);
    replace(b, op, direct)
}
