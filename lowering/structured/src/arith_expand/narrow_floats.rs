//! Casts to and from narrow floats, as integer arithmetic on their bits.

use terrace_api::prelude::*;
use terrace_arith::*;
use terrace_conversion::Conversion;

use super::{ArithExpand, can_hold_constants, cast, cast_type, constant_like};
use crate::arithmetic::Arithmetic;

/// The magnitudes of `f4E2M1FN`, in the order of their encodings.
const F4_MAGNITUDES: [f32; 8] = [0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0];
const F32_FRACTION_BITS: i64 = 23;

type Cast = fn(&mut Builder<'_>, Value) -> Value;

fn power_of_two_type() -> Type {
    Type::float(FloatFormat::F8E8M0FNU)
}

fn four_bit_type() -> Type {
    Type::float(FloatFormat::F4E2M1FN)
}

impl ArithExpand {
    pub(super) fn add_narrow_casts(&self, conversion: &mut Conversion) {
        let formats: [(bool, Type, Cast, Cast); 3] = [
            (self.include_bf16, Type::BF16, extend_bf16, truncate_to_bf16),
            (self.include_f8e8m0, power_of_two_type(), extend_power_of_two, truncate_to_power_of_two),
            (self.include_f4e2m1, four_bit_type(), extend_four_bits, truncate_to_four_bits),
        ];
        for (_, narrow, extend, truncate) in formats.into_iter().filter(|format| format.0) {
            // The way through `f32` must not round, or else the result would be rounded twice.
            let is_partner =
                move |wide: Type| wide == Type::F32 || (narrow != Type::BF16 && wide.bit_width() > Some(8));
            conversion.pattern(ExtFOp::def(), move |op: ExtFOp, c| {
                let (input, wide) = (op.input(c), op.result(c).ty(c).element_or_self());
                (input.ty(c).element_or_self() == narrow
                    && is_partner(wide)
                    && can_hold_constants(input.ty(c)))
                .then_some(())?;
                let single = extend(c, input);
                let result = convert(c, single, wide);
                c.replace(op, &[result]);
                Some(())
            });
            conversion.pattern(TruncFOp::def(), move |op: TruncFOp, c| {
                let (input, ty) = (op.input(c), op.result(c).ty(c));
                let wide = input.ty(c).element_or_self();
                let is_plain =
                    op.roundingmode(c).is_none() && is_partner(wide) && wide.bit_width() <= Some(32);
                (ty.element_or_self() == narrow && is_plain && can_hold_constants(ty)).then_some(())?;
                let single = convert(c, input, Type::F32);
                let result = truncate(c, single);
                c.replace(op, &[result]);
                Some(())
            });
        }
    }
}

/// Extends or truncates floats to `element`, by way of `f32` if they are as wide.
pub fn convert(b: &mut Builder<'_>, value: Value, element: Type) -> Value {
    let from = value.ty(b).element_or_self();
    match from.bit_width().cmp(&element.bit_width()) {
        _ if from == element => value,
        std::cmp::Ordering::Less => cast(b, ExtFOp::def(), value, element),
        std::cmp::Ordering::Greater => cast(b, TruncFOp::def(), value, element),
        std::cmp::Ordering::Equal => {
            let wide = cast(b, ExtFOp::def(), value, Type::F32);
            cast(b, TruncFOp::def(), wide, element)
        }
    }
}

/// The power of two that a scale stands for, as an `element`.
fn scale_factor(b: &mut Builder<'_>, scale: Value, element: Type) -> Value {
    let power = convert(b, scale, power_of_two_type());
    convert(b, power, element)
}

pub fn extend_and_scale(b: &mut Builder<'_>, op: Op, input: Value, scale: Value) -> Value {
    let element = op.result(b, 0).ty(b).element_or_self();
    let (factor, wide) = (scale_factor(b, scale, element), convert(b, input, element));
    b.binary(MulFOp::def(), wide, factor)
}

pub fn scale_and_truncate(b: &mut Builder<'_>, op: Op, input: Value, scale: Value) -> Value {
    let (wide, narrow) = (input.ty(b).element_or_self(), op.result(b, 0).ty(b).element_or_self());
    let factor = scale_factor(b, scale, wide);
    let scaled = b.binary(DivFOp::def(), input, factor);
    let result = convert(b, scaled, narrow);
    if let Some(truncation) = result.defining_op(b) {
        b.set_attr_of(truncation, TruncFOp::ROUNDINGMODE, op.attr_of(b, ScalingTruncFOp::ROUNDINGMODE));
    }
    result
}

pub fn with_constant(b: &mut Builder<'_>, def: &'static OpDef, value: Value, constant: i64) -> Value {
    let constant = constant_like(b, value, constant);
    b.binary(def, value, constant)
}

pub fn compare_with(b: &mut Builder<'_>, predicate: CmpIPredicate, value: Value, constant: i64) -> Value {
    let constant = constant_like(b, value, constant);
    b.compare(predicate, value, constant)
}

/// `constant` where `condition` holds, and `value` elsewhere.
pub fn overwrite(b: &mut Builder<'_>, value: Value, condition: Value, constant: i64) -> Value {
    let constant = constant_like(b, value, constant);
    b.select(condition, constant, value)
}

/// The bits of floats of this `width`, in an `i32` each.
pub fn wide_bits(b: &mut Builder<'_>, value: Value, width: u32) -> Value {
    let bits = cast(b, BitcastOp::def(), value, Type::integer(width));
    cast(b, ExtUIOp::def(), bits, Type::I32)
}

pub fn from_wide_bits(b: &mut Builder<'_>, bits: Value, width: u32, element: Type) -> Value {
    let bits = cast(b, TruncIOp::def(), bits, Type::integer(width));
    cast(b, BitcastOp::def(), bits, element)
}

fn extend_bf16(b: &mut Builder<'_>, value: Value) -> Value {
    let bits = wide_bits(b, value, 16);
    let bits = with_constant(b, ShLIOp::def(), bits, 16);
    cast(b, BitcastOp::def(), bits, Type::F32)
}

/// Adds just under a half, and the last bit that is kept, so that ties round to even.
fn truncate_to_bf16(b: &mut Builder<'_>, value: Value) -> Value {
    let is_nan = CmpFOp::build(b, value, value, CmpFPredicate::Une).result(b);
    let integers = cast_type(value.ty(b), Type::I32);
    let under_half = ConstantOp::integer(b, integers, 0x7fff);
    let nan = ConstantOp::integer(b, cast_type(integers, Type::I16), 0x7fc0);
    let [shift, one] = [16, 1].map(|number| ConstantOp::integer(b, integers, number));
    let bits = cast(b, BitcastOp::def(), value, Type::I32);
    let kept = b.binary(ShRUIOp::def(), bits, shift);
    let last = b.binary(AndIOp::def(), kept, one);
    let bias = b.binary(AddIOp::def(), last, under_half);
    let rounded = b.binary(AddIOp::def(), bits, bias);
    let rounded = b.binary(ShRUIOp::def(), rounded, shift);
    let rounded = cast(b, TruncIOp::def(), rounded, Type::I16);
    let bits = b.select(is_nan, nan, rounded);
    cast(b, BitcastOp::def(), bits, Type::BF16)
}

/// The eight bits are the exponent of an `f32`, but all ones are NaN, and all zeros are 2^-127.
pub fn extend_power_of_two(b: &mut Builder<'_>, value: Value) -> Value {
    let exponent = wide_bits(b, value, 8);
    let mut bits = with_constant(b, ShLIOp::def(), exponent, F32_FRACTION_BITS);
    for (special, encoding) in [(0xff, -1), (0, 1 << (F32_FRACTION_BITS - 1))] {
        let is_special = compare_with(b, CmpIPredicate::Eq, exponent, special);
        bits = overwrite(b, bits, is_special, encoding);
    }
    cast(b, BitcastOp::def(), bits, Type::F32)
}

/// Keeps the exponent alone.
pub fn truncate_to_power_of_two(b: &mut Builder<'_>, value: Value) -> Value {
    let bits = cast(b, BitcastOp::def(), value, Type::I32);
    let exponent = with_constant(b, ShRUIOp::def(), bits, F32_FRACTION_BITS);
    from_wide_bits(b, exponent, 8, power_of_two_type())
}

fn extend_four_bits(b: &mut Builder<'_>, value: Value) -> Value {
    let code = wide_bits(b, value, 4);
    let position = with_constant(b, AndIOp::def(), code, 0b111);
    let mut bits = constant_like(b, code, 0);
    for (index, magnitude) in (0..).zip(F4_MAGNITUDES).skip(1) {
        let is_this = compare_with(b, CmpIPredicate::Eq, position, index);
        bits = overwrite(b, bits, is_this, magnitude.to_bits().into());
    }
    let sign = with_constant(b, AndIOp::def(), code, 0b1000);
    let sign = with_constant(b, ShLIOp::def(), sign, 28);
    let bits = b.binary(OrIOp::def(), bits, sign);
    cast(b, BitcastOp::def(), bits, Type::F32)
}

/// The bits of magnitudes are ordered as those are. A tie goes to the even encoding, and too much to the largest.
fn truncate_to_four_bits(b: &mut Builder<'_>, value: Value) -> Value {
    let bits = cast(b, BitcastOp::def(), value, Type::I32);
    let magnitude = with_constant(b, AndIOp::def(), bits, i32::MAX.into());
    let mut code = constant_like(b, bits, 0);
    for (index, pair) in (1..).zip(F4_MAGNITUDES.windows(2)) {
        let predicate = if index % 2 == 0 { CmpIPredicate::Uge } else { CmpIPredicate::Ugt };
        let is_past = compare_with(b, predicate, magnitude, pair[0].midpoint(pair[1]).to_bits().into());
        code = overwrite(b, code, is_past, index);
    }
    let sign = with_constant(b, ShRUIOp::def(), bits, 28);
    let sign = with_constant(b, AndIOp::def(), sign, 0b1000);
    let code = b.binary(OrIOp::def(), code, sign);
    from_wide_bits(b, code, 4, four_bit_type())
}
