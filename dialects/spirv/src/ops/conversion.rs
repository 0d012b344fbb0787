//! Conversions between types.

use terrace_api::prelude::*;

use crate::constraints::*;
use crate::fold::composite as fold;
use crate::verify::conversion as verify;

ops! { dialect "spirv" as CONVERSION_OPS;
    /// Converts floats to integers, rounding towards zero.
    FloatToIntegerOp {
        operands(operand: FLOAT_OR_BFLOAT_DATA) results(result: INTEGER_DATA) traits(Pure, SameOperandsAndResultShape)
        verify(verify::conversion) format(operand attr_dict ":" type(operand) "to" type(result))
    }
    /// Converts floats to signed integers.
    ConvertFToSOp = "ConvertFToS" { family(FloatToIntegerOp) }
    /// Converts floats to unsigned integers.
    ConvertFToUOp = "ConvertFToU" { family(FloatToIntegerOp) }

    /// Converts integers to floats.
    IntegerToFloatOp {
        operands(operand: INTEGER_DATA) results(result: FLOAT_OR_BFLOAT_DATA) traits(Pure, SameOperandsAndResultShape)
        verify(verify::conversion) format(operand attr_dict ":" type(operand) "to" type(result))
    }
    /// Converts signed integers to floats.
    ConvertSToFOp = "ConvertSToF" { family(IntegerToFloatOp) }
    /// Converts unsigned integers to floats.
    ConvertUToFOp = "ConvertUToF" { family(IntegerToFloatOp) }

    /// Changes the width of integers.
    IntegerResizeOp {
        operands(operand: INTEGER_DATA) results(result: INTEGER_DATA) traits(Pure, SameOperandsAndResultShape)
        verify(verify::resize) format(operand attr_dict ":" type(operand) "to" type(result))
    }
    /// Truncates, or extends the sign.
    SConvertOp = "SConvert" { family(IntegerResizeOp) }
    /// Truncates, or extends with zeros.
    UConvertOp = "UConvert" { family(IntegerResizeOp) }
    /// Changes the width of floats.
    FConvertOp = "FConvert" {
        operands(operand: FLOAT_OR_BFLOAT_DATA) results(result: FLOAT_OR_BFLOAT_DATA)
        traits(Pure, SameOperandsAndResultShape) verify(verify::resize)
        format(operand attr_dict ":" type(operand) "to" type(result))
    }
    /// Reads the same bits as another type.
    BitcastOp = "Bitcast" {
        operands(operand: SCALARS_OR_POINTER) results(result: SCALARS_OR_POINTER) traits(Pure)
        verify(verify::bitcast) fold(fold::bitcast)
        format(operand attr_dict ":" type(operand) "to" type(result))
    }

    /// Converts `f32`s to the bits of `bf16`s.
    INTELConvertFToBF16Op = "INTEL.ConvertFToBF16" {
        operands(operand: F32S) results(result: I16S) traits(SameOperandsAndResultShape)
        format(operand attr_dict ":" type(operand) "to" type(result))
    }
    /// Converts the bits of `bf16`s to `f32`s.
    INTELConvertBF16ToFOp = "INTEL.ConvertBF16ToF" {
        operands(operand: I16S) results(result: F32S) traits(SameOperandsAndResultShape)
        format(operand attr_dict ":" type(operand) "to" type(result))
    }
    /// Rounds `f32`s to the precision of `tf32`.
    INTELRoundFToTF32Op = "INTEL.RoundFToTF32" {
        operands(operand: F32S) results(result: F32S) traits(SameOperandsAndResultShape)
        format(operand attr_dict ":" type(operand) "to" type(result))
    }

    /// The address in a physical pointer.
    ConvertPtrToUOp = "ConvertPtrToU" {
        operands(operand: POINTER) results(result: INTEGER) verify(verify::pointer_to_integer)
        format(operand attr_dict ":" type(operand) "to" type(result))
    }
    /// The physical pointer to an address.
    ConvertUToPtrOp = "ConvertUToPtr" {
        operands(operand: INTEGER) results(result: POINTER) verify(verify::integer_to_pointer)
        format(operand attr_dict ":" type(operand) "to" type(result))
    }

    /// Changes the storage class of a pointer.
    PointerCastOp {
        operands(operand: POINTER) results(result: POINTER) traits(Pure)
        format(operand attr_dict ":" type(operand) "to" type(result))
    }
    /// Makes a pointer generic.
    PtrCastToGenericOp = "PtrCastToGeneric" { family(PointerCastOp) verify(verify::to_generic) }
    /// Gives a generic pointer its storage class back.
    GenericCastToPtrOp = "GenericCastToPtr" { family(PointerCastOp) verify(verify::from_generic) }
    /// Gives a generic pointer its storage class back, or null if it had another.
    GenericCastToPtrExplicitOp = "GenericCastToPtrExplicit" { family(PointerCastOp) verify(verify::from_generic) }
}
