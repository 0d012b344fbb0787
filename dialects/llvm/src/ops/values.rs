//! Ops that compute a value from their operands alone.

use terrace_api::prelude::*;

use crate::constraints::*;
use crate::*;

ops! { dialect "llvm" as VALUE_OPS;
    /// Gives a number, a string, or a vector or aggregate of constants.
    ConstantOp = "mlir.constant" {
        attributes(value: AnyAttr) results(result: LLVM_TYPE) traits(ConstantLike, Pure)
        format("(" value ")" attr_dict ":" type(result))
        verify(verify::constants::constant)
    }
    /// A constant that its type alone describes.
    PlainConstantOp { results(result: LLVM_TYPE) traits(ConstantLike, Pure) format(attr_dict ":" type(result)) }
    /// Gives an arbitrary value.
    UndefOp = "mlir.undef" { family(PlainConstantOp) constant(fold::undef) }
    /// Gives poison.
    PoisonOp = "mlir.poison" { family(PlainConstantOp) constant(fold::poison) }
    /// Gives the value whose bits are all zero.
    ZeroOp = "mlir.zero" { family(PlainConstantOp) constant(fold::zero) verify(verify::constants::zero) }
    /// Gives the empty token.
    NoneTokenOp = "mlir.none" {
        results(result: exactly(LLVMTokenType::new())) traits(Pure) format(attr_dict ":" type(result))
    }

    /// An op on two integers that has no flags.
    IntBinaryOp {
        operands(lhs: INTEGERS, rhs: INTEGERS) results(result: INTEGERS) same_type(lhs, rhs, result)
        traits(NoMemoryEffect)
        format(lhs "," rhs attr_dict ":" type(result))
    }
    /// An op on two integers that wraps, unless its flags make that poison.
    WrappingOp {
        operands(lhs: INTEGERS, rhs: INTEGERS) results(result: INTEGERS) same_type(lhs, rhs, result) traits(Pure)
        attributes(overflowFlags: OverflowBits = IntegerOverflowFlags::NONE)
        format(lhs "," rhs ("overflow" "<" overflowFlags^ ">")? attr_dict ":" type(result))
    }
    /// An op on two integers that drops a remainder, unless `exact` makes that poison.
    InexactOp {
        operands(lhs: INTEGERS, rhs: INTEGERS) results(result: INTEGERS) same_type(lhs, rhs, result)
        traits(NoMemoryEffect)
        attributes(isExact: UnitAttr) format(("exact" isExact^)? lhs "," rhs attr_dict ":" type(result))
    }
    /// Adds two integers.
    AddOp = "add" { family(WrappingOp) traits(Commutative) }
    /// Subtracts an integer from another.
    SubOp = "sub" { family(WrappingOp) }
    /// Multiplies two integers.
    MulOp = "mul" { family(WrappingOp) traits(Commutative) }
    /// Shifts left.
    ShlOp = "shl" { family(WrappingOp) fold(fold::shl) }
    /// Divides unsigned integers.
    UDivOp = "udiv" { family(InexactOp) implements(ConditionallySpeculatable) }
    /// Divides signed integers, rounding towards zero.
    SDivOp = "sdiv" { family(InexactOp) implements(ConditionallySpeculatable) }
    /// Shifts right, filling with zeros.
    LShrOp = "lshr" { family(InexactOp) traits(Speculatable) }
    /// Shifts right, filling with the sign.
    AShrOp = "ashr" { family(InexactOp) traits(Speculatable) }
    /// The remainder of an unsigned division.
    URemOp = "urem" { family(IntBinaryOp) implements(ConditionallySpeculatable) }
    /// The remainder of a signed division.
    SRemOp = "srem" { family(IntBinaryOp) implements(ConditionallySpeculatable) }
    /// Bitwise and.
    AndOp = "and" { family(IntBinaryOp) traits(Speculatable) }
    /// Bitwise exclusive or.
    XOrOp = "xor" { family(IntBinaryOp) traits(Speculatable) }
    /// Bitwise or. With `disjoint`, a bit that both operands have makes it poison.
    OrOp = "or" {
        operands(lhs: INTEGERS, rhs: INTEGERS) results(result: INTEGERS) same_type(lhs, rhs, result) traits(Pure)
        attributes(isDisjoint: UnitAttr) format(("disjoint" isDisjoint^)? lhs "," rhs attr_dict ":" type(result))
        fold(fold::or)
    }

    /// Arithmetic on two floats.
    FloatBinaryOp {
        operands(lhs: FLOATS, rhs: FLOATS) results(result: FLOATS) same_type(lhs, rhs, result) traits(Pure)
        attributes(fastmathFlags: FastmathFlags = FastmathFlags::NONE) format(lhs "," rhs attr_dict ":" type(result))
    }
    /// Adds two floats.
    FAddOp = "fadd" { family(FloatBinaryOp) }
    /// Subtracts a float from another.
    FSubOp = "fsub" { family(FloatBinaryOp) }
    /// Multiplies two floats.
    FMulOp = "fmul" { family(FloatBinaryOp) }
    /// Divides a float by another.
    FDivOp = "fdiv" { family(FloatBinaryOp) }
    /// The remainder of a division of floats, with the sign of the dividend.
    FRemOp = "frem" { family(FloatBinaryOp) }
    /// Flips the sign of a float.
    FNegOp = "fneg" {
        operands(input: FLOATS) results(result: FLOATS) same_type(input, result) traits(Pure)
        attributes(fastmathFlags: FastmathFlags = FastmathFlags::NONE) format(input attr_dict ":" type(result))
    }

    /// Compares integers or pointers.
    ICmpOp = "icmp" {
        operands(lhs: INTEGERS_OR_POINTERS, rhs: INTEGERS_OR_POINTERS) attributes(predicate: Quoted<ICmpPredicate>)
        results(result: BOOLS) same_type(lhs, rhs) derive(result = bools_like(lhs)) traits(Pure)
        format(predicate lhs "," rhs attr_dict ":" type(lhs))
        fold(fold::icmp)
    }
    /// Compares floats.
    FCmpOp = "fcmp" {
        operands(lhs: FLOATS, rhs: FLOATS)
        attributes(predicate: Quoted<FCmpPredicate>, fastmathFlags: FastmathFlags = FastmathFlags::NONE)
        results(result: BOOLS) same_type(lhs, rhs) derive(result = bools_like(lhs)) traits(Pure)
        format(predicate lhs "," rhs attr_dict ":" type(lhs))
    }
    /// Chooses one of two values, lane by lane if the condition is a vector.
    SelectOp = "select" {
        operands(condition: BOOLS, true_value: LLVM_TYPE, false_value: LLVM_TYPE) results(result: LLVM_TYPE)
        attributes(fastmathFlags: FastmathFlags = FastmathFlags::NONE) same_type(true_value, false_value, result)
        traits(Pure)
        format(condition "," true_value "," false_value attr_dict ":" type(condition) "," type(result))
        implements(SelectLike)
    }
    /// Turns poison into some fixed value.
    FreezeOp = "freeze" {
        operands(input: LLVM_TYPE) results(result: LLVM_TYPE) same_type(input, result) traits(Pure)
        format(input attr_dict ":" type(input))
    }

    /// Reads the bits of a value as another type.
    BitcastOp = "bitcast" {
        operands(input: NON_AGGREGATE) results(result: NON_AGGREGATE) traits(Pure)
        format(input attr_dict ":" type(input) "to" type(result))
        verify(verify::values::bitcast) fold(fold::chained_cast) implements(PromotableUser)
    }
    /// Converts a pointer to another address space.
    AddrSpaceCastOp = "addrspacecast" {
        operands(input: POINTERS) results(result: POINTERS) traits(Pure)
        format(input attr_dict ":" type(input) "to" type(result))
        fold(fold::chained_cast) implements(PromotableUser, ViewLike)
    }
    /// Makes a pointer from an address.
    IntToPtrOp = "inttoptr" {
        operands(input: INTEGERS) results(result: POINTERS) attributes(dereferenceable: optional DereferenceableAttr)
        traits(Pure)
        format(input ("dereferenceable" "" dereferenceable^)? attr_dict ":" type(input) "to" type(result))
        verify(verify::memory::int_to_ptr)
    }
    /// The address that a pointer holds.
    PtrToIntOp = "ptrtoint" {
        operands(input: POINTERS) results(result: INTEGERS) traits(Pure)
        format(input attr_dict ":" type(input) "to" type(result))
    }
    /// Widens an integer with its sign.
    SExtOp = "sext" {
        operands(input: INTEGERS) results(result: INTEGERS) traits(Pure)
        format(input attr_dict ":" type(input) "to" type(result))
        verify(verify::values::extension)
    }
    /// Widens an integer with zeros.
    ZExtOp = "zext" {
        operands(input: INTEGERS) results(result: INTEGERS) attributes(nonNeg: UnitAttr) traits(Pure)
        format(("nneg" nonNeg^)? input attr_dict ":" type(input) "to" type(result))
        verify(verify::values::extension) fold(fold::zext)
    }
    /// Drops the high bits of an integer.
    TruncOp = "trunc" {
        operands(input: INTEGERS) results(result: INTEGERS) traits(Pure)
        attributes(overflowFlags: OverflowBits = IntegerOverflowFlags::NONE)
        format(input ("overflow" "<" overflowFlags^ ">")? attr_dict ":" type(input) "to" type(result))
    }
    /// Converts a signed integer to a float.
    SIToFPOp = "sitofp" {
        operands(input: INTEGERS) results(result: FLOATS) traits(Pure)
        format(input attr_dict ":" type(input) "to" type(result))
    }
    /// Converts an unsigned integer to a float.
    UIToFPOp = "uitofp" {
        operands(input: INTEGERS) results(result: FLOATS) attributes(nonNeg: UnitAttr) traits(Pure)
        format(("nneg" nonNeg^)? input attr_dict ":" type(input) "to" type(result))
    }
    /// Converts a float to an integer, rounding towards zero.
    FloatToIntOp {
        operands(input: FLOATS) results(result: INTEGERS) traits(Pure)
        format(input attr_dict ":" type(input) "to" type(result))
    }
    /// Converts a float to a signed integer.
    FPToSIOp = "fptosi" { family(FloatToIntOp) }
    /// Converts a float to an unsigned integer.
    FPToUIOp = "fptoui" { family(FloatToIntOp) }
    /// Converts a float to another format.
    FloatCastOp {
        operands(input: FLOATS) results(result: FLOATS) traits(Pure)
        format(input attr_dict ":" type(input) "to" type(result))
    }
    /// Widens a float.
    FPExtOp = "fpext" { family(FloatCastOp) }
    /// Rounds a float to a narrower format.
    FPTruncOp = "fptrunc" { family(FloatCastOp) }

    /// Reads a member of a struct or array.
    ExtractValueOp = "extractvalue" {
        operands(container: AGGREGATE) attributes(position: I64Array) results(result: LLVM_TYPE)
        infer(extracted_type) traits(Pure)
        format(
            container "" position attr_dict ":" type(container)
            custom(syntax::MEMBER_TYPE, ref(container), ref(position), type(result))
        )
        fold(fold::extract_value)
    }
    /// Copies a struct or array with one member replaced.
    InsertValueOp = "insertvalue" {
        operands(container: AGGREGATE, value: PRIMITIVE) attributes(position: I64Array) results(result: AGGREGATE)
        same_type(container, result) traits(Pure)
        format(
            value "," container "" position attr_dict ":" type(container)
            custom(syntax::MEMBER_TYPE, ref(container), ref(position), type(value))
        )
        verify(verify::values::insert_value)
    }
    /// Reads a lane of a vector.
    ExtractElementOp = "extractelement" {
        operands(vector: VECTOR, position: SIGNLESS_INTEGER) results(result: LLVM_TYPE)
        derive(result = Type::element_type(vector)) traits(Pure)
        format(vector "[" position ":" type(position) "]" attr_dict ":" type(vector))
    }
    /// Copies a vector with one lane replaced.
    InsertElementOp = "insertelement" {
        operands(vector: VECTOR, value: PRIMITIVE, position: SIGNLESS_INTEGER) results(result: VECTOR)
        same_type(vector, result) derive(value = Type::element_type(vector)) traits(Pure)
        format(value "," vector "[" position ":" type(position) "]" attr_dict ":" type(vector))
    }
    /// Picks lanes from two vectors. A negative entry of the mask gives poison.
    ShuffleVectorOp = "shufflevector" {
        operands(v1: VECTOR, v2: VECTOR) attributes(mask: I32Array) results(result: VECTOR)
        same_type(v1, v2) infer(shuffled_type) traits(Pure) format(v1 "," v2 mask attr_dict ":" type(v1) " ")
        verify(verify::values::shuffle) fold(fold::shuffle)
    }
}
