use terrace_api::prelude::*;

use crate::{
    CmpFPredicate, CmpIPredicate, FastMathFlags, IntegerOverflowFlags, RoundingMode, bool_like, fold,
    patterns, syntax, verify,
};

type_constraints! {
    INDEX_CAST_TYPE = "a signless integer or index, or a vector, tensor or ranked memref of them",
        |ty| verify::cast_element(ty).is_signless_integer_or_index();
    BITCAST_TYPE = "a signless integer or a float, or a vector, tensor or ranked memref of them",
        |ty| (SIGNLESS_INTEGER_OR_FLOAT.accepts)(verify::cast_element(ty));
}

ops! { dialect "arith";
    /// Gives an integer, a float, or a vector or tensor of constants.
    ConstantOp = "constant" {
        attributes(value: TypedAttr) results(result: ANY_TYPE) same_type(value, result) traits(ConstantLike, Pure)
        format(attr_dict value) result_names(syntax::name_constant) verify(verify::constant)
    }

    /// An op on two integers that has no flags.
    IntBinaryOp {
        operands(lhs: SIGNLESS_INTEGER_OR_INDEX_LIKE, rhs: SIGNLESS_INTEGER_OR_INDEX_LIKE)
        results(result: SIGNLESS_INTEGER_OR_INDEX_LIKE) same_type(lhs, rhs, result) traits(NoMemoryEffect, Elementwise)
        format(lhs "," rhs attr_dict ":" type(result))
    }
    /// An op on two integers that wraps, unless its flags make that poison.
    WrappingOp {
        operands(lhs: SIGNLESS_INTEGER_OR_INDEX_LIKE, rhs: SIGNLESS_INTEGER_OR_INDEX_LIKE)
        attributes(overflowFlags: IntegerOverflowFlags = IntegerOverflowFlags::NONE)
        results(result: SIGNLESS_INTEGER_OR_INDEX_LIKE) same_type(lhs, rhs, result) traits(Pure, Elementwise)
        format(lhs "," rhs ("overflow" "" overflowFlags^)? attr_dict ":" type(result))
    }
    /// An op on two integers that drops a remainder, unless `exact` makes that poison.
    InexactOp {
        operands(lhs: SIGNLESS_INTEGER_OR_INDEX_LIKE, rhs: SIGNLESS_INTEGER_OR_INDEX_LIKE) attributes(isExact: UnitAttr)
        results(result: SIGNLESS_INTEGER_OR_INDEX_LIKE) same_type(lhs, rhs, result) traits(NoMemoryEffect, Elementwise)
        format(lhs "," rhs ("exact" isExact^)? attr_dict ":" type(result))
    }
    /// Adds two integers.
    AddIOp = "addi" {
        family(WrappingOp) traits(Commutative)
        fold(fold::integer::add) patterns(patterns::integer::merge_offsets, patterns::integer::add_negated)
    }
    /// Subtracts an integer from another.
    SubIOp = "subi" {
        family(WrappingOp)
        fold(fold::integer::subtract)
        patterns(patterns::integer::merge_offsets, patterns::integer::cancel_minuend)
    }
    /// Multiplies two integers.
    MulIOp = "muli" {
        family(WrappingOp) traits(Commutative) result_names(syntax::name_product)
        fold(fold::integer::multiply) patterns(patterns::integer::merge_factors)
    }
    /// Divides unsigned integers, rounding down.
    DivUIOp = "divui" {
        family(InexactOp) implements(ConditionallySpeculatable) fold(fold::integer::divide_unsigned)
    }
    /// Divides signed integers, rounding towards zero.
    DivSIOp = "divsi" { family(InexactOp) implements(ConditionallySpeculatable) fold(fold::integer::divide_signed) }
    /// Divides unsigned integers, rounding up.
    CeilDivUIOp = "ceildivui" {
        family(IntBinaryOp) implements(ConditionallySpeculatable) fold(fold::integer::ceil_divide_unsigned)
    }
    /// Divides signed integers, rounding up.
    CeilDivSIOp = "ceildivsi" {
        family(IntBinaryOp) implements(ConditionallySpeculatable) fold(fold::integer::ceil_divide_signed)
    }
    /// Divides signed integers, rounding down.
    FloorDivSIOp = "floordivsi" {
        family(IntBinaryOp) implements(ConditionallySpeculatable) fold(fold::integer::floor_divide_signed)
    }
    /// The remainder of an unsigned division.
    RemUIOp = "remui" {
        family(IntBinaryOp) implements(ConditionallySpeculatable) fold(fold::integer::remainder_unsigned)
    }
    /// The remainder of a signed division, with the sign of the dividend.
    RemSIOp = "remsi" {
        family(IntBinaryOp) implements(ConditionallySpeculatable) fold(fold::integer::remainder_signed)
    }
    /// The bits that are set in both integers.
    AndIOp = "andi" {
        family(IntBinaryOp) traits(Pure, Commutative, Idempotent)
        fold(fold::bitwise::and) patterns(patterns::integer::narrow_logic)
    }
    /// The bits that are set in either integer.
    OrIOp = "ori" {
        family(IntBinaryOp) traits(Pure, Commutative, Idempotent)
        fold(fold::bitwise::or) patterns(patterns::integer::narrow_logic)
    }
    /// The bits in which two integers differ.
    XOrIOp = "xori" {
        family(IntBinaryOp) traits(Pure, Commutative)
        fold(fold::bitwise::xor) patterns(patterns::compare::invert, patterns::integer::narrow_logic)
    }
    /// Shifts left. Shifting by the width or more gives poison.
    ShLIOp = "shli" { family(WrappingOp) fold(fold::bitwise::shift_left) }
    /// Shifts right, filling with zeros.
    ShRUIOp = "shrui" { family(InexactOp) traits(Pure) fold(fold::bitwise::shift_right_unsigned) }
    /// Shifts right, filling with the sign.
    ShRSIOp = "shrsi" { family(InexactOp) traits(Pure) fold(fold::bitwise::shift_right_signed) }
    /// The greater of two signed integers.
    MaxSIOp = "maxsi" { family(IntBinaryOp) traits(Pure, Commutative) fold(fold::integer::max_signed) }
    /// The greater of two unsigned integers.
    MaxUIOp = "maxui" { family(IntBinaryOp) traits(Pure, Commutative) fold(fold::integer::max_unsigned) }
    /// The lesser of two signed integers.
    MinSIOp = "minsi" { family(IntBinaryOp) traits(Pure, Commutative) fold(fold::integer::min_signed) }
    /// The lesser of two unsigned integers.
    MinUIOp = "minui" { family(IntBinaryOp) traits(Pure, Commutative) fold(fold::integer::min_unsigned) }

    /// Adds two unsigned integers, and says whether the sum wrapped.
    AddUIExtendedOp = "addui_extended" {
        operands(lhs: SIGNLESS_INTEGER_OR_INDEX_LIKE, rhs: SIGNLESS_INTEGER_OR_INDEX_LIKE)
        results(sum: SIGNLESS_INTEGER_OR_INDEX_LIKE, overflow: BOOL_LIKE) same_type(lhs, rhs, sum)
        traits(Pure, Commutative, Elementwise)
        format(lhs "," rhs attr_dict ":" type(sum) "," type(overflow)) result_names(syntax::name_results_as_declared)
        fold(fold::integer::add_extended) patterns(patterns::integer::drop_unused_carry)
    }
    /// A multiplication that gives both halves of the product.
    MulExtendedOp {
        operands(lhs: SIGNLESS_INTEGER_OR_INDEX_LIKE, rhs: SIGNLESS_INTEGER_OR_INDEX_LIKE)
        results(low: SIGNLESS_INTEGER_OR_INDEX_LIKE, high: SIGNLESS_INTEGER_OR_INDEX_LIKE)
        same_type(lhs, rhs, low, high) traits(Pure, Commutative, Elementwise)
        format(lhs "," rhs attr_dict ":" type(lhs)) result_names(syntax::name_results_as_declared)
    }
    /// Both halves of the product of two signed integers.
    MulSIExtendedOp = "mulsi_extended" {
        family(MulExtendedOp)
        fold(fold::integer::multiply_extended_signed)
        patterns(patterns::integer::extend_product_with_one, patterns::integer::drop_unused_high_half)
    }
    /// Both halves of the product of two unsigned integers.
    MulUIExtendedOp = "mului_extended" {
        family(MulExtendedOp)
        fold(fold::integer::multiply_extended_unsigned) patterns(patterns::integer::drop_unused_high_half)
    }

    /// Flips the sign of a float.
    NegFOp = "negf" {
        operands(value: FLOAT_LIKE) attributes(fastmath: FastMathFlags = FastMathFlags::NONE)
        results(result: FLOAT_LIKE) same_type(value, result) traits(Pure, Elementwise)
        format(value ("fastmath" "" fastmath^)? attr_dict ":" type(result))
        fold(fold::float::negate)
    }
    /// An op on two floats.
    FloatBinaryOp {
        operands(lhs: FLOAT_LIKE, rhs: FLOAT_LIKE) attributes(fastmath: FastMathFlags = FastMathFlags::NONE)
        results(result: FLOAT_LIKE) same_type(lhs, rhs, result) traits(Pure, Elementwise)
        format(lhs "," rhs ("fastmath" "" fastmath^)? attr_dict ":" type(result))
    }
    /// Adds two floats.
    AddFOp = "addf" { family(FloatBinaryOp) traits(Commutative) fold(fold::float::add) }
    /// Subtracts a float from another.
    SubFOp = "subf" { family(FloatBinaryOp) fold(fold::float::subtract) }
    /// Multiplies two floats.
    MulFOp = "mulf" {
        family(FloatBinaryOp) traits(Commutative)
        fold(fold::float::multiply) patterns(patterns::float::cancel_negations)
    }
    /// Divides two floats.
    DivFOp = "divf" { family(FloatBinaryOp) fold(fold::float::divide) patterns(patterns::float::cancel_negations) }
    /// The remainder of a float division, with the sign of the dividend.
    RemFOp = "remf" { family(FloatBinaryOp) fold(fold::float::remainder) }
    /// The greater of two floats, or NaN if either is. -0 is less than 0.
    MaximumFOp = "maximumf" { family(FloatBinaryOp) traits(Commutative) fold(fold::float::maximum) }
    /// The lesser of two floats, or NaN if either is. -0 is less than 0.
    MinimumFOp = "minimumf" { family(FloatBinaryOp) traits(Commutative) fold(fold::float::minimum) }
    /// The greater of two floats, passing over a NaN.
    MaxNumFOp = "maxnumf" { family(FloatBinaryOp) traits(Commutative) fold(fold::float::max_number) }
    /// The lesser of two floats, passing over a NaN.
    MinNumFOp = "minnumf" { family(FloatBinaryOp) traits(Commutative) fold(fold::float::min_number) }

    /// Widens an integer.
    IntExtendOp {
        operands(input: SIGNLESS_INTEGER_LIKE) results(result: SIGNLESS_INTEGER_LIKE) traits(Pure, Elementwise)
        format(input attr_dict ":" type(input) "to" type(result)) verify(verify::widening_cast)
    }
    /// Widens an integer with zeros.
    ExtUIOp = "extui" { family(IntExtendOp) fold(fold::cast::extend_unsigned) }
    /// Widens an integer with its sign.
    ExtSIOp = "extsi" { family(IntExtendOp) fold(fold::cast::extend_signed) patterns(patterns::cast::extend_zeros) }
    /// Drops the high bits of an integer.
    TruncIOp = "trunci" {
        operands(input: SIGNLESS_INTEGER_LIKE) results(result: SIGNLESS_INTEGER_LIKE) traits(Pure, Elementwise)
        attributes(overflowFlags: IntegerOverflowFlags = IntegerOverflowFlags::NONE)
        format(input ("overflow" "" overflowFlags^)? attr_dict ":" type(input) "to" type(result))
        verify(verify::narrowing_cast)
        fold(fold::cast::truncate)
        patterns(patterns::cast::shorten_extension, patterns::cast::drop_shifted_sign)
    }
    /// Converts a float to a wider type.
    ExtFOp = "extf" {
        operands(input: FLOAT_LIKE) results(result: FLOAT_LIKE) traits(Pure, Elementwise)
        attributes(fastmath: optional FastMathFlags)
        format(input ("fastmath" "" fastmath^)? attr_dict ":" type(input) "to" type(result))
        verify(verify::widening_cast)
        fold(fold::cast::extend_float)
    }
    /// Rounds a float to a narrower type.
    TruncFOp = "truncf" {
        operands(input: FLOAT_LIKE) results(result: FLOAT_LIKE) traits(Pure, Elementwise)
        attributes(roundingmode: optional RoundingMode, fastmath: optional FastMathFlags)
        format(input (roundingmode^)? ("fastmath" "" fastmath^)? attr_dict ":" type(input) "to" type(result))
        verify(verify::narrowing_cast)
        fold(fold::cast::truncate_float) patterns(patterns::cast::convert_directly)
    }
    /// Widens a float and multiplies it by a scale's power of two.
    ScalingExtFOp = "scaling_extf" {
        operands(input: FLOAT_LIKE, scale: FLOAT_LIKE) results(result: FLOAT_LIKE) traits(Pure, Elementwise)
        attributes(fastmath: optional FastMathFlags) verify(verify::widening_cast)
        format(input "," scale ("fastmath" "" fastmath^)? attr_dict ":" type(input) "," type(scale) "to" type(result))
    }
    /// Divides a float by a scale's power of two and narrows it.
    ScalingTruncFOp = "scaling_truncf" {
        operands(input: FLOAT_LIKE, scale: FLOAT_LIKE) results(result: FLOAT_LIKE) traits(Pure, Elementwise)
        attributes(roundingmode: optional RoundingMode, fastmath: optional FastMathFlags) verify(verify::narrowing_cast)
        format(
            input "," scale (roundingmode^)? ("fastmath" "" fastmath^)? attr_dict
            ":" type(input) "," type(scale) "to" type(result)
        )
    }
    /// Converts an integer to the nearest float.
    IntToFloatOp {
        operands(input: SIGNLESS_INTEGER_LIKE) results(result: FLOAT_LIKE) traits(Pure, Elementwise)
        format(input attr_dict ":" type(input) "to" type(result)) verify(verify::cast)
    }
    /// Converts an unsigned integer to the nearest float.
    UIToFPOp = "uitofp" { family(IntToFloatOp) fold(fold::cast::int_to_float) }
    /// Converts a signed integer to the nearest float.
    SIToFPOp = "sitofp" { family(IntToFloatOp) fold(fold::cast::int_to_float) }
    /// Converts a float to an integer, rounding towards zero.
    FloatToIntOp {
        operands(input: FLOAT_LIKE) results(result: SIGNLESS_INTEGER_LIKE) traits(Pure, Elementwise)
        format(input attr_dict ":" type(input) "to" type(result)) verify(verify::cast)
    }
    /// Converts a float to an unsigned integer, rounding towards zero.
    FPToUIOp = "fptoui" { family(FloatToIntOp) fold(fold::cast::float_to_int) }
    /// Converts a float to a signed integer, rounding towards zero.
    FPToSIOp = "fptosi" { family(FloatToIntOp) fold(fold::cast::float_to_int) }
    /// Converts between `index` and an integer type.
    IndexConversionOp {
        operands(input: INDEX_CAST_TYPE) results(result: INDEX_CAST_TYPE) traits(Pure, Elementwise)
        format(input attr_dict ":" type(input) "to" type(result)) verify(verify::index_cast)
    }
    /// Converts between `index` and an integer type, widening with the sign.
    IndexCastOp = "index_cast" {
        family(IndexConversionOp)
        fold(fold::cast::index_cast)
        patterns(patterns::cast::cancel_index_casts, patterns::cast::skip_extension)
    }
    /// Converts between `index` and an integer type, widening with zeros.
    IndexCastUIOp = "index_castui" {
        family(IndexConversionOp)
        fold(fold::cast::index_cast)
        patterns(patterns::cast::cancel_index_casts, patterns::cast::skip_extension)
    }
    /// Reads the bits of a value as another type of the same width.
    BitcastOp = "bitcast" {
        operands(input: BITCAST_TYPE) results(result: BITCAST_TYPE) traits(Pure, Elementwise)
        format(input attr_dict ":" type(input) "to" type(result)) verify(verify::bitcast)
        fold(fold::cast::bitcast) patterns(patterns::cast::merge_bitcasts)
    }

    /// Compares two integers.
    CmpIOp = "cmpi" {
        operands(lhs: SIGNLESS_INTEGER_OR_INDEX_LIKE, rhs: SIGNLESS_INTEGER_OR_INDEX_LIKE)
        attributes(predicate: CmpIPredicate) results(result: BOOL_LIKE)
        same_type(lhs, rhs) derive(result = bool_like(lhs)) traits(Pure, Elementwise)
        format(predicate "," lhs "," rhs attr_dict ":" type(lhs))
        fold(fold::compare::integers) patterns(patterns::compare::narrow_equality)
    }
    /// Compares two floats.
    CmpFOp = "cmpf" {
        operands(lhs: FLOAT_LIKE, rhs: FLOAT_LIKE)
        attributes(predicate: CmpFPredicate, fastmath: FastMathFlags = FastMathFlags::NONE) results(result: BOOL_LIKE)
        same_type(lhs, rhs) derive(result = bool_like(lhs)) traits(Pure, Elementwise)
        format(predicate "," lhs "," rhs ("fastmath" "" fastmath^)? attr_dict ":" type(lhs))
        fold(fold::compare::floats) patterns(patterns::compare::compare_as_integer)
    }
    /// Picks one of two values, as a whole or element by element.
    SelectOp = "select" {
        operands(condition: BOOL_LIKE, true_value: ANY_TYPE, false_value: ANY_TYPE) results(result: ANY_TYPE)
        same_type(true_value, false_value, result) traits(Pure, Elementwise) implements(SelectLike)
        format(
            condition "," true_value "," false_value attr_dict ":"
            custom(syntax::SELECT_TYPES, type(condition), type(result))
        )
        verify(verify::select)
        fold(fold::compare::select)
        patterns(patterns::select::skip_nested, patterns::select::swap_arms, patterns::select::widen_condition)
    }
}
