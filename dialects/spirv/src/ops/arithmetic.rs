//! Arithmetic on scalars, vectors and matrices, and operations on bits.

use terrace_api::prelude::*;

use crate::constraints::*;
use crate::enums::{CooperativeMatrixOperands, PackedVectorFormat};
use crate::fold::{arithmetic as fold, bits};
use crate::verify::arithmetic as verify;
use crate::{patterns, syntax};

attr_spec! {
    pub CooperativeMatrixTypeAttr: TypeAttr = "a !spirv.coopmatrix", COOPERATIVE_MATRIX.accepts;
}

ops! { dialect "spirv" as ARITHMETIC_OPS;
    /// Arithmetic on two floats, vectors or cooperative matrices.
    FloatArithmeticOp {
        operands(operand1: FLOAT_DATA, operand2: FLOAT_DATA) results(result: FLOAT_DATA)
        same_type(operand1, operand2, result) traits(Pure) format(operand1 "," operand2 attr_dict ":" type(result))
    }
    /// Adds floats.
    FAddOp = "FAdd" { family(FloatArithmeticOp) traits(Commutative) }
    /// Subtracts floats.
    FSubOp = "FSub" { family(FloatArithmeticOp) }
    /// Multiplies floats.
    FMulOp = "FMul" { family(FloatArithmeticOp) traits(Commutative) }
    /// Divides floats.
    FDivOp = "FDiv" { family(FloatArithmeticOp) }

    /// What is left of a division of floats.
    FloatRemainderOp {
        operands(operand1: FLOATS, operand2: FLOATS) results(result: FLOATS)
        same_type(operand1, operand2, result) traits(Pure) format(operand1 "," operand2 attr_dict ":" type(result))
    }
    /// The remainder that has the sign of the divisor.
    FModOp = "FMod" { family(FloatRemainderOp) }
    /// The remainder that has the sign of the dividend.
    FRemOp = "FRem" { family(FloatRemainderOp) }

    /// Flips the sign of floats.
    FNegateOp = "FNegate" {
        operands(operand: FLOAT_DATA) results(result: FLOAT_DATA) same_type(operand, result) traits(Pure)
        format(operand attr_dict ":" type(result))
    }

    /// Arithmetic on two integers, vectors or cooperative matrices.
    IntegerArithmeticOp {
        operands(operand1: INTEGER_DATA, operand2: INTEGER_DATA) results(result: INTEGER_DATA)
        same_type(operand1, operand2, result) traits(NoMemoryEffect)
        format(operand1 "," operand2 attr_dict ":" type(result))
    }
    /// Adds integers, wrapping around.
    IAddOp = "IAdd" { family(IntegerArithmeticOp) traits(Speculatable, Commutative) fold(fold::add) }
    /// Subtracts integers, wrapping around.
    ISubOp = "ISub" { family(IntegerArithmeticOp) traits(Speculatable) fold(fold::subtract) }
    /// Multiplies integers, wrapping around.
    IMulOp = "IMul" { family(IntegerArithmeticOp) traits(Speculatable, Commutative) fold(fold::multiply) }
    /// Divides signed integers, rounding towards zero.
    SDivOp = "SDiv" { family(IntegerArithmeticOp) fold(fold::signed_divide) }
    /// Divides unsigned integers.
    UDivOp = "UDiv" { family(IntegerArithmeticOp) fold(fold::unsigned_divide) }

    /// An operation on two integers or vectors of one type.
    IntegerBinaryOp {
        operands(operand1: INTEGERS, operand2: INTEGERS) results(result: INTEGERS)
        same_type(operand1, operand2, result) traits(NoMemoryEffect)
        format(operand1 "," operand2 attr_dict ":" type(result))
    }
    /// The signed remainder that has the sign of the divisor.
    SModOp = "SMod" { family(IntegerBinaryOp) fold(fold::signed_modulo) }
    /// The signed remainder that has the sign of the dividend.
    SRemOp = "SRem" { family(IntegerBinaryOp) fold(fold::signed_remainder) }
    /// The unsigned remainder.
    UModOp = "UMod" { family(IntegerBinaryOp) fold(fold::unsigned_modulo) patterns(patterns::merge_modulos) }
    /// The bits that are set in both.
    BitwiseAndOp = "BitwiseAnd" { family(IntegerBinaryOp) traits(Speculatable, Commutative) fold(bits::and) }
    /// The bits that are set in either.
    BitwiseOrOp = "BitwiseOr" { family(IntegerBinaryOp) traits(Speculatable, Commutative) fold(bits::or) }
    /// The bits that are set in just one.
    BitwiseXorOp = "BitwiseXor" { family(IntegerBinaryOp) traits(Speculatable, Commutative) fold(bits::xor) }

    /// Subtracts integers from zero.
    SNegateOp = "SNegate" {
        operands(operand: INTEGER_DATA) results(result: INTEGER_DATA) same_type(operand, result) traits(Pure)
        format(operand attr_dict ":" type(result)) fold(fold::negate)
    }

    /// Integer arithmetic that gives a struct: the low bits, and what did not fit in them.
    ExtendedArithmeticOp {
        operands(operand1: INTEGERS, operand2: INTEGERS) results(result: STRUCT) same_type(operand1, operand2)
        traits(Pure) verify(verify::extended) syntax(syntax::parse_extended, syntax::print_extended)
    }
    /// A sum and its carry.
    IAddCarryOp = "IAddCarry" {
        family(ExtendedArithmeticOp) traits(Commutative) patterns(patterns::simplify_add_with_carry)
    }
    /// A difference and its borrow.
    ISubBorrowOp = "ISubBorrow" { family(ExtendedArithmeticOp) }
    /// The low and high halves of a signed product.
    SMulExtendedOp = "SMulExtended" {
        family(ExtendedArithmeticOp) traits(Commutative) patterns(patterns::simplify_signed_wide_product)
    }
    /// The low and high halves of an unsigned product.
    UMulExtendedOp = "UMulExtended" {
        family(ExtendedArithmeticOp) traits(Commutative) patterns(patterns::simplify_unsigned_wide_product)
    }

    /// An operation on the bits of one integer or vector.
    BitUnaryOp {
        operands(operand: INTEGERS) results(result: INTEGERS) same_type(operand, result) traits(Pure)
        format(operand ":" type(operand) attr_dict)
    }
    /// Counts the bits that are set.
    BitCountOp = "BitCount" { family(BitUnaryOp) }
    /// Reverses the order of the bits.
    BitReverseOp = "BitReverse" { family(BitUnaryOp) }
    /// Flips every bit.
    NotOp = "Not" { family(BitUnaryOp) fold(bits::not) }

    /// Shifts the first operand by the second, whose width may differ.
    ShiftOp {
        operands(operand1: INTEGERS, operand2: INTEGERS) results(result: INTEGERS) same_type(operand1, result)
        traits(Pure, SameOperandsAndResultShape)
        format(operand1 "," operand2 attr_dict ":" type(operand1) "," type(operand2))
    }
    /// Shifts left.
    ShiftLeftLogicalOp = "ShiftLeftLogical" { family(ShiftOp) fold(bits::shift_left) }
    /// Shifts right, filling with the sign.
    ShiftRightArithmeticOp = "ShiftRightArithmetic" { family(ShiftOp) fold(bits::shift_right_signed) }
    /// Shifts right, filling with zeros.
    ShiftRightLogicalOp = "ShiftRightLogical" { family(ShiftOp) fold(bits::shift_right_unsigned) }

    /// Takes `count` bits from `offset` up.
    BitFieldExtractOp {
        operands(base: INTEGERS, offset: INTEGER, count: INTEGER) results(result: INTEGERS) same_type(base, result)
        traits(Pure) format(base "," offset "," count attr_dict ":" type(base) "," type(offset) "," type(count))
    }
    /// Takes a field of bits, and extends its sign.
    BitFieldSExtractOp = "BitFieldSExtract" { family(BitFieldExtractOp) }
    /// Takes a field of bits, and extends it with zeros.
    BitFieldUExtractOp = "BitFieldUExtract" { family(BitFieldExtractOp) }
    /// Replaces `count` bits from `offset` up by the lowest of `insert`.
    BitFieldInsertOp = "BitFieldInsert" {
        operands(base: INTEGERS, insert: INTEGERS, offset: INTEGER, count: INTEGER) results(result: INTEGERS)
        same_type(base, insert, result) traits(Pure)
        format(base "," insert "," offset "," count attr_dict ":" type(base) "," type(offset) "," type(count))
    }

    /// The dot product of two vectors of floats.
    DotOp = "Dot" {
        operands(vector1: FLOAT_OR_BFLOAT_VECTOR, vector2: FLOAT_OR_BFLOAT_VECTOR) results(result: FLOAT_OR_BFLOAT)
        same_type(vector1, vector2) derive(result = Type::element_type(vector1)) traits(Pure)
        format(vector1 "," vector2 attr_dict ":" type(vector1) "->" type(result))
    }

    /// The dot product of two vectors of integers, each of which may be packed into one.
    IntegerDotOp {
        operands(vector1: INTEGERS, vector2: INTEGERS) attributes(format: optional PackedVectorFormat)
        results(result: INTEGER) same_type(vector1, vector2) traits(Pure) verify(verify::integer_dot)
        format(vector1 "," vector2 ("," format^)? attr_dict ":" type(vector1) "->" type(result))
    }
    /// The dot product of signed integers.
    SDotOp = "SDot" { family(IntegerDotOp) traits(Commutative) }
    /// The dot product of signed with unsigned integers.
    SUDotOp = "SUDot" { family(IntegerDotOp) }
    /// The dot product of unsigned integers.
    UDotOp = "UDot" { family(IntegerDotOp) traits(Commutative) }

    /// A dot product of integers that is added to an accumulator, with saturation.
    AccumulatingDotOp {
        operands(vector1: INTEGERS, vector2: INTEGERS, accumulator: INTEGER)
        attributes(format: optional PackedVectorFormat) results(result: INTEGER)
        same_type(vector1, vector2; accumulator, result) traits(Pure) verify(verify::integer_dot)
        format(vector1 "," vector2 "," accumulator ("," format^)? attr_dict ":" type(vector1) "->" type(result))
    }
    /// Accumulates the dot product of signed integers.
    SDotAccSatOp = "SDotAccSat" { family(AccumulatingDotOp) }
    /// Accumulates the dot product of signed with unsigned integers.
    SUDotAccSatOp = "SUDotAccSat" { family(AccumulatingDotOp) }
    /// Accumulates the dot product of unsigned integers.
    UDotAccSatOp = "UDotAccSat" { family(AccumulatingDotOp) }

    /// Scales a vector.
    VectorTimesScalarOp = "VectorTimesScalar" {
        operands(vector: SHORT_FLOAT_VECTOR, scalar: FLOAT) results(result: SHORT_FLOAT_VECTOR)
        same_type(vector, result) derive(scalar = Type::element_type(vector)) traits(Pure)
        format(vector "," scalar attr_dict ":" "(" type(vector) "," type(scalar) ")" "->" type(result))
    }
    /// Scales a matrix.
    MatrixTimesScalarOp = "MatrixTimesScalar" {
        operands(matrix: SCALABLE_MATRIX, scalar: FLOAT) results(result: SCALABLE_MATRIX) same_type(matrix, result)
        traits(Pure) verify(verify::matrix_times_scalar)
        format(matrix "," scalar attr_dict ":" type(matrix) "," type(scalar))
    }
    /// Multiplies a matrix by a column.
    MatrixTimesVectorOp = "MatrixTimesVector" {
        operands(matrix: FLOAT_MATRIX, vector: FLOAT_VECTOR) results(result: FLOAT_VECTOR)
        traits(Pure) verify(verify::matrix_times_vector)
        format(matrix "," vector attr_dict ":" type(matrix) "," type(vector) "->" type(result))
    }
    /// Multiplies a row by a matrix.
    VectorTimesMatrixOp = "VectorTimesMatrix" {
        operands(vector: FLOAT_VECTOR, matrix: FLOAT_MATRIX) results(result: FLOAT_VECTOR)
        traits(Pure) verify(verify::vector_times_matrix)
        format(vector "," matrix attr_dict ":" type(vector) "," type(matrix) "->" type(result))
    }
    /// Multiplies two matrices.
    MatrixTimesMatrixOp = "MatrixTimesMatrix" {
        operands(left: MATRIX, right: MATRIX) results(result: MATRIX) traits(Pure) verify(verify::matrix_times_matrix)
        format(left "," right attr_dict ":" type(left) "," type(right) "->" type(result))
    }
    /// Turns the rows of a matrix into columns.
    TransposeOp = "Transpose" {
        operands(matrix: MATRIX) results(result: MATRIX) traits(Pure) verify(verify::transpose)
        format(matrix attr_dict ":" type(matrix) "->" type(result))
    }

    /// How many elements of a cooperative matrix each invocation holds.
    KHRCooperativeMatrixLengthOp = "KHR.CooperativeMatrixLength" {
        attributes(cooperative_matrix_type: CooperativeMatrixTypeAttr) results(result: exactly(Type::I32))
        traits(Pure) format(attr_dict ":" cooperative_matrix_type)
    }
    /// Computes `a * b + c` on cooperative matrices.
    KHRCooperativeMatrixMulAddOp = "KHR.CooperativeMatrixMulAdd" {
        operands(a: COOPERATIVE_MATRIX, b: COOPERATIVE_MATRIX, c: COOPERATIVE_MATRIX)
        attributes(matrix_operands: optional CooperativeMatrixOperands) results(result: COOPERATIVE_MATRIX)
        same_type(c, result) traits(Pure) verify(verify::cooperative_product)
        format(a "," b "," c ("," matrix_operands^)? attr_dict ":" type(a) "," type(b) "->" type(c))
    }
}
