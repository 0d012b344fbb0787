//! Arithmetic on floats and integers.

use terrace_api::prelude::*;

use crate::constraints::*;
use crate::*;

ops! { dialect "llvm" as MATH_INTRINSICS;
    /// A function of one float.
    UnaryFloatIntrinsic {
        operands(input: FLOATS) results(result: FLOATS) same_type(input, result) traits(Pure)
        attributes(fastmathFlags: FastmathFlags = FastmathFlags::NONE)
        format("(" input ")" attr_dict ":" functional_type(operands, results))
    }
    /// The absolute value of a float.
    FAbsOp = "intr.fabs" { family(UnaryFloatIntrinsic) }
    /// The square root.
    SqrtOp = "intr.sqrt" { family(UnaryFloatIntrinsic) }
    /// Raises e to a power.
    ExpOp = "intr.exp" { family(UnaryFloatIntrinsic) }
    /// Raises 2 to a power.
    Exp2Op = "intr.exp2" { family(UnaryFloatIntrinsic) }
    /// Raises 10 to a power.
    Exp10Op = "intr.exp10" { family(UnaryFloatIntrinsic) }
    /// The natural logarithm.
    LogOp = "intr.log" { family(UnaryFloatIntrinsic) }
    /// The logarithm to base 2.
    Log2Op = "intr.log2" { family(UnaryFloatIntrinsic) }
    /// The logarithm to base 10.
    Log10Op = "intr.log10" { family(UnaryFloatIntrinsic) }
    /// Rounds up.
    FCeilOp = "intr.ceil" { family(UnaryFloatIntrinsic) }
    /// Rounds down.
    FFloorOp = "intr.floor" { family(UnaryFloatIntrinsic) }
    /// Rounds towards zero.
    FTruncOp = "intr.trunc" { family(UnaryFloatIntrinsic) }
    /// Rounds to the nearest integer, and a tie away from zero.
    RoundOp = "intr.round" { family(UnaryFloatIntrinsic) }
    /// Rounds to the nearest integer, and a tie to the even one.
    RoundEvenOp = "intr.roundeven" { family(UnaryFloatIntrinsic) }
    /// Rounds in the current mode, and may signal that the result is inexact.
    RintOp = "intr.rint" { family(UnaryFloatIntrinsic) }
    /// Rounds in the current mode, quietly.
    NearbyintOp = "intr.nearbyint" { family(UnaryFloatIntrinsic) }
    /// The sine.
    SinOp = "intr.sin" { family(UnaryFloatIntrinsic) }
    /// The cosine.
    CosOp = "intr.cos" { family(UnaryFloatIntrinsic) }
    /// The tangent.
    TanOp = "intr.tan" { family(UnaryFloatIntrinsic) }
    /// The inverse sine.
    ASinOp = "intr.asin" { family(UnaryFloatIntrinsic) }
    /// The inverse cosine.
    ACosOp = "intr.acos" { family(UnaryFloatIntrinsic) }
    /// The inverse tangent.
    ATanOp = "intr.atan" { family(UnaryFloatIntrinsic) }
    /// The hyperbolic sine.
    SinhOp = "intr.sinh" { family(UnaryFloatIntrinsic) }
    /// The hyperbolic cosine.
    CoshOp = "intr.cosh" { family(UnaryFloatIntrinsic) }
    /// The hyperbolic tangent.
    TanhOp = "intr.tanh" { family(UnaryFloatIntrinsic) }

    /// A function of two floats.
    BinaryFloatIntrinsic {
        operands(lhs: FLOATS, rhs: FLOATS) results(result: FLOATS) same_type(lhs, rhs, result) traits(Pure)
        attributes(fastmathFlags: FastmathFlags = FastmathFlags::NONE)
        format("(" lhs "," rhs ")" attr_dict ":" functional_type(operands, results))
    }
    /// The magnitude of one float with the sign of another.
    CopySignOp = "intr.copysign" { family(BinaryFloatIntrinsic) }
    /// Raises a float to a power.
    PowOp = "intr.pow" { family(BinaryFloatIntrinsic) }
    /// The angle of the point `(rhs, lhs)`.
    ATan2Op = "intr.atan2" { family(BinaryFloatIntrinsic) }
    /// The greater float, ignoring a NaN.
    MaxNumOp = "intr.maxnum" { family(BinaryFloatIntrinsic) }
    /// The lesser float, ignoring a NaN.
    MinNumOp = "intr.minnum" { family(BinaryFloatIntrinsic) }
    /// The greater float, or NaN if either is.
    MaximumOp = "intr.maximum" { family(BinaryFloatIntrinsic) }
    /// The lesser float, or NaN if either is.
    MinimumOp = "intr.minimum" { family(BinaryFloatIntrinsic) }

    /// Computes `lhs * rhs + addend`.
    TernaryFloatIntrinsic {
        operands(lhs: FLOATS, rhs: FLOATS, addend: FLOATS) results(result: FLOATS) same_type(lhs, rhs, addend, result)
        attributes(fastmathFlags: FastmathFlags = FastmathFlags::NONE) traits(Pure)
        format("(" lhs "," rhs "," addend ")" attr_dict ":" functional_type(operands, results))
    }
    /// Multiplies and adds, rounding once.
    FMAOp = "intr.fma" { family(TernaryFloatIntrinsic) }
    /// Multiplies and adds, rounding once or twice.
    FMulAddOp = "intr.fmuladd" { family(TernaryFloatIntrinsic) }

    /// A function of a float and an integer exponent.
    ExponentIntrinsic {
        operands(input: FLOATS, power: SIGNLESS_INTEGER) results(result: LLVM_TYPE) traits(Pure)
        attributes(fastmathFlags: FastmathFlags = FastmathFlags::NONE)
        format("(" input "," power ")" attr_dict ":" functional_type(operands, results))
    }
    /// Raises a float to an integer power.
    PowIOp = "intr.powi" { family(ExponentIntrinsic) }
    /// Multiplies a float by a power of two.
    LoadExpOp = "intr.ldexp" { family(ExponentIntrinsic) }

    /// A function of one float that gives a struct of two values.
    FloatPairIntrinsic {
        operands(input: FLOATS) results(result: LLVM_TYPE) traits(Pure)
        attributes(fastmathFlags: FastmathFlags = FastmathFlags::NONE)
        format("(" input ")" attr_dict ":" functional_type(operands, results))
    }
    /// Splits a float into a fraction and an exponent.
    FractionExpOp = "intr.frexp" { family(FloatPairIntrinsic) }
    /// The sine and the cosine.
    SincosOp = "intr.sincos" { family(FloatPairIntrinsic) verify(verify::values::sincos) }

    /// Rounds floats to integers.
    RoundToIntIntrinsic {
        operands(input: FLOATS) results(result: LLVM_TYPE) traits(Pure)
        format("(" input ")" attr_dict ":" functional_type(operands, results))
    }
    /// Rounds to a `long`, and a tie away from zero.
    LroundOp = "intr.lround" { family(RoundToIntIntrinsic) }
    /// Rounds to a `long` in the current mode.
    LrintOp = "intr.lrint" { family(RoundToIntIntrinsic) }
    /// Rounds to a `long long` in the current mode.
    LlrintOp = "intr.llrint" { family(RoundToIntIntrinsic) }
    /// Rounds to a `long long`, and a tie away from zero.
    LlroundOp = "intr.llround" {
        operands(input: FLOAT) results(result: LLVM_TYPE) traits(Pure)
        format("(" input ")" attr_dict ":" functional_type(operands, results))
    }
    /// Whether a float is in one of the classes, such as NaN or subnormal, that the mask `bit` selects.
    IsFPClass = "intr.is.fpclass" {
        operands(input: FLOATS) attributes(bit: I32Attr) results(result: LLVM_TYPE) traits(Pure)
    }

    /// A conversion that respects the floating-point environment.
    ConstrainedCastIntrinsic {
        operands(input: LLVM_TYPE) results(result: LLVM_TYPE) traits(Pure)
        attributes(roundingmode: RoundingMode, fpExceptionBehavior: FPExceptionBehavior)
        format(input roundingmode fpExceptionBehavior attr_dict ":" type(input) "to" type(result))
    }
    /// Converts an unsigned integer to a float.
    ConstrainedUIToFP = "intr.experimental.constrained.uitofp" { family(ConstrainedCastIntrinsic) }
    /// Converts a signed integer to a float.
    ConstrainedSIToFP = "intr.experimental.constrained.sitofp" { family(ConstrainedCastIntrinsic) }
    /// Rounds a float to a narrower format.
    ConstrainedFPTruncIntr = "intr.experimental.constrained.fptrunc" { family(ConstrainedCastIntrinsic) }
    /// Widens a float, respecting the floating-point environment.
    ConstrainedFPExtIntr = "intr.experimental.constrained.fpext" {
        operands(input: LLVM_TYPE) attributes(fpExceptionBehavior: FPExceptionBehavior) results(result: LLVM_TYPE)
        traits(Pure)
        format(input fpExceptionBehavior attr_dict ":" type(input) "to" type(result))
    }

    /// A function of one integer.
    UnaryIntIntrinsic {
        operands(input: INTEGERS) results(result: INTEGERS) same_type(input, result) traits(Pure)
        format("(" input ")" attr_dict ":" functional_type(operands, results))
    }
    /// Reverses the order of the bits.
    BitReverseOp = "intr.bitreverse" { family(UnaryIntIntrinsic) }
    /// Reverses the order of the bytes.
    ByteSwapOp = "intr.bswap" { family(UnaryIntIntrinsic) }
    /// Counts the bits that are set.
    CtPopOp = "intr.ctpop" { family(UnaryIntIntrinsic) }
    /// Counts the zero bits at one end of an integer.
    CountZerosIntrinsic {
        operands(input: INTEGERS) attributes(is_zero_poison: BoolAttr) results(result: INTEGERS)
        same_type(input, result) traits(Pure)
    }
    /// Counts the zeros above the highest bit that is set.
    CountLeadingZerosOp = "intr.ctlz" { family(CountZerosIntrinsic) }
    /// Counts the zeros below the lowest bit that is set.
    CountTrailingZerosOp = "intr.cttz" { family(CountZerosIntrinsic) }
    /// The absolute value of an integer.
    AbsOp = "intr.abs" {
        operands(input: INTEGERS) attributes(is_int_min_poison: BoolAttr) results(result: LLVM_TYPE) traits(Pure)
    }

    /// A function of two integers.
    BinaryIntIntrinsic {
        operands(lhs: INTEGERS, rhs: INTEGERS) results(result: INTEGERS) same_type(lhs, rhs, result) traits(Pure)
        format("(" lhs "," rhs ")" attr_dict ":" functional_type(operands, results))
    }
    /// The greater signed integer.
    SMaxOp = "intr.smax" { family(BinaryIntIntrinsic) }
    /// The lesser signed integer.
    SMinOp = "intr.smin" { family(BinaryIntIntrinsic) }
    /// The greater unsigned integer.
    UMaxOp = "intr.umax" { family(BinaryIntIntrinsic) }
    /// The lesser unsigned integer.
    UMinOp = "intr.umin" { family(BinaryIntIntrinsic) }
    /// Adds, clamping to the signed range.
    SAddSat = "intr.sadd.sat" { family(BinaryIntIntrinsic) }
    /// Adds, clamping to the unsigned range.
    UAddSat = "intr.uadd.sat" { family(BinaryIntIntrinsic) }
    /// Subtracts, clamping to the signed range.
    SSubSat = "intr.ssub.sat" { family(BinaryIntIntrinsic) }
    /// Subtracts, clamping at zero.
    USubSat = "intr.usub.sat" { family(BinaryIntIntrinsic) }
    /// Shifts left, clamping to the signed range.
    SSHLSat = "intr.sshl.sat" { family(BinaryIntIntrinsic) }
    /// Shifts left, clamping to the unsigned range.
    USHLSat = "intr.ushl.sat" { family(BinaryIntIntrinsic) }

    /// Shifts the integer whose halves are `high` and `low`.
    FunnelShiftIntrinsic {
        operands(high: INTEGERS, low: INTEGERS, amount: INTEGERS) results(result: INTEGERS)
        same_type(high, low, amount, result) traits(Pure)
        format("(" high "," low "," amount ")" attr_dict ":" functional_type(operands, results))
    }
    /// Shifts left and gives the high half.
    FshlOp = "intr.fshl" { family(FunnelShiftIntrinsic) }
    /// Shifts right and gives the low half.
    FshrOp = "intr.fshr" { family(FunnelShiftIntrinsic) }

    /// Gives -1, 0 or 1 as `lhs` is less than, equal to or greater than `rhs`.
    CompareIntrinsic {
        operands(lhs: INTEGERS, rhs: INTEGERS) results(result: INTEGERS) same_type(lhs, rhs) traits(Pure)
        format("(" lhs "," rhs ")" attr_dict ":" functional_type(operands, results))
    }
    /// Orders signed integers.
    SCmpOp = "intr.scmp" { family(CompareIntrinsic) }
    /// Orders unsigned integers.
    UCmpOp = "intr.ucmp" { family(CompareIntrinsic) }

    /// Gives a struct of a wrapped result and whether it wrapped.
    OverflowIntrinsic {
        operands(lhs: INTEGERS, rhs: INTEGERS) results(result: LLVM_TYPE) traits(Pure, SameOperandsElementType)
    }
    /// Adds signed integers.
    SAddWithOverflowOp = "intr.sadd.with.overflow" { family(OverflowIntrinsic) }
    /// Adds unsigned integers.
    UAddWithOverflowOp = "intr.uadd.with.overflow" { family(OverflowIntrinsic) }
    /// Subtracts signed integers.
    SSubWithOverflowOp = "intr.ssub.with.overflow" { family(OverflowIntrinsic) }
    /// Subtracts unsigned integers.
    USubWithOverflowOp = "intr.usub.with.overflow" { family(OverflowIntrinsic) }
    /// Multiplies signed integers.
    SMulWithOverflowOp = "intr.smul.with.overflow" { family(OverflowIntrinsic) }
    /// Multiplies unsigned integers.
    UMulWithOverflowOp = "intr.umul.with.overflow" { family(OverflowIntrinsic) }
}
