//! The extended instructions of `GLSL.std.450`.

use terrace_api::prelude::*;

use crate::constraints::*;
use crate::verify::values as verify;

ops! { dialect "spirv" as GLSL_OPS;
    /// A function of floats.
    GLFloatUnaryOp {
        operands(operand: FLOATS) results(result: FLOATS) same_type(operand, result) traits(Pure)
        format(operand ":" type(operand) attr_dict)
    }
    /// Rounds to the nearest whole number; ties go either way.
    GLRoundOp = "GL.Round" { family(GLFloatUnaryOp) }
    /// Rounds to the nearest whole number; ties go to the even one.
    GLRoundEvenOp = "GL.RoundEven" { family(GLFloatUnaryOp) }
    /// The magnitude.
    GLFAbsOp = "GL.FAbs" { family(GLFloatUnaryOp) }
    /// -1, 0 or 1, by the sign.
    GLFSignOp = "GL.FSign" { family(GLFloatUnaryOp) }
    /// Rounds down.
    GLFloorOp = "GL.Floor" { family(GLFloatUnaryOp) }
    /// Rounds up.
    GLCeilOp = "GL.Ceil" { family(GLFloatUnaryOp) }
    /// What rounding down takes away.
    GLFractOp = "GL.Fract" { family(GLFloatUnaryOp) }
    /// The square root.
    GLSqrtOp = "GL.Sqrt" { family(GLFloatUnaryOp) }
    /// One over the square root.
    GLInverseSqrtOp = "GL.InverseSqrt" { family(GLFloatUnaryOp) }
    /// The vector of length 1 in the same direction.
    GLNormalizeOp = "GL.Normalize" { family(GLFloatUnaryOp) }

    /// A function of floats of at most 32 bits.
    GLTranscendentalOp {
        operands(operand: SHORT_FLOATS) results(result: SHORT_FLOATS) same_type(operand, result) traits(Pure)
        format(operand ":" type(operand) attr_dict)
    }
    /// The sine.
    GLSinOp = "GL.Sin" { family(GLTranscendentalOp) }
    /// The cosine.
    GLCosOp = "GL.Cos" { family(GLTranscendentalOp) }
    /// The tangent.
    GLTanOp = "GL.Tan" { family(GLTranscendentalOp) }
    /// The inverse sine.
    GLAsinOp = "GL.Asin" { family(GLTranscendentalOp) }
    /// The inverse cosine.
    GLAcosOp = "GL.Acos" { family(GLTranscendentalOp) }
    /// The inverse tangent.
    GLAtanOp = "GL.Atan" { family(GLTranscendentalOp) }
    /// The hyperbolic sine.
    GLSinhOp = "GL.Sinh" { family(GLTranscendentalOp) }
    /// The hyperbolic cosine.
    GLCoshOp = "GL.Cosh" { family(GLTranscendentalOp) }
    /// The hyperbolic tangent.
    GLTanhOp = "GL.Tanh" { family(GLTranscendentalOp) }
    /// The inverse hyperbolic sine.
    GLAsinhOp = "GL.Asinh" { family(GLTranscendentalOp) }
    /// The inverse hyperbolic cosine.
    GLAcoshOp = "GL.Acosh" { family(GLTranscendentalOp) }
    /// The inverse hyperbolic tangent.
    GLAtanhOp = "GL.Atanh" { family(GLTranscendentalOp) }
    /// `e` to a power.
    GLExpOp = "GL.Exp" { family(GLTranscendentalOp) }
    /// The natural logarithm.
    GLLogOp = "GL.Log" { family(GLTranscendentalOp) }
    /// 2 to a power.
    GLExp2Op = "GL.Exp2" { family(GLTranscendentalOp) }
    /// The logarithm to base 2.
    GLLog2Op = "GL.Log2" { family(GLTranscendentalOp) }

    /// A function of integers.
    GLIntegerUnaryOp {
        operands(operand: INTEGERS) results(result: INTEGERS) same_type(operand, result) traits(Pure)
        format(operand ":" type(operand) attr_dict)
    }
    /// The magnitude.
    GLSAbsOp = "GL.SAbs" { family(GLIntegerUnaryOp) }
    /// -1, 0 or 1, by the sign.
    GLSSignOp = "GL.SSign" { family(GLIntegerUnaryOp) }
    /// The position of the lowest bit that is set, or -1.
    GLFindILsbOp = "GL.FindILsb" { family(GLIntegerUnaryOp) }

    /// Finds a bit in integers of 32 bits.
    GLFindMsbOp {
        operands(operand: I32S) results(result: I32S) same_type(operand, result) traits(Pure)
        format(operand ":" type(operand) attr_dict)
    }
    /// The position of the highest bit that differs from the sign, or -1.
    GLFindSMsbOp = "GL.FindSMsb" { family(GLFindMsbOp) }
    /// The position of the highest bit that is set, or -1.
    GLFindUMsbOp = "GL.FindUMsb" { family(GLFindMsbOp) }

    /// A function of two floats or vectors.
    GLFloatBinaryOp {
        operands(lhs: FLOATS, rhs: FLOATS) results(result: FLOATS) same_type(lhs, rhs, result) traits(Pure)
        format(lhs "," rhs attr_dict ":" type(result))
    }
    /// The smaller.
    GLFMinOp = "GL.FMin" { family(GLFloatBinaryOp) }
    /// The larger.
    GLFMaxOp = "GL.FMax" { family(GLFloatBinaryOp) }
    /// The cross product.
    GLCrossOp = "GL.Cross" { family(GLFloatBinaryOp) }
    /// Mirrors a direction in the surface that has the second operand as its normal.
    GLReflectOp = "GL.Reflect" { family(GLFloatBinaryOp) }
    /// Raises to a power.
    GLPowOp = "GL.Pow" {
        operands(lhs: SHORT_FLOATS, rhs: SHORT_FLOATS) results(result: SHORT_FLOATS) same_type(lhs, rhs, result)
        traits(Pure) format(lhs "," rhs attr_dict ":" type(result))
    }

    /// A function of two integers or vectors.
    GLIntegerBinaryOp {
        operands(lhs: INTEGERS, rhs: INTEGERS) results(result: INTEGERS) same_type(lhs, rhs, result) traits(Pure)
        format(lhs "," rhs attr_dict ":" type(result))
    }
    /// The smaller, unsigned.
    GLUMinOp = "GL.UMin" { family(GLIntegerBinaryOp) }
    /// The smaller, signed.
    GLSMinOp = "GL.SMin" { family(GLIntegerBinaryOp) }
    /// The larger, unsigned.
    GLUMaxOp = "GL.UMax" { family(GLIntegerBinaryOp) }
    /// The larger, signed.
    GLSMaxOp = "GL.SMax" { family(GLIntegerBinaryOp) }

    /// A function of three floats or vectors.
    GLFloatTernaryOp {
        operands(x: FLOATS, y: FLOATS, z: FLOATS) results(result: FLOATS) same_type(x, y, z, result) traits(Pure)
        format(x "," y "," z attr_dict ":" type(result))
    }
    /// Keeps `x` between `y` and `z`.
    GLFClampOp = "GL.FClamp" { family(GLFloatTernaryOp) }
    /// `x * y + z`.
    GLFmaOp = "GL.Fma" { family(GLFloatTernaryOp) }

    /// Keeps the integer `x` between `y` and `z`.
    GLIntegerClampOp {
        operands(x: INTEGERS, y: INTEGERS, z: INTEGERS) results(result: INTEGERS) same_type(x, y, z, result) traits(Pure)
        format(x "," y "," z attr_dict ":" type(result))
    }
    /// Clamps unsigned integers.
    GLUClampOp = "GL.UClamp" { family(GLIntegerClampOp) }
    /// Clamps signed integers.
    GLSClampOp = "GL.SClamp" { family(GLIntegerClampOp) }

    /// Blends from `x` to `y` as `a` goes from 0 to 1.
    GLFMixOp = "GL.FMix" {
        operands(x: FLOATS, y: FLOATS, a: FLOATS) results(result: FLOATS) same_type(x, y, a, result) traits(Pure)
        format(attr_dict x ":" type(x) "," y ":" type(y) "," a ":" type(a) "->" type(result))
    }
    /// Splits floats into a struct of significand and exponent.
    GLFrexpStructOp = "GL.FrexpStruct" {
        operands(operand: FLOATS) results(result: STRUCT) traits(Pure) verify(verify::frexp)
        format(attr_dict operand ":" type(operand) "->" type(result))
    }
    /// Multiplies floats by 2 to the power `exp`.
    GLLdexpOp = "GL.Ldexp" {
        operands(x: FLOATS, exp: INTEGERS) results(y: FLOATS) same_type(x, y) traits(Pure, SameOperandsShape)
        format(attr_dict x ":" type(x) "," exp ":" type(exp) "->" type(y))
    }
    /// The length of a vector.
    GLLengthOp = "GL.Length" {
        operands(operand: FLOATS) results(result: FLOAT) derive(result = Type::element_or_self(operand)) traits(Pure)
        format(operand attr_dict ":" type(operand) "->" type(result))
    }
    /// How far two points are apart.
    GLDistanceOp = "GL.Distance" {
        operands(p0: FLOATS, p1: FLOATS) results(result: FLOAT) same_type(p0, p1)
        derive(result = Type::element_or_self(p0)) traits(Pure)
        format(p0 "," p1 attr_dict ":" type(p0) "," type(p1) "->" type(result))
    }
    /// Packs two floats into a word, as `f16`s.
    GLPackHalf2x16Op = "GL.PackHalf2x16" {
        operands(operand: TWO_F32) results(result: I32) traits(Pure)
        format(attr_dict operand ":" type(operand) "->" type(result))
    }
    /// Reads a word as two `f16`s.
    GLUnpackHalf2x16Op = "GL.UnpackHalf2x16" {
        operands(operand: I32) results(result: TWO_F32) traits(Pure)
        format(attr_dict operand ":" type(operand) "->" type(result))
    }
    /// Packs four floats from -1 to 1 into a word, a byte each.
    GLPackSnorm4x8Op = "GL.PackSnorm4x8" {
        operands(operand: FOUR_F32) results(result: I32) traits(Pure)
        format(attr_dict operand ":" type(operand) "->" type(result))
    }
    /// Reads the bytes of a word as four floats from -1 to 1.
    GLUnpackSnorm4x8Op = "GL.UnpackSnorm4x8" {
        operands(operand: I32) results(result: FOUR_F32) traits(Pure)
        format(attr_dict operand ":" type(operand) "->" type(result))
    }
}
