//! The extended instructions of `OpenCL.std`.

use terrace_api::prelude::*;

use crate::constraints::*;

ops! { dialect "spirv" as OPENCL_OPS;
    /// A function of floats.
    CLFloatUnaryOp {
        operands(operand: FLOATS) results(result: FLOATS) same_type(operand, result) traits(Pure)
        format(operand ":" type(operand) attr_dict)
    }
    /// The sine.
    CLSinOp = "CL.sin" { family(CLFloatUnaryOp) }
    /// The cosine.
    CLCosOp = "CL.cos" { family(CLFloatUnaryOp) }
    /// The tangent.
    CLTanOp = "CL.tan" { family(CLFloatUnaryOp) }
    /// The inverse sine.
    CLAsinOp = "CL.asin" { family(CLFloatUnaryOp) }
    /// The inverse cosine.
    CLAcosOp = "CL.acos" { family(CLFloatUnaryOp) }
    /// The inverse tangent.
    CLAtanOp = "CL.atan" { family(CLFloatUnaryOp) }
    /// The hyperbolic sine.
    CLSinhOp = "CL.sinh" { family(CLFloatUnaryOp) }
    /// The hyperbolic cosine.
    CLCoshOp = "CL.cosh" { family(CLFloatUnaryOp) }
    /// The hyperbolic tangent.
    CLTanhOp = "CL.tanh" { family(CLFloatUnaryOp) }
    /// The inverse hyperbolic sine.
    CLAsinhOp = "CL.asinh" { family(CLFloatUnaryOp) }
    /// The inverse hyperbolic cosine.
    CLAcoshOp = "CL.acosh" { family(CLFloatUnaryOp) }
    /// The inverse hyperbolic tangent.
    CLAtanhOp = "CL.atanh" { family(CLFloatUnaryOp) }
    /// `e` to a power.
    CLExpOp = "CL.exp" { family(CLFloatUnaryOp) }
    /// The natural logarithm.
    CLLogOp = "CL.log" { family(CLFloatUnaryOp) }
    /// Rounds up.
    CLCeilOp = "CL.ceil" { family(CLFloatUnaryOp) }
    /// Rounds down.
    CLFloorOp = "CL.floor" { family(CLFloatUnaryOp) }
    /// Rounds to the nearest whole number; ties go to the even one.
    CLRintOp = "CL.rint" { family(CLFloatUnaryOp) }
    /// Rounds to the nearest whole number; ties go away from zero.
    CLRoundOp = "CL.round" { family(CLFloatUnaryOp) }
    /// The error function.
    CLErfOp = "CL.erf" { family(CLFloatUnaryOp) }
    /// The magnitude.
    CLFabsOp = "CL.fabs" { family(CLFloatUnaryOp) }
    /// The square root.
    CLSqrtOp = "CL.sqrt" { family(CLFloatUnaryOp) }
    /// One over the square root.
    CLRsqrtOp = "CL.rsqrt" { family(CLFloatUnaryOp) }

    /// A function of two floats or vectors.
    CLFloatBinaryOp {
        operands(lhs: FLOATS, rhs: FLOATS) results(result: FLOATS) same_type(lhs, rhs, result) traits(Pure)
        format(lhs "," rhs attr_dict ":" type(result))
    }
    /// The angle of the point `(rhs, lhs)`.
    CLAtan2Op = "CL.atan2" { family(CLFloatBinaryOp) }
    /// The larger, ignoring a NaN.
    CLFmaxOp = "CL.fmax" { family(CLFloatBinaryOp) }
    /// The smaller, ignoring a NaN.
    CLFminOp = "CL.fmin" { family(CLFloatBinaryOp) }
    /// Raises to a power.
    CLPowOp = "CL.pow" { family(CLFloatBinaryOp) }

    /// A function of three floats or vectors.
    CLFloatTernaryOp {
        operands(x: FLOATS, y: FLOATS, z: FLOATS) results(result: FLOATS) same_type(x, y, z, result) traits(Pure)
        format(x "," y "," z attr_dict ":" type(result))
    }
    /// `x * y + z`, rounded once.
    CLFmaOp = "CL.fma" { family(CLFloatTernaryOp) }
    /// Blends from `x` to `y` as `z` goes from 0 to 1.
    CLMixOp = "CL.mix" { family(CLFloatTernaryOp) }

    /// A function of two integers or vectors.
    CLIntegerBinaryOp {
        operands(lhs: INTEGERS, rhs: INTEGERS) results(result: INTEGERS) same_type(lhs, rhs, result) traits(Pure)
        format(lhs "," rhs attr_dict ":" type(result))
    }
    /// The larger, signed.
    CLSMaxOp = "CL.s_max" { family(CLIntegerBinaryOp) }
    /// The smaller, signed.
    CLSMinOp = "CL.s_min" { family(CLIntegerBinaryOp) }
    /// The larger, unsigned.
    CLUMaxOp = "CL.u_max" { family(CLIntegerBinaryOp) }
    /// The smaller, unsigned.
    CLUMinOp = "CL.u_min" { family(CLIntegerBinaryOp) }

    /// The magnitude of signed integers.
    CLSAbsOp = "CL.s_abs" {
        operands(operand: INTEGERS) results(result: INTEGERS) same_type(operand, result) traits(Pure)
        format(operand ":" type(operand) attr_dict)
    }
    /// Prints values as a format string says.
    CLPrintfOp = "CL.printf" {
        operands(text: POINTER, arguments: variadic SPIRV_TYPE) results(result: INTEGER)
        format(text (arguments^)? attr_dict ":" type(text) ("," type(arguments)^)? "->" type(result))
    }
}
