//! Folds of constants.
//!
//! Functions with inexact results fold only in `f32` and `f64`, through the maths library that the compiled
//! program would call. The `libm` crate supplies those that Rust does not take from that library.

use terrace_api::prelude::*;

/// A power of wider integers could take minutes.
const MAX_POWER_WIDTH: u32 = 4096;

/// Declares a fold for each function of one element.
macro_rules! folds {
    ($through:ident: $($name:ident = $($argument:expr),+;)*) => {$(
        pub fn $name(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
            $through(op, b, $($argument),+)
        }
    )*};
}

fn float(op: Op, b: &Builder<'_>, compute: &dyn Fn(Float) -> Option<Float>) -> Option<Folded> {
    fold_unary(op, b, compute)
}

fn native(x: Float, single: fn(f32) -> f32, double: fn(f64) -> f64) -> Option<Float> {
    match x.format() {
        FloatFormat::F32 => Some(single(x.to_f32()).into()),
        FloatFormat::F64 => Some(double(x.to_f64()).into()),
        _ => None,
    }
}

fn total(op: Op, b: &Builder<'_>, single: fn(f32) -> f32, double: fn(f64) -> f64) -> Option<Folded> {
    float(op, b, &|x| native(x, single, double))
}

folds! { total:
    trunc = f32::trunc, f64::trunc;
    round = f32::round, f64::round;
    exp = f32::exp, f64::exp;
    exp2 = f32::exp2, f64::exp2;
    expm1 = f32::exp_m1, f64::exp_m1;
    sin = f32::sin, f64::sin;
    cos = f32::cos, f64::cos;
    tan = f32::tan, f64::tan;
    asin = f32::asin, f64::asin;
    acos = f32::acos, f64::acos;
    atan = f32::atan, f64::atan;
    sinh = f32::sinh, f64::sinh;
    cosh = f32::cosh, f64::cosh;
    tanh = f32::tanh, f64::tanh;
    asinh = libm::asinhf, libm::asinh;
    acosh = libm::acoshf, libm::acosh;
    atanh = libm::atanhf, libm::atanh;
    erf = libm::erff, libm::erf;
    erfc = libm::erfcf, libm::erfc;
}

fn unless_negative(
    op: Op,
    b: &Builder<'_>,
    single: fn(f32) -> f32,
    double: fn(f64) -> f64,
) -> Option<Folded> {
    float(op, b, &|x| native(x, single, double).filter(|_| !x.is_negative()))
}

folds! { unless_negative:
    sqrt = f32::sqrt, f64::sqrt;
    log = f32::ln, f64::ln;
    log2 = f32::log2, f64::log2;
    log10 = f32::log10, f64::log10;
}

folds! { float:
    absf = &|x| Some(x.abs());
    ceil = &|x| x.round_to_integral(Rounding::Upward);
    floor = &|x| x.round_to_integral(Rounding::Downward);
    roundeven = &|x| x.round_to_integral(Rounding::NearestEven);
    log1p = &|x| native(x, f32::ln_1p, f64::ln_1p).filter(|_| !x.is_negative() || x.to_f64() >= -1.0);
}

fn native_pair(
    op: Op,
    b: &Builder<'_>,
    single: fn(f32, f32) -> f32,
    double: fn(f64, f64) -> f64,
) -> Option<Folded> {
    fold_binary(op, b, |x: Float, y| match x.format() {
        FloatFormat::F32 => Some(Float::from(single(x.to_f32(), y.to_f32()))),
        FloatFormat::F64 => Some(Float::from(double(x.to_f64(), y.to_f64()))),
        _ => None,
    })
}

folds! { native_pair:
    atan2 = f32::atan2, f64::atan2;
    powf = f32::powf, f64::powf;
}

pub fn copysign(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    fold_binary(op, b, |x: Float, y| Some(x.copy_sign(y)))
}

fn test(op: Op, b: &Builder<'_>, holds: fn(Float) -> bool) -> Option<Folded> {
    let outcome = holds(b.constant_float(op.operand(b, 0))?);
    Attr::number(op.result(b, 0).ty(b), outcome.into()).map(Folded::from)
}

folds! { test:
    isfinite = Float::is_finite;
    isinf = Float::is_infinite;
    isnan = Float::is_nan;
    isnormal = Float::is_normal;
}

fn count(op: Op, b: &Builder<'_>, bits: fn(&ApInt) -> u32) -> Option<Folded> {
    fold_unary(op, b, |x: ApInt| Some(ApInt::from_u64(x.width(), bits(&x).into())))
}

folds! { count:
    ctlz = ApInt::leading_zeros;
    cttz = ApInt::trailing_zeros;
    ctpop = ApInt::count_ones;
}

pub fn absi(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    fold_unary(op, b, |x: ApInt| Some(x.abs()))
}

pub fn ipowi(op: Op, b: &mut Builder<'_>) -> Option<Folded> {
    fold_binary(op, b, |base: ApInt, exponent| {
        // Only 1 and -1 have a reciprocal that is not rounded to zero, and each is its own.
        if exponent.is_negative() && !base.abs().is_one() {
            return (!base.is_zero()).then(|| ApInt::zero(base.width()));
        }
        (base.width() <= MAX_POWER_WIDTH).then(|| base.pow(&exponent))
    })
}
