//! Vector ops that act only on the lanes that are below `length` and that `mask` selects.

use terrace_api::prelude::*;

use crate::constraints::*;

ops! { dialect "llvm" as PREDICATED_INTRINSICS;
    /// A predicated op on two vectors of integers.
    VPIntBinaryIntrinsic {
        operands(lhs: INTEGER_VECTOR, rhs: INTEGER_VECTOR, mask: MASK, length: exactly(Type::I32))
        results(result: LLVM_TYPE) traits(Pure)
    }
    /// Adds integers.
    VPAddOp = "intr.vp.add" { family(VPIntBinaryIntrinsic) }
    /// Subtracts integers.
    VPSubOp = "intr.vp.sub" { family(VPIntBinaryIntrinsic) }
    /// Multiplies integers.
    VPMulOp = "intr.vp.mul" { family(VPIntBinaryIntrinsic) }
    /// Divides signed integers.
    VPSDivOp = "intr.vp.sdiv" { family(VPIntBinaryIntrinsic) }
    /// Divides unsigned integers.
    VPUDivOp = "intr.vp.udiv" { family(VPIntBinaryIntrinsic) }
    /// The signed remainder.
    VPSRemOp = "intr.vp.srem" { family(VPIntBinaryIntrinsic) }
    /// The unsigned remainder.
    VPURemOp = "intr.vp.urem" { family(VPIntBinaryIntrinsic) }
    /// Shifts right, filling with the sign.
    VPAShrOp = "intr.vp.ashr" { family(VPIntBinaryIntrinsic) }
    /// Shifts right, filling with zeros.
    VPLShrOp = "intr.vp.lshr" { family(VPIntBinaryIntrinsic) }
    /// Shifts left.
    VPShlOp = "intr.vp.shl" { family(VPIntBinaryIntrinsic) }
    /// Bitwise or.
    VPOrOp = "intr.vp.or" { family(VPIntBinaryIntrinsic) }
    /// Bitwise and.
    VPAndOp = "intr.vp.and" { family(VPIntBinaryIntrinsic) }
    /// Bitwise exclusive or.
    VPXorOp = "intr.vp.xor" { family(VPIntBinaryIntrinsic) }
    /// The greater signed integer.
    VPSMaxOp = "intr.vp.smax" { family(VPIntBinaryIntrinsic) }
    /// The lesser signed integer.
    VPSMinOp = "intr.vp.smin" { family(VPIntBinaryIntrinsic) }
    /// The greater unsigned integer.
    VPUMaxOp = "intr.vp.umax" { family(VPIntBinaryIntrinsic) }
    /// The lesser unsigned integer.
    VPUMinOp = "intr.vp.umin" { family(VPIntBinaryIntrinsic) }

    /// A predicated op on two vectors of floats.
    VPFloatBinaryIntrinsic {
        operands(lhs: FLOAT_VECTOR, rhs: FLOAT_VECTOR, mask: MASK, length: exactly(Type::I32))
        results(result: LLVM_TYPE) traits(Pure)
    }
    /// Adds floats.
    VPFAddOp = "intr.vp.fadd" { family(VPFloatBinaryIntrinsic) }
    /// Subtracts floats.
    VPFSubOp = "intr.vp.fsub" { family(VPFloatBinaryIntrinsic) }
    /// Multiplies floats.
    VPFMulOp = "intr.vp.fmul" { family(VPFloatBinaryIntrinsic) }
    /// Divides floats.
    VPFDivOp = "intr.vp.fdiv" { family(VPFloatBinaryIntrinsic) }
    /// The remainder of floats.
    VPFRemOp = "intr.vp.frem" { family(VPFloatBinaryIntrinsic) }

    /// A predicated `lhs * rhs + addend`.
    VPTernaryIntrinsic {
        operands(lhs: FLOAT_VECTOR, rhs: FLOAT_VECTOR, addend: FLOAT_VECTOR, mask: MASK, length: exactly(Type::I32))
        results(result: LLVM_TYPE) traits(Pure)
    }
    /// Multiplies and adds, rounding once.
    VPFmaOp = "intr.vp.fma" { family(VPTernaryIntrinsic) }
    /// Multiplies and adds, rounding once or twice.
    VPFMulAddOp = "intr.vp.fmuladd" { family(VPTernaryIntrinsic) }

    /// Combines an integer with the active lanes.
    VPIntReductionIntrinsic {
        operands(start_value: SIGNLESS_INTEGER, input: INTEGER_VECTOR, mask: MASK, length: exactly(Type::I32))
        results(result: LLVM_TYPE) traits(Pure)
    }
    /// The sum.
    VPReduceAddOp = "intr.vp.reduce.add" { family(VPIntReductionIntrinsic) }
    /// The product.
    VPReduceMulOp = "intr.vp.reduce.mul" { family(VPIntReductionIntrinsic) }
    /// The bitwise and.
    VPReduceAndOp = "intr.vp.reduce.and" { family(VPIntReductionIntrinsic) }
    /// The bitwise or.
    VPReduceOrOp = "intr.vp.reduce.or" { family(VPIntReductionIntrinsic) }
    /// The bitwise exclusive or.
    VPReduceXorOp = "intr.vp.reduce.xor" { family(VPIntReductionIntrinsic) }
    /// The signed maximum.
    VPReduceSMaxOp = "intr.vp.reduce.smax" { family(VPIntReductionIntrinsic) }
    /// The signed minimum.
    VPReduceSMinOp = "intr.vp.reduce.smin" { family(VPIntReductionIntrinsic) }
    /// The unsigned maximum.
    VPReduceUMaxOp = "intr.vp.reduce.umax" { family(VPIntReductionIntrinsic) }
    /// The unsigned minimum.
    VPReduceUMinOp = "intr.vp.reduce.umin" { family(VPIntReductionIntrinsic) }

    /// Combines a float with the active lanes.
    VPFloatReductionIntrinsic {
        operands(start_value: FLOAT, input: FLOAT_VECTOR, mask: MASK, length: exactly(Type::I32))
        results(result: LLVM_TYPE) traits(Pure)
    }
    /// The sum.
    VPReduceFAddOp = "intr.vp.reduce.fadd" { family(VPFloatReductionIntrinsic) }
    /// The product.
    VPReduceFMulOp = "intr.vp.reduce.fmul" { family(VPFloatReductionIntrinsic) }
    /// The maximum.
    VPReduceFMaxOp = "intr.vp.reduce.fmax" { family(VPFloatReductionIntrinsic) }
    /// The minimum.
    VPReduceFMinOp = "intr.vp.reduce.fmin" { family(VPFloatReductionIntrinsic) }

    /// Chooses each lane below `length` from one of two vectors.
    VPSelectIntrinsic {
        operands(condition: MASK, true_value: VECTOR, false_value: VECTOR, length: exactly(Type::I32))
        results(result: LLVM_TYPE) traits(Pure)
    }
    /// Leaves the other lanes poison.
    VPSelectMinOp = "intr.vp.select" { family(VPSelectIntrinsic) }
    /// Takes the other lanes from the second vector.
    VPMergeMinOp = "intr.vp.merge" { family(VPSelectIntrinsic) }

    /// A predicated op on one vector of integers.
    VPIntUnaryIntrinsic {
        operands(input: INTEGER_VECTOR, mask: MASK, length: exactly(Type::I32)) results(result: LLVM_TYPE) traits(Pure)
    }
    /// Drops high bits.
    VPTruncOp = "intr.vp.trunc" { family(VPIntUnaryIntrinsic) }
    /// Widens with zeros.
    VPZExtOp = "intr.vp.zext" { family(VPIntUnaryIntrinsic) }
    /// Widens with the sign.
    VPSExtOp = "intr.vp.sext" { family(VPIntUnaryIntrinsic) }
    /// Converts unsigned integers to floats.
    VPUIToFPOp = "intr.vp.uitofp" { family(VPIntUnaryIntrinsic) }
    /// Converts signed integers to floats.
    VPSIToFPOp = "intr.vp.sitofp" { family(VPIntUnaryIntrinsic) }
    /// Makes pointers from addresses.
    VPIntToPtrOp = "intr.vp.inttoptr" { family(VPIntUnaryIntrinsic) }

    /// A predicated op on one vector of floats.
    VPFloatUnaryIntrinsic {
        operands(input: FLOAT_VECTOR, mask: MASK, length: exactly(Type::I32)) results(result: LLVM_TYPE) traits(Pure)
    }
    /// Flips signs.
    VPFNegOp = "intr.vp.fneg" { family(VPFloatUnaryIntrinsic) }
    /// Rounds to a narrower format.
    VPFPTruncOp = "intr.vp.fptrunc" { family(VPFloatUnaryIntrinsic) }
    /// Widens floats.
    VPFPExtOp = "intr.vp.fpext" { family(VPFloatUnaryIntrinsic) }
    /// Converts to unsigned integers.
    VPFPToUIOp = "intr.vp.fptoui" { family(VPFloatUnaryIntrinsic) }
    /// Converts to signed integers.
    VPFPToSIOp = "intr.vp.fptosi" { family(VPFloatUnaryIntrinsic) }
    /// The addresses that pointers hold.
    VPPtrToIntOp = "intr.vp.ptrtoint" {
        operands(input: POINTER_VECTOR, mask: MASK, length: exactly(Type::I32)) results(result: LLVM_TYPE) traits(Pure)
    }

    /// Reads the active lanes.
    VPLoadOp = "intr.vp.load" {
        operands(ptr: POINTER, mask: MASK, length: exactly(Type::I32)) results(result: LLVM_TYPE)
    }
    /// Writes the active lanes.
    VPStoreOp = "intr.vp.store" { operands(value: VECTOR, ptr: POINTER, mask: MASK, length: exactly(Type::I32)) }
    /// Reads the active lanes, which are `stride` bytes apart.
    VPStridedLoadOp = "intr.experimental.vp.strided.load" {
        operands(ptr: POINTER, stride: SIGNLESS_INTEGER, mask: MASK, length: exactly(Type::I32))
        results(result: LLVM_TYPE)
    }
    /// Writes the active lanes `stride` bytes apart.
    VPStridedStoreOp = "intr.experimental.vp.strided.store" {
        operands(value: VECTOR, ptr: POINTER, stride: SIGNLESS_INTEGER, mask: MASK, length: exactly(Type::I32))
    }
}
