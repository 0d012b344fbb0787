use terrace_api::prelude::*;
use terrace_arith::{FastMathFlags, bool_like, name_results_as_declared};

use crate::fold;

ops! { dialect "math";
    /// A function of one float.
    FloatUnaryOp {
        operands(value: FLOAT_LIKE) attributes(fastmath: FastMathFlags = FastMathFlags::NONE)
        results(result: FLOAT_LIKE) same_type(value, result) traits(Pure, Elementwise)
        format(value ("fastmath" "" fastmath^)? attr_dict ":" type(result))
    }
    /// The magnitude.
    AbsFOp = "absf" { family(FloatUnaryOp) fold(fold::absf) }
    /// Rounds up to a whole number.
    CeilOp = "ceil" { family(FloatUnaryOp) fold(fold::ceil) }
    /// Rounds down to a whole number.
    FloorOp = "floor" { family(FloatUnaryOp) fold(fold::floor) }
    /// Rounds towards zero to a whole number.
    TruncOp = "trunc" { family(FloatUnaryOp) fold(fold::trunc) }
    /// Rounds to the nearest whole number, and away from zero on a tie.
    RoundOp = "round" { family(FloatUnaryOp) fold(fold::round) }
    /// Rounds to the nearest whole number, and to the even one on a tie.
    RoundEvenOp = "roundeven" { family(FloatUnaryOp) fold(fold::roundeven) }
    /// The square root.
    SqrtOp = "sqrt" { family(FloatUnaryOp) fold(fold::sqrt) }
    /// One over the square root.
    RsqrtOp = "rsqrt" { family(FloatUnaryOp) }
    /// The cube root.
    CbrtOp = "cbrt" { family(FloatUnaryOp) }
    /// `e` to a power.
    ExpOp = "exp" { family(FloatUnaryOp) fold(fold::exp) }
    /// 2 to a power.
    Exp2Op = "exp2" { family(FloatUnaryOp) fold(fold::exp2) }
    /// `exp(x) - 1`, accurate near zero.
    ExpM1Op = "expm1" { family(FloatUnaryOp) fold(fold::expm1) }
    /// The natural logarithm.
    LogOp = "log" { family(FloatUnaryOp) fold(fold::log) }
    /// The logarithm to base 2.
    Log2Op = "log2" { family(FloatUnaryOp) fold(fold::log2) }
    /// The logarithm to base 10.
    Log10Op = "log10" { family(FloatUnaryOp) fold(fold::log10) }
    /// `log(1 + x)`, accurate near zero.
    Log1pOp = "log1p" { family(FloatUnaryOp) fold(fold::log1p) }
    /// The sine of an angle in radians.
    SinOp = "sin" { family(FloatUnaryOp) fold(fold::sin) }
    /// The cosine of an angle in radians.
    CosOp = "cos" { family(FloatUnaryOp) fold(fold::cos) }
    /// The tangent of an angle in radians.
    TanOp = "tan" { family(FloatUnaryOp) fold(fold::tan) }
    /// The inverse sine.
    AsinOp = "asin" { family(FloatUnaryOp) fold(fold::asin) }
    /// The inverse cosine.
    AcosOp = "acos" { family(FloatUnaryOp) fold(fold::acos) }
    /// The inverse tangent.
    AtanOp = "atan" { family(FloatUnaryOp) fold(fold::atan) }
    /// The hyperbolic sine.
    SinhOp = "sinh" { family(FloatUnaryOp) fold(fold::sinh) }
    /// The hyperbolic cosine.
    CoshOp = "cosh" { family(FloatUnaryOp) fold(fold::cosh) }
    /// The hyperbolic tangent.
    TanhOp = "tanh" { family(FloatUnaryOp) fold(fold::tanh) }
    /// The inverse hyperbolic sine.
    AsinhOp = "asinh" { family(FloatUnaryOp) fold(fold::asinh) }
    /// The inverse hyperbolic cosine.
    AcoshOp = "acosh" { family(FloatUnaryOp) fold(fold::acosh) }
    /// The inverse hyperbolic tangent.
    AtanhOp = "atanh" { family(FloatUnaryOp) fold(fold::atanh) }
    /// The error function.
    ErfOp = "erf" { family(FloatUnaryOp) fold(fold::erf) }
    /// `1 - erf(x)`, accurate for a large `x`.
    ErfcOp = "erfc" { family(FloatUnaryOp) fold(fold::erfc) }
    /// The sine and the cosine of one angle.
    SincosOp = "sincos" {
        operands(value: FLOAT_LIKE) attributes(fastmath: FastMathFlags = FastMathFlags::NONE)
        results(sin: FLOAT_LIKE, cos: FLOAT_LIKE) same_type(value, sin, cos) traits(Pure, Elementwise)
        format(value ("fastmath" "" fastmath^)? attr_dict ":" type(value)) result_names(name_results_as_declared)
    }

    /// A function of two floats.
    FloatBinaryOp {
        operands(lhs: FLOAT_LIKE, rhs: FLOAT_LIKE) attributes(fastmath: FastMathFlags = FastMathFlags::NONE)
        results(result: FLOAT_LIKE) same_type(lhs, rhs, result) traits(Pure, Elementwise)
        format(lhs "," rhs ("fastmath" "" fastmath^)? attr_dict ":" type(result))
    }
    /// The angle of the point whose height is `lhs` and whose width is `rhs`.
    Atan2Op = "atan2" { family(FloatBinaryOp) fold(fold::atan2) }
    /// The magnitude of `lhs` with the sign of `rhs`.
    CopySignOp = "copysign" { family(FloatBinaryOp) fold(fold::copysign) }
    /// A float to the power of a float.
    PowFOp = "powf" { family(FloatBinaryOp) fold(fold::powf) }
    /// A float to the power of a signed integer.
    FPowIOp = "fpowi" {
        operands(lhs: FLOAT_LIKE, rhs: SIGNLESS_INTEGER_OR_INDEX_LIKE) results(result: FLOAT_LIKE)
        attributes(fastmath: FastMathFlags = FastMathFlags::NONE)
        same_type(lhs, result) traits(Pure, Elementwise, SameOperandsAndResultShape)
        format(lhs "," rhs ("fastmath" "" fastmath^)? attr_dict ":" type(lhs) "," type(rhs))
    }
    /// `lhs * rhs + addend`, rounded once.
    FmaOp = "fma" {
        operands(lhs: FLOAT_LIKE, rhs: FLOAT_LIKE, addend: FLOAT_LIKE) results(result: FLOAT_LIKE)
        attributes(fastmath: FastMathFlags = FastMathFlags::NONE)
        same_type(lhs, rhs, addend, result) traits(Pure, Elementwise)
        format(lhs "," rhs "," addend ("fastmath" "" fastmath^)? attr_dict ":" type(result))
    }
    /// The float from `min` to `max` that is nearest to `value`.
    ClampFOp = "clampf" {
        operands(value: FLOAT_LIKE, min: FLOAT_LIKE, max: FLOAT_LIKE) results(result: FLOAT_LIKE)
        attributes(fastmath: FastMathFlags = FastMathFlags::NONE)
        same_type(value, min, max, result) traits(Pure, Elementwise)
        format(value "to" " " "[" min "," max "]" ("fastmath" "" fastmath^)? attr_dict ":" type(result))
    }

    /// Asks what kind of value a float is.
    FloatTestOp {
        operands(value: FLOAT_LIKE) attributes(fastmath: FastMathFlags = FastMathFlags::NONE)
        results(result: BOOL_LIKE) derive(result = bool_like(value)) traits(Pure, Elementwise)
        format(value attr_dict ":" type(value))
    }
    /// Whether a float is neither infinite nor NaN.
    IsFiniteOp = "isfinite" { family(FloatTestOp) fold(fold::isfinite) }
    /// Whether a float is infinite.
    IsInfOp = "isinf" { family(FloatTestOp) fold(fold::isinf) }
    /// Whether a float is NaN.
    IsNaNOp = "isnan" { family(FloatTestOp) fold(fold::isnan) }
    /// Whether a float is finite, and neither zero nor subnormal.
    IsNormalOp = "isnormal" { family(FloatTestOp) fold(fold::isnormal) }

    /// A function of one integer.
    IntUnaryOp {
        operands(value: SIGNLESS_INTEGER_OR_INDEX_LIKE) results(result: SIGNLESS_INTEGER_OR_INDEX_LIKE)
        same_type(value, result) traits(Pure, Elementwise) format(value attr_dict ":" type(result))
    }
    /// The magnitude of a signed integer.
    AbsIOp = "absi" { family(IntUnaryOp) fold(fold::absi) }
    /// The number of zeros above the highest set bit.
    CountLeadingZerosOp = "ctlz" { family(IntUnaryOp) fold(fold::ctlz) }
    /// The number of zeros below the lowest set bit.
    CountTrailingZerosOp = "cttz" { family(IntUnaryOp) fold(fold::cttz) }
    /// The number of set bits.
    CtPopOp = "ctpop" { family(IntUnaryOp) fold(fold::ctpop) }
    /// A signed integer to the power of another, rounded towards zero.
    IPowIOp = "ipowi" {
        operands(lhs: SIGNLESS_INTEGER_OR_INDEX_LIKE, rhs: SIGNLESS_INTEGER_OR_INDEX_LIKE)
        results(result: SIGNLESS_INTEGER_OR_INDEX_LIKE) same_type(lhs, rhs, result) traits(Pure, Elementwise)
        format(lhs "," rhs attr_dict ":" type(result)) fold(fold::ipowi)
    }
}
