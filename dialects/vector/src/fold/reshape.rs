//! Folds of broadcasts, casts and transposes.

use terrace_api::prelude::*;
use terrace_shaped::reroute;

use super::{elements_of, number_of, poison_of, unchanged};
use crate::producers::{broadcast_source, shape_cast_source};
use crate::*;

pub fn broadcast(op: BroadcastOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (source, ty) = (op.source(b), op.vector(b).ty(b));
    unchanged(b, *op)
        .or_else(|| {
            // A cast that only adds or drops leading dimensions of size 1 changes nothing for a broadcast.
            let uncast = shape_cast_source(b, source).filter(|uncast| can_broadcast(uncast.ty(b), ty))?;
            let (from, to) = (dims_of(uncast.ty(b)), dims_of(source.ty(b)));
            (from.ends_with(&to) || to.ends_with(&from)).then(|| reroute(b, *op, 0, uncast))?
        })
        .or_else(|| Some(Attr::splat(ty, number_of(b, source)?).into()))
        .or_else(|| poison_of(b, source))
}

pub fn shape_cast(op: ShapeCastOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (source, ty) = (op.source(b), op.result(b).ty(b));
    let transposed = source.defined_by::<TransposeOp>(b).filter(|transpose| transpose.keeps_order(b));
    let in_same_order = shape_cast_source(b, source).or(transposed.map(|transpose| transpose.vector(b)));
    unchanged(b, *op)
        .or_else(|| reroute(b, *op, 0, in_same_order?))
        .or_else(|| broadcast_source(b, source).filter(|input| input.ty(b) == ty).map(Folded::from))
        .or_else(|| elements_of(b, source)?.reshape(ty).map(Folded::from))
        .or_else(|| poison_of(b, source))
}

pub fn bitcast(op: BitCastOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (source, ty) = (op.source(b), op.result(b).ty(b));
    unchanged(b, *op)
        .or_else(|| {
            let input = source.defined_by::<BitCastOp>(b)?.source(b);
            if input.ty(b) == ty { Some(input.into()) } else { reroute(b, *op, 0, input) }
        })
        .or_else(|| Some(Attr::splat(ty, repeated_bits(number_of(b, source)?, lane_of(ty))?).into()))
}

/// The number of type `wide` whose bits are those of `narrow`, several times over.
fn repeated_bits(narrow: Attr, wide: Type) -> Option<Attr> {
    if let Some(half) = narrow.as_float().filter(|_| narrow.ty() == Some(Type::F16) && wide == Type::F32) {
        return Some(Attr::float(Float::from_bits(FloatFormat::F32, half.bits() * 0x1_0001)));
    }
    let (from, to) = (narrow.ty()?.bit_width()?, wide.bit_width()?);
    if !narrow.ty()?.is_integer() || !wide.is_integer() || from >= to || to.checked_rem(from)? != 0 {
        return None;
    }
    let (mut bits, mut filled) = (narrow.as_apint()?.zext_or_trunc(to), from);
    while filled < to {
        bits = &bits | &bits.shl(filled);
        filled *= 2;
    }
    Some(Attr::from_apint(wide, &bits))
}

pub fn transpose(op: TransposeOp, b: &mut Builder<'_>) -> Option<Folded> {
    let (source, ty) = (op.vector(b), op.result(b).ty(b));
    (number_of(b, source).map(|number| Attr::splat(ty, number).into()))
        .or_else(|| poison_of(b, source))
        .or_else(|| unchanged(b, *op).filter(|_| op.keeps_order(b)))
}
