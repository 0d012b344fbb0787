//! Reductions, masked accesses, matrices and scalable vectors.

use terrace_api::prelude::*;

use crate::constraints::*;
use crate::*;

ops! { dialect "llvm" as VECTOR_INTRINSICS;
    /// Combines the lanes of a vector of integers.
    IntReductionIntrinsic {
        operands(input: INTEGER_VECTOR) results(result: LLVM_TYPE) traits(Pure, SameOperandsAndResultElementType)
    }
    /// The sum of the lanes.
    VectorReduceAddOp = "intr.vector.reduce.add" { family(IntReductionIntrinsic) }
    /// The product of the lanes.
    VectorReduceMulOp = "intr.vector.reduce.mul" { family(IntReductionIntrinsic) }
    /// The bitwise and of the lanes.
    VectorReduceAndOp = "intr.vector.reduce.and" { family(IntReductionIntrinsic) }
    /// The bitwise or of the lanes.
    VectorReduceOrOp = "intr.vector.reduce.or" { family(IntReductionIntrinsic) }
    /// The bitwise exclusive or of the lanes.
    VectorReduceXorOp = "intr.vector.reduce.xor" { family(IntReductionIntrinsic) }
    /// The greatest signed lane.
    VectorReduceSMaxOp = "intr.vector.reduce.smax" { family(IntReductionIntrinsic) }
    /// The least signed lane.
    VectorReduceSMinOp = "intr.vector.reduce.smin" { family(IntReductionIntrinsic) }
    /// The greatest unsigned lane.
    VectorReduceUMaxOp = "intr.vector.reduce.umax" { family(IntReductionIntrinsic) }
    /// The least unsigned lane.
    VectorReduceUMinOp = "intr.vector.reduce.umin" { family(IntReductionIntrinsic) }
    /// Picks a lane of a vector of floats.
    FloatReductionIntrinsic {
        operands(input: FLOAT_VECTOR) results(result: LLVM_TYPE) traits(Pure, SameOperandsAndResultElementType)
        attributes(fastmathFlags: FastmathFlags = FastmathFlags::NONE)
        format("(" input ")" attr_dict ":" functional_type(operands, results))
    }
    /// The greatest lane, ignoring NaNs.
    VectorReduceFMaxOp = "intr.vector.reduce.fmax" { family(FloatReductionIntrinsic) }
    /// The least lane, ignoring NaNs.
    VectorReduceFMinOp = "intr.vector.reduce.fmin" { family(FloatReductionIntrinsic) }
    /// The greatest lane, or NaN if any is.
    VectorReduceFMaximumOp = "intr.vector.reduce.fmaximum" { family(FloatReductionIntrinsic) }
    /// The least lane, or NaN if any is.
    VectorReduceFMinimumOp = "intr.vector.reduce.fminimum" { family(FloatReductionIntrinsic) }
    /// Combines a float with each lane in turn, or in any order with `reassoc`.
    OrderedReductionIntrinsic {
        operands(start_value: FLOAT, input: FLOAT_VECTOR) results(result: LLVM_TYPE)
        traits(Pure, SameOperandsAndResultElementType)
        attributes(fastmathFlags: FastmathFlags = FastmathFlags::NONE)
    }
    /// Adds the lanes to a float.
    VectorReduceFAddOp = "intr.vector.reduce.fadd" { family(OrderedReductionIntrinsic) }
    /// Multiplies a float by the lanes.
    VectorReduceFMulOp = "intr.vector.reduce.fmul" { family(OrderedReductionIntrinsic) }

    /// Reads the lanes that a mask selects. The others come from `pass_thru`.
    MaskedLoadOp = "intr.masked.load" {
        operands(data: POINTER, mask: MASK, pass_thru: optional VECTOR) results(result: VECTOR)
        attributes(alignment: I32Attr, nontemporal: UnitAttr)
        format(data "," mask ("," pass_thru^)? attr_dict ":" functional_type(operands, results))
    }
    /// Writes the lanes that a mask selects.
    MaskedStoreOp = "intr.masked.store" {
        operands(value: VECTOR, data: POINTER, mask: MASK) attributes(alignment: I32Attr)
        format(value "," data "," mask attr_dict ":" type(value) "," type(mask) "into" type(data))
    }
    /// Reads each lane that a mask selects from its own address. The others come from `pass_thru`.
    MaskedGatherOp = "intr.masked.gather" {
        operands(ptrs: POINTER_VECTOR, mask: MASK, pass_thru: optional VECTOR) results(result: VECTOR)
        attributes(alignment: I32Attr)
        format(ptrs "," mask ("," pass_thru^)? attr_dict ":" functional_type(operands, results))
        verify(verify::values::gather)
    }
    /// Writes each lane that a mask selects to its own address.
    MaskedScatterOp = "intr.masked.scatter" {
        operands(value: VECTOR, ptrs: POINTER_VECTOR, mask: MASK) attributes(alignment: I32Attr)
        format(value "," ptrs "," mask attr_dict ":" type(value) "," type(mask) "into" type(ptrs))
        verify(verify::values::scatter)
    }
    /// Reads consecutive elements into the lanes that a mask selects.
    MaskedExpandLoadOp = "intr.masked.expandload" {
        operands(ptr: POINTER, mask: MASK, pass_thru: VECTOR) results(result: LLVM_TYPE)
        attributes(arg_attrs: optional DictArrayAttr, res_attrs: optional DictArrayAttr)
    }
    /// Writes the lanes that a mask selects to consecutive elements.
    MaskedCompressStoreOp = "intr.masked.compressstore" {
        operands(value: VECTOR, ptr: POINTER, mask: MASK)
        attributes(arg_attrs: optional DictArrayAttr, res_attrs: optional DictArrayAttr)
    }
    /// The mask of the lanes `i` for which `base + i` is below `limit`.
    GetActiveLaneMaskOp = "intr.get.active.lane.mask" {
        operands(base: SIGNLESS_INTEGER, limit: SIGNLESS_INTEGER) results(result: LLVM_TYPE) traits(Pure)
        format(base "," limit attr_dict ":" type(base) "," type(limit) "to" type(result))
    }

    /// Reads a matrix whose columns are `stride` elements apart.
    MatrixColumnMajorLoadOp = "intr.matrix.column.major.load" {
        operands(data: POINTER, stride: SIGNLESS_INTEGER) results(result: VECTOR)
        attributes(isVolatile: BoolAttr, rows: I32Attr, columns: I32Attr)
        format(
            data "," "<" "stride" "=" stride ">" attr_dict
            ":" custom(syntax::MATRIX_TYPE, type(result)) "from" type(data) "stride" type(stride)
        )
    }
    /// Writes a matrix with its columns `stride` elements apart.
    MatrixColumnMajorStoreOp = "intr.matrix.column.major.store" {
        operands(matrix: VECTOR, data: POINTER, stride: SIGNLESS_INTEGER)
        attributes(isVolatile: BoolAttr, rows: I32Attr, columns: I32Attr)
        format(
            matrix "," data "," "<" "stride" "=" stride ">" attr_dict
            ":" custom(syntax::MATRIX_TYPE, type(matrix)) "to" type(data) "stride" type(stride)
        )
    }
    /// Multiplies two matrices that are stored by columns.
    MatrixMultiplyOp = "intr.matrix.multiply" {
        operands(lhs: VECTOR, rhs: VECTOR) results(result: VECTOR)
        attributes(lhs_rows: I32Attr, lhs_columns: I32Attr, rhs_columns: I32Attr)
        format(
            lhs "," rhs attr_dict
            ":" "(" custom(syntax::MATRIX_TYPE, type(lhs)) "," custom(syntax::MATRIX_TYPE, type(rhs)) ")"
            "->" custom(syntax::MATRIX_TYPE, type(result))
        )
    }
    /// Transposes a matrix that is stored by columns.
    MatrixTransposeOp = "intr.matrix.transpose" {
        operands(matrix: VECTOR) attributes(rows: I32Attr, columns: I32Attr) results(result: VECTOR)
        format(
            matrix attr_dict ":" custom(syntax::MATRIX_TYPE, type(matrix)) "into"
            custom(syntax::MATRIX_TYPE, type(result))
        )
    }

    /// The factor in the length of scalable vectors.
    VScaleOp = "intr.vscale" { results(result: LLVM_TYPE) }
    /// The vector 0, 1, 2 and so on.
    StepVectorOp = "intr.stepvector" { results(result: INTEGER_VECTOR) traits(Pure) format(attr_dict ":" type(result)) }
    /// Copies a vector with the lanes from `pos` on replaced by a shorter one.
    VectorInsertOp = "intr.vector.insert" {
        operands(destination: VECTOR, source: VECTOR) attributes(pos: I64Attr) results(result: VECTOR)
        same_type(destination, result) traits(Pure)
        format(source "," destination "[" pos "]" attr_dict ":" type(source) "into" type(result))
        verify(verify::values::vector_insert)
    }
    /// Takes consecutive lanes from a vector.
    VectorExtractOp = "intr.vector.extract" {
        operands(source: VECTOR) attributes(pos: I64Attr) results(result: VECTOR) traits(Pure)
        format(source "[" pos "]" attr_dict ":" type(result) "from" type(source))
        verify(verify::values::vector_extract)
    }
    /// Takes lanes from two vectors by turns.
    VectorInterleave2Op = "intr.vector.interleave2" {
        operands(even: VECTOR, odd: VECTOR) results(result: LLVM_TYPE) same_type(even, odd) traits(Pure)
        verify(verify::values::interleave)
    }
    /// Gives a struct of a vector's even lanes and its odd lanes.
    VectorDeinterleave2Op = "intr.vector.deinterleave2" {
        operands(input: VECTOR) results(result: LLVM_TYPE) traits(Pure)
    }
}
