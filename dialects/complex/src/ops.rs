use terrace_api::prelude::*;
use terrace_arith::FastMathFlags;

use crate::{fold, patterns, verify};

type_constraints! {
    FLOAT_COMPLEX = "a complex type with float parts", |ty| ty.as_complex().is_some_and(Type::is_float);
}

ops! { dialect "complex";
    /// Gives a complex number, written as its two parts.
    ConstantOp = "constant" {
        attributes(value: ArrayAttr) results(result: ANY_COMPLEX) traits(ConstantLike, Pure)
        format(value attr_dict ":" type(result)) result_name("cst") verify(verify::constant)
    }
    /// Puts a complex number together from its parts.
    CreateOp = "create" {
        operands(real: ANY_FLOAT, imaginary: ANY_FLOAT) results(result: FLOAT_COMPLEX) traits(Pure)
        same_type(real, imaginary) derive(real = Type::as_complex(result), result = Type::complex(real))
        format(real "," imaginary attr_dict ":" type(result)) fold(fold::create)
    }
    /// Reads the bits of a complex number as an integer or float, or the reverse.
    BitcastOp = "bitcast" {
        operands(input: ANY_TYPE) results(result: ANY_TYPE) traits(Pure)
        format(input attr_dict ":" type(input) "to" type(result))
        verify(verify::bitcast) fold(fold::bitcast) patterns(patterns::merge_bitcasts)
    }

    /// A real function of a complex number.
    RealValuedOp {
        operands(value: FLOAT_COMPLEX) attributes(fastmath: FastMathFlags = FastMathFlags::NONE)
        results(result: ANY_FLOAT) derive(result = Type::as_complex(value)) traits(Pure, Elementwise)
        format(value ("fastmath" "" fastmath^)? attr_dict ":" type(value))
    }
    /// The real part.
    ReOp = "re" { family(RealValuedOp) fold(fold::part) patterns(patterns::negate_part) }
    /// The imaginary part.
    ImOp = "im" { family(RealValuedOp) fold(fold::part) patterns(patterns::negate_part) }
    /// The distance from zero.
    AbsOp = "abs" { family(RealValuedOp) }
    /// The angle from the positive real axis, between -π and π.
    AngleOp = "angle" { family(RealValuedOp) }

    /// A complex function of a complex number.
    UnaryOp {
        operands(value: FLOAT_COMPLEX) attributes(fastmath: FastMathFlags = FastMathFlags::NONE)
        results(result: FLOAT_COMPLEX) same_type(value, result) traits(Pure, Elementwise)
        format(value ("fastmath" "" fastmath^)? attr_dict ":" type(value))
    }
    /// Flips the sign of both parts.
    NegOp = "neg" { family(UnaryOp) traits(Involution) }
    /// Flips the sign of the imaginary part.
    ConjOp = "conj" { family(UnaryOp) traits(Involution) }
    /// The number over its distance from zero, or zero.
    SignOp = "sign" { family(UnaryOp) }
    /// The principal square root.
    SqrtOp = "sqrt" { family(UnaryOp) }
    /// One over the principal square root.
    RsqrtOp = "rsqrt" { family(UnaryOp) }
    /// `e` to a power.
    ExpOp = "exp" { family(UnaryOp) fold(fold::exp) }
    /// `exp(z) - 1`, accurate near zero.
    Expm1Op = "expm1" { family(UnaryOp) }
    /// The principal natural logarithm.
    LogOp = "log" { family(UnaryOp) fold(fold::log) }
    /// `log(1 + z)`, accurate near zero.
    Log1pOp = "log1p" { family(UnaryOp) }
    /// The sine.
    SinOp = "sin" { family(UnaryOp) }
    /// The cosine.
    CosOp = "cos" { family(UnaryOp) }
    /// The tangent.
    TanOp = "tan" { family(UnaryOp) }
    /// The hyperbolic tangent.
    TanhOp = "tanh" { family(UnaryOp) }

    /// A complex function of two complex numbers.
    BinaryOp {
        operands(lhs: FLOAT_COMPLEX, rhs: FLOAT_COMPLEX) attributes(fastmath: FastMathFlags = FastMathFlags::NONE)
        results(result: FLOAT_COMPLEX) same_type(lhs, rhs, result) traits(Pure, Elementwise)
        format(lhs "," rhs ("fastmath" "" fastmath^)? attr_dict ":" type(result))
    }
    /// Adds two complex numbers.
    AddOp = "add" { family(BinaryOp) fold(fold::add) }
    /// Subtracts a complex number from another.
    SubOp = "sub" { family(BinaryOp) fold(fold::subtract) }
    /// Multiplies two complex numbers.
    MulOp = "mul" { family(BinaryOp) fold(fold::scale_by_one) }
    /// Divides two complex numbers.
    DivOp = "div" { family(BinaryOp) fold(fold::scale_by_one) }
    /// A complex number to the power of another.
    PowOp = "pow" { family(BinaryOp) }
    /// The inverse tangent of `lhs / rhs`, with the quadrant taken from both.
    Atan2Op = "atan2" { family(BinaryOp) }
    /// A complex number to the power of a signed integer.
    PowiOp = "powi" {
        operands(lhs: FLOAT_COMPLEX, rhs: SIGNLESS_INTEGER) attributes(fastmath: optional FastMathFlags)
        results(result: FLOAT_COMPLEX) same_type(lhs, result) traits(Pure, Elementwise)
        format(lhs "," rhs ("fastmath" "" fastmath^)? attr_dict ":" type(result) "," type(rhs))
    }

    /// Compares two complex numbers part by part.
    ComparisonOp {
        operands(lhs: FLOAT_COMPLEX, rhs: FLOAT_COMPLEX) results(result: exactly(Type::I1)) same_type(lhs, rhs)
        traits(Pure, Elementwise) format(lhs "," rhs attr_dict ":" type(lhs))
    }
    /// Whether both parts are equal.
    EqualOp = "eq" { family(ComparisonOp) }
    /// Whether either part differs or is NaN.
    NotEqualOp = "neq" { family(ComparisonOp) }
}
