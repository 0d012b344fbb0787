//! Comparisons, and operations on booleans.

use terrace_api::prelude::*;

use crate::constraints::*;
use crate::fold::{bits, logical as fold};
use crate::patterns;
use crate::verify::values as verify;

ops! { dialect "spirv" as LOGICAL_OPS;
    /// Compares floats.
    FloatComparisonOp {
        operands(operand1: FLOATS, operand2: FLOATS) results(result: BOOLS) same_type(operand1, operand2)
        derive(result = bools_like(operand1)) traits(Pure) format(operand1 "," operand2 ":" type(operand1) attr_dict)
    }
    /// `a == b`, and false if either is NaN.
    FOrdEqualOp = "FOrdEqual" { family(FloatComparisonOp) traits(Commutative) }
    /// `a != b`, and false if either is NaN.
    FOrdNotEqualOp = "FOrdNotEqual" { family(FloatComparisonOp) traits(Commutative) }
    /// `a > b`, and false if either is NaN.
    FOrdGreaterThanOp = "FOrdGreaterThan" { family(FloatComparisonOp) }
    /// `a >= b`, and false if either is NaN.
    FOrdGreaterThanEqualOp = "FOrdGreaterThanEqual" { family(FloatComparisonOp) }
    /// `a < b`, and false if either is NaN.
    FOrdLessThanOp = "FOrdLessThan" { family(FloatComparisonOp) }
    /// `a <= b`, and false if either is NaN.
    FOrdLessThanEqualOp = "FOrdLessThanEqual" { family(FloatComparisonOp) }
    /// `a == b`, and true if either is NaN.
    FUnordEqualOp = "FUnordEqual" { family(FloatComparisonOp) traits(Commutative) }
    /// `a != b`, and true if either is NaN.
    FUnordNotEqualOp = "FUnordNotEqual" { family(FloatComparisonOp) traits(Commutative) }
    /// `a > b`, and true if either is NaN.
    FUnordGreaterThanOp = "FUnordGreaterThan" { family(FloatComparisonOp) }
    /// `a >= b`, and true if either is NaN.
    FUnordGreaterThanEqualOp = "FUnordGreaterThanEqual" { family(FloatComparisonOp) }
    /// `a < b`, and true if either is NaN.
    FUnordLessThanOp = "FUnordLessThan" { family(FloatComparisonOp) }
    /// `a <= b`, and true if either is NaN.
    FUnordLessThanEqualOp = "FUnordLessThanEqual" { family(FloatComparisonOp) }
    /// Whether neither is NaN.
    OrderedOp = "Ordered" { family(FloatComparisonOp) traits(Commutative) }
    /// Whether either is NaN.
    UnorderedOp = "Unordered" { family(FloatComparisonOp) traits(Commutative) }

    /// Compares integers.
    IntegerComparisonOp {
        operands(operand1: INTEGERS, operand2: INTEGERS) results(result: BOOLS) same_type(operand1, operand2)
        derive(result = bools_like(operand1)) traits(Pure) format(operand1 "," operand2 ":" type(operand1) attr_dict)
    }
    /// `a == b`.
    IEqualOp = "IEqual" { family(IntegerComparisonOp) traits(Commutative) fold(fold::equal) }
    /// `a != b`.
    INotEqualOp = "INotEqual" { family(IntegerComparisonOp) traits(Commutative) fold(fold::not_equal) }
    /// `a > b`, signed.
    SGreaterThanOp = "SGreaterThan" { family(IntegerComparisonOp) fold(fold::signed_greater) }
    /// `a >= b`, signed.
    SGreaterThanEqualOp = "SGreaterThanEqual" { family(IntegerComparisonOp) fold(fold::signed_at_least) }
    /// `a < b`, signed.
    SLessThanOp = "SLessThan" { family(IntegerComparisonOp) fold(fold::signed_less) }
    /// `a <= b`, signed.
    SLessThanEqualOp = "SLessThanEqual" { family(IntegerComparisonOp) fold(fold::signed_at_most) }
    /// `a > b`, unsigned.
    UGreaterThanOp = "UGreaterThan" { family(IntegerComparisonOp) fold(fold::unsigned_greater) }
    /// `a >= b`, unsigned.
    UGreaterThanEqualOp = "UGreaterThanEqual" { family(IntegerComparisonOp) fold(fold::unsigned_at_least) }
    /// `a < b`, unsigned.
    ULessThanOp = "ULessThan" { family(IntegerComparisonOp) fold(fold::unsigned_less) }
    /// `a <= b`, unsigned.
    ULessThanEqualOp = "ULessThanEqual" { family(IntegerComparisonOp) fold(fold::unsigned_at_most) }

    /// Combines booleans.
    LogicalBinaryOp {
        operands(operand1: BOOLS, operand2: BOOLS) results(result: BOOLS) same_type(operand1, operand2, result)
        traits(Pure, Commutative) format(operand1 "," operand2 ":" type(operand1) attr_dict)
    }
    /// Whether both hold.
    LogicalAndOp = "LogicalAnd" { family(LogicalBinaryOp) fold(fold::and) }
    /// Whether either holds.
    LogicalOrOp = "LogicalOr" { family(LogicalBinaryOp) fold(fold::or) }
    /// Whether both hold or neither does.
    LogicalEqualOp = "LogicalEqual" { family(LogicalBinaryOp) fold(fold::equal) }
    /// Whether just one holds.
    LogicalNotEqualOp = "LogicalNotEqual" { family(LogicalBinaryOp) fold(fold::differ) }
    /// The opposite of booleans.
    LogicalNotOp = "LogicalNot" {
        operands(operand: BOOLS) results(result: BOOLS) same_type(operand, result) traits(Pure)
        format(operand ":" type(operand) attr_dict) fold(bits::not) patterns(patterns::invert_equality)
    }

    /// Classifies floats.
    FloatTestOp {
        operands(operand: FLOATS) results(result: BOOLS) derive(result = bools_like(operand)) traits(Pure)
        format(operand ":" type(operand) attr_dict)
    }
    /// Whether it is neither infinite nor NaN.
    IsFiniteOp = "IsFinite" { family(FloatTestOp) }
    /// Whether it is infinite.
    IsInfOp = "IsInf" { family(FloatTestOp) }
    /// Whether it is NaN.
    IsNanOp = "IsNan" { family(FloatTestOp) }

    /// Picks one of two values, or each component of two vectors.
    SelectOp = "Select" {
        operands(condition: BOOLS, true_value: SCALARS_OR_POINTER, false_value: SCALARS_OR_POINTER)
        results(result: SCALARS_OR_POINTER) same_type(true_value, false_value, result)
        traits(Pure) implements(SelectLike) verify(verify::select) fold(fold::select)
        format(condition "," true_value "," false_value attr_dict ":" type(condition) "," type(result))
    }
    /// Lets the compiler take a condition for granted.
    KHRAssumeTrueOp = "KHR.AssumeTrue" {
        operands(condition: exactly(Type::I1)) format(condition attr_dict)
    }
}
