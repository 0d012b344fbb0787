//! `--arith-emulate-small-floats`.

use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate::{Eq, Ne, Ugt, Ult};
use terrace_arith::*;
use terrace_rewrite::{Pass, PassContext, for_each_body, ops_in_body};
use terrace_vector as vector;

use super::narrow_floats::{
    compare_with, convert, extend_power_of_two, from_wide_bits, overwrite, truncate_to_power_of_two,
    wide_bits, with_constant,
};
use super::{can_hold_constants, cast, cast_type};
use crate::arithmetic::Arithmetic;

/// Computes with floats of 8 bits or fewer in a wider type, and converts them with integer arithmetic.
///
/// Each op rounds its result once, to the nearest, as its fold does. What only moves such floats stays as it is.
#[derive(Clone, Debug, Default)]
pub struct EmulateSmallFloats;

impl Pass for EmulateSmallFloats {
    const NAME: &str = "arith-emulate-small-floats";
    const DOC: &str = "Computes with floats of 8 bits or fewer by way of wider ones";

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        for_each_body(ir, op, |ir, root| {
            for op in ops_in_body(ir, root) {
                let is_small =
                    |value: Value| small_format(value.ty(ir)).is_some() && can_hold_constants(value.ty(ir));
                if op.iter_operands(ir).chain(op.iter_results(ir)).any(is_small) && computes(ir, op) {
                    emulate(&mut Builder::before(ir, op), op);
                }
            }
        });
        Ok(())
    }
}

fn small_format(ty: Type) -> Option<FloatFormat> {
    ty.element_or_self().float_format().filter(|format| format.width() <= 8)
}

fn computes(ir: &Ir, op: Op) -> bool {
    let on_vectors = [
        vector::ContractionOp::def(),
        vector::FmaOp::def(),
        vector::MultiDimReductionOp::def(),
        vector::OuterProductOp::def(),
        vector::PrintOp::def(),
        vector::ReductionOp::def(),
        vector::ScanOp::def(),
    ];
    let left_alone =
        [ConstantOp::def(), BitcastOp::def(), SelectOp::def(), ScalingExtFOp::def(), ScalingTruncFOp::def()];
    let (def, rounding) = (op.def(ir), op.cast::<TruncFOp>(ir).and_then(|op| op.roundingmode(ir)));
    (matches!(def.dialect, "arith" | "math") && !left_alone.contains(&def) || on_vectors.contains(&def))
        && rounding.is_none_or(|mode| mode == RoundingMode::ToNearestEven)
        && vector::MaskOp::around(ir, op).is_none()
}

fn emulate(b: &mut Builder<'_>, op: Op) {
    let (operands, types) = (op.operands(b), op.result_types(b));
    let widen =
        |operand: Value| small_format(operand.ty(b)).map_or(operand, |format| extend(b, operand, format));
    let mut wide: Values = operands.into_iter().map(widen).collect();
    if !op.is::<ExtFOp>(b) && !op.is::<TruncFOp>(b) {
        let mut spec = OpSpec::of(b, op);
        spec.operands = wide;
        for ty in spec.result_types.iter_mut().filter(|ty| small_format(**ty).is_some()) {
            *ty = cast_type(*ty, Type::F32);
        }
        wide = b.create(&spec).results(b);
    }
    let narrow = |(value, ty): (Value, Type)| match small_format(ty) {
        Some(format) => truncate(b, value, format),
        None => convert(b, value, ty.element_or_self()),
    };
    let results: Values = wide.into_iter().zip(types).map(narrow).collect();
    b.replace_op(op, &results);
}

/// What the conversions need to know of a format that has a sign and subnormal numbers.
struct Encoding {
    fraction_bits: i64,
    /// The least number above zero.
    quantum: f64,
    least_normal: f64,
    sign_bit: i64,
    largest: i64,
    nan: Option<i64>,
}

impl Encoding {
    fn of(format: FloatFormat) -> Self {
        let least_normal = Float::smallest_normal(format, false);
        Self {
            fraction_bits: least_normal.bits().ilog2().into(),
            quantum: Float::smallest(format, false).to_f64(),
            least_normal: least_normal.to_f64(),
            sign_bit: 1 << (format.width() - 1),
            largest: Float::largest(format, false).bits() as i64,
            nan: Float::nan(format).map(|nan| nan.bits() as i64),
        }
    }
}

fn float_like(b: &mut Builder<'_>, like: Value, value: Attr) -> Value {
    let ty = like.ty(b);
    ConstantOp::of(b, if ty.is_shaped() { Attr::splat(ty, value) } else { value })
}

/// The same number as an `f32`.
fn extend(b: &mut Builder<'_>, value: Value, format: FloatFormat) -> Value {
    if format == FloatFormat::F8E8M0FNU {
        return extend_power_of_two(b, value);
    }
    let Encoding { fraction_bits, quantum, least_normal, sign_bit, largest, nan } = Encoding::of(format);
    let bits_of = |number: f32| i64::from(number.to_bits());
    let code = wide_bits(b, value, format.width());
    let magnitude = with_constant(b, AndIOp::def(), code, sign_bit - 1);

    let normal = with_constant(b, ShLIOp::def(), magnitude, 23 - fraction_bits);
    let normal = with_constant(b, AddIOp::def(), normal, bits_of(least_normal as f32) - (1 << 23));
    let steps = cast(b, SIToFPOp::def(), magnitude, Type::F32);
    let step = float_like(b, steps, Attr::f32(quantum as f32));
    let subnormal = b.binary(MulFOp::def(), steps, step);
    let subnormal = cast(b, BitcastOp::def(), subnormal, Type::I32);
    let is_subnormal = compare_with(b, Ult, magnitude, 1 << fraction_bits);
    let mut bits = b.select(is_subnormal, subnormal, normal);

    let is_special = if nan == Some(sign_bit) {
        compare_with(b, Eq, code, sign_bit)
    } else {
        compare_with(b, Ugt, magnitude, largest)
    };
    bits = overwrite(b, bits, is_special, bits_of(f32::NAN));
    if let Some(infinity) = Float::infinity(format, false) {
        let is_infinite = compare_with(b, Eq, magnitude, infinity.bits() as i64);
        bits = overwrite(b, bits, is_infinite, bits_of(f32::INFINITY));
    }
    let sign = with_constant(b, AndIOp::def(), code, sign_bit);
    let sign = with_constant(b, ShLIOp::def(), sign, (32 - format.width()).into());
    let bits = b.binary(OrIOp::def(), bits, sign);
    cast(b, BitcastOp::def(), bits, Type::F32)
}

/// The nearest number of `format`. The way leads through `f64`, so that nothing is rounded twice.
fn truncate(b: &mut Builder<'_>, value: Value, format: FloatFormat) -> Value {
    if format == FloatFormat::F8E8M0FNU {
        let single = convert(b, value, Type::F32);
        return truncate_to_power_of_two(b, single);
    }
    let Encoding { fraction_bits, quantum, least_normal, sign_bit, largest, nan } = Encoding::of(format);
    let (bits_of, dropped) = (|number: f64| number.to_bits().cast_signed(), 52 - fraction_bits);
    let double = convert(b, value, Type::F64);
    let bits = cast(b, BitcastOp::def(), double, Type::I64);
    let magnitude = with_constant(b, AndIOp::def(), bits, i64::MAX);

    // Adds just under a half, and the last bit that is kept, so that ties round to even.
    let rebased = with_constant(b, SubIOp::def(), magnitude, bits_of(least_normal) - (1 << 52));
    let last = with_constant(b, ShRUIOp::def(), rebased, dropped);
    let last = with_constant(b, AndIOp::def(), last, 1);
    let normal = with_constant(b, AddIOp::def(), rebased, (1 << (dropped - 1)) - 1);
    let normal = b.binary(AddIOp::def(), normal, last);
    let normal = with_constant(b, ShRUIOp::def(), normal, dropped);
    // The last place of this sum is worth one quantum, so the addition does the rounding.
    let anchor = quantum * (1u64 << 52) as f64;
    let (absolute, addend) =
        (cast(b, BitcastOp::def(), magnitude, Type::F64), float_like(b, double, Attr::f64(anchor)));
    let sum = b.binary(AddFOp::def(), absolute, addend);
    let sum = cast(b, BitcastOp::def(), sum, Type::I64);
    let subnormal = with_constant(b, SubIOp::def(), sum, bits_of(anchor));
    let is_subnormal = compare_with(b, Ult, magnitude, bits_of(least_normal));
    let mut code = b.select(is_subnormal, subnormal, normal);

    let too_large =
        Float::infinity(format, false).map(|infinity| infinity.bits() as i64).or(nan).unwrap_or(largest);
    let (overflows, is_nan) =
        (compare_with(b, Ugt, code, largest), compare_with(b, Ugt, magnitude, bits_of(f64::INFINITY)));
    code = overwrite(b, code, overflows, too_large);
    code = overwrite(b, code, is_nan, nan.unwrap_or(0));
    let sign = with_constant(b, ShRUIOp::def(), bits, (64 - format.width()).into());
    let sign = with_constant(b, AndIOp::def(), sign, sign_bit);
    let mut signed = b.binary(OrIOp::def(), code, sign);
    if nan == Some(sign_bit) {
        // The place of -0 is taken.
        let has_sign = compare_with(b, Ne, code, 0);
        signed = b.select(has_sign, signed, code);
    }
    from_wide_bits(b, signed, format.width(), Type::float(format))
}
