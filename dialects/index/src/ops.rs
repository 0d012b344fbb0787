use terrace_api::prelude::*;

use crate::{CmpPredicate, fold, patterns, syntax, verify};

ops! { dialect "index";
    /// Gives an index.
    ConstantOp = "constant" {
        attributes(value: IndexAttr) results(result: exactly(Type::INDEX)) traits(ConstantLike, Pure)
        format(attr_dict value) result_names(syntax::name_index)
    }
    /// Gives a boolean.
    BoolConstantOp = "bool.constant" {
        attributes(value: BoolAttr) results(result: exactly(Type::I1)) traits(ConstantLike, Pure)
        format(attr_dict value) result_names(syntax::name_bool)
    }
    /// The number of bits in an index on the target.
    SizeOfOp = "sizeof" { results(result: exactly(Type::INDEX)) traits(Pure) format(attr_dict) }

    /// An op on two indices.
    BinaryOp {
        operands(lhs: exactly(Type::INDEX), rhs: exactly(Type::INDEX)) results(result: exactly(Type::INDEX))
        traits(NoMemoryEffect) format(lhs "," rhs attr_dict)
    }
    /// Adds two indices, wrapping.
    AddOp = "add" { family(BinaryOp) traits(Pure, Commutative) fold(fold::add) patterns(patterns::merge_constants) }
    /// Subtracts an index from another, wrapping.
    SubOp = "sub" { family(BinaryOp) traits(Pure) fold(fold::subtract) }
    /// Multiplies two indices, wrapping.
    MulOp = "mul" {
        family(BinaryOp) traits(Pure, Commutative) fold(fold::multiply) patterns(patterns::merge_constants)
    }
    /// Divides signed indices, rounding towards zero.
    DivSOp = "divs" { family(BinaryOp) fold(fold::divide_signed) }
    /// Divides unsigned indices, rounding down.
    DivUOp = "divu" { family(BinaryOp) fold(fold::divide_unsigned) }
    /// Divides signed indices, rounding up.
    CeilDivSOp = "ceildivs" { family(BinaryOp) fold(fold::ceil_divide_signed) }
    /// Divides unsigned indices, rounding up.
    CeilDivUOp = "ceildivu" { family(BinaryOp) fold(fold::ceil_divide_unsigned) }
    /// Divides signed indices, rounding down.
    FloorDivSOp = "floordivs" { family(BinaryOp) fold(fold::floor_divide_signed) }
    /// The remainder of a signed division, with the sign of the dividend.
    RemSOp = "rems" { family(BinaryOp) fold(fold::remainder_signed) }
    /// The remainder of an unsigned division.
    RemUOp = "remu" { family(BinaryOp) fold(fold::remainder_unsigned) }
    /// The greater of two signed indices.
    MaxSOp = "maxs" {
        family(BinaryOp) traits(Pure, Commutative) fold(fold::max_signed) patterns(patterns::merge_constants)
    }
    /// The greater of two unsigned indices.
    MaxUOp = "maxu" {
        family(BinaryOp) traits(Pure, Commutative) fold(fold::max_unsigned) patterns(patterns::merge_constants)
    }
    /// The lesser of two signed indices.
    MinSOp = "mins" {
        family(BinaryOp) traits(Pure, Commutative) fold(fold::min_signed) patterns(patterns::merge_constants)
    }
    /// The lesser of two unsigned indices.
    MinUOp = "minu" {
        family(BinaryOp) traits(Pure, Commutative) fold(fold::min_unsigned) patterns(patterns::merge_constants)
    }
    /// Shifts left. Shifting by the width or more gives poison.
    ShlOp = "shl" { family(BinaryOp) traits(Pure) fold(fold::shift_left) }
    /// Shifts right, filling with the sign.
    ShrSOp = "shrs" { family(BinaryOp) traits(Pure) fold(fold::shift_right_signed) }
    /// Shifts right, filling with zeros.
    ShrUOp = "shru" { family(BinaryOp) traits(Pure) fold(fold::shift_right_unsigned) }
    /// The bits that are set in both indices.
    AndOp = "and" { family(BinaryOp) traits(Pure, Commutative) fold(fold::and) patterns(patterns::merge_constants) }
    /// The bits that are set in either index.
    OrOp = "or" { family(BinaryOp) traits(Pure, Commutative) fold(fold::or) patterns(patterns::merge_constants) }
    /// The bits in which two indices differ.
    XOrOp = "xor" { family(BinaryOp) traits(Pure, Commutative) fold(fold::xor) patterns(patterns::merge_constants) }

    /// Converts between `index` and an integer type.
    CastOp {
        operands(input: INTEGER_OR_INDEX) results(result: INTEGER_OR_INDEX) traits(Pure)
        format(input attr_dict ":" type(input) "to" type(result)) verify(verify::cast) fold(fold::cast)
    }
    /// Converts between `index` and an integer type, widening with the sign.
    CastSOp = "casts" { family(CastOp) }
    /// Converts between `index` and an integer type, widening with zeros.
    CastUOp = "castu" { family(CastOp) }

    /// Compares two indices.
    CmpOp = "cmp" {
        operands(lhs: exactly(Type::INDEX), rhs: exactly(Type::INDEX)) attributes(pred: CmpPredicate)
        results(result: exactly(Type::I1)) traits(Pure) format("" pred "(" lhs "," rhs ")" attr_dict)
        fold(fold::compare) patterns(patterns::compare_difference)
    }
}
