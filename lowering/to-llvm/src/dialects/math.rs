use terrace_api::prelude::*;
use terrace_conversion::{Conversion, Converter};
use terrace_llvm::{self as llvm, FCmpPredicate};
use terrace_math as math;

use crate::build::{apply, emit, emit_with, resize, select, splat};
use crate::elementwise::{FloatOps, renames};
use crate::{Options, lower_elementwise};

/// The masks by which `llvm.is.fpclass` knows kinds of float.
const NAN: i32 = 0b00_0000_0011;
const INFINITE: i32 = 0b10_0000_0100;
const NORMAL: i32 = 0b01_0000_1000;
const FINITE: i32 = 0b01_1111_1000;

pub fn add_rules(conversion: &mut Conversion, options: Options) {
    renames! { conversion, math:
        AbsFOp => FAbsOp, CeilOp => FCeilOp, FloorOp => FFloorOp, TruncOp => FTruncOp, RoundOp => RoundOp,
        RoundEvenOp => RoundEvenOp, SqrtOp => SqrtOp, ExpOp => ExpOp, Exp2Op => Exp2Op, LogOp => LogOp,
        Log2Op => Log2Op, Log10Op => Log10Op, SinOp => SinOp, CosOp => CosOp, TanOp => TanOp, AsinOp => ASinOp,
        AcosOp => ACosOp, AtanOp => ATanOp, Atan2Op => ATan2Op, SinhOp => SinhOp, CoshOp => CoshOp, TanhOp => TanhOp,
        CopySignOp => CopySignOp, PowFOp => PowOp, FmaOp => FMAOp, CtPopOp => CtPopOp,
    }
    for (from, to, is_poison) in [
        (math::AbsIOp::def(), llvm::AbsOp::def(), llvm::AbsOp::IS_INT_MIN_POISON),
        (
            math::CountLeadingZerosOp::def(),
            llvm::CountLeadingZerosOp::def(),
            llvm::CountZerosIntrinsic::IS_ZERO_POISON,
        ),
        (
            math::CountTrailingZerosOp::def(),
            llvm::CountTrailingZerosOp::def(),
            llvm::CountZerosIntrinsic::IS_ZERO_POISON,
        ),
    ] {
        conversion.pattern(from, move |op, c| with_attribute(op, c, to, is_poison, Attr::bool(false)));
    }
    for (test, mask) in [
        (math::IsNaNOp::def(), NAN),
        (math::IsInfOp::def(), INFINITE),
        (math::IsNormalOp::def(), NORMAL),
        (math::IsFiniteOp::def(), FINITE),
    ] {
        conversion.pattern(test, move |op, c| {
            with_attribute(op, c, llvm::IsFPClass::def(), llvm::IsFPClass::BIT, Attr::i32(mask))
        });
    }
    conversion
        .pattern(math::RsqrtOp::def(), reciprocal_square_root)
        .pattern(math::SincosOp::def(), sine_and_cosine)
        .pattern(math::ClampFOp::def(), clamp)
        .pattern(math::FPowIOp::def(), integer_power)
        .pattern(math::ExpM1Op::def(), exp_minus_one);
    if options.approximate_log1p {
        conversion.pattern(math::Log1pOp::def(), log_of_one_plus);
    }
}

fn with_attribute(
    op: Op,
    c: &mut Converter<'_>,
    def: &'static OpDef,
    field: Field,
    value: Attr,
) -> Option<()> {
    lower_elementwise(op, c, |c, operands, types| {
        [emit_with(c, def, operands, types[0], &[(field, Some(value))])]
    })
}

fn reciprocal_square_root(op: Op, c: &mut Converter<'_>) -> Option<()> {
    let floats = FloatOps::like(c, op);
    lower_elementwise(op, c, |c, operands, types| {
        let (one, root) = (splat(c, types[0], 1), floats.apply(c, llvm::SqrtOp::def(), operands));
        [floats.apply(c, llvm::FDivOp::def(), &[one, root])]
    })
}

fn sine_and_cosine(op: Op, c: &mut Converter<'_>) -> Option<()> {
    let floats = FloatOps::like(c, op);
    lower_elementwise(op, c, |c, angle, _| {
        [llvm::SinOp::def(), llvm::CosOp::def()].map(|def| floats.apply(c, def, angle))
    })
}

fn clamp(op: Op, c: &mut Converter<'_>) -> Option<()> {
    let floats = FloatOps::like(c, op);
    lower_elementwise(op, c, |c, operands, _| {
        let capped = floats.apply(c, llvm::MinimumOp::def(), &[operands[0], operands[2]]);
        [floats.apply(c, llvm::MaximumOp::def(), &[capped, operands[1]])]
    })
}

/// LLVM's `powi` takes one `i32`. Other exponents go through `pow`.
fn integer_power(op: Op, c: &mut Converter<'_>) -> Option<()> {
    let floats = FloatOps::like(c, op);
    lower_elementwise(op, c, |c, operands, types| {
        let (base, exponent, ty) = (operands[0], operands[1], types[0]);
        if exponent.ty(c).bit_width().is_some_and(|width| width <= 32) {
            let exponent = resize(c, exponent, Type::I32, llvm::SExtOp::def());
            return [floats.apply(c, llvm::PowIOp::def(), &[base, exponent])];
        }
        let rounded = emit(c, llvm::SIToFPOp::def(), &[exponent], ty);
        let power = floats.apply(c, llvm::PowOp::def(), &[base, rounded]);
        // Rounding makes a large odd exponent even, which loses the sign.
        let is_odd = resize(c, exponent, terrace_arith::bool_like(ty), llvm::ZExtOp::def());
        let signed = apply(c, llvm::CopySignOp::def(), &[power, base]);
        [select(c, is_odd, signed, power)]
    })
}

fn if_equal(c: &mut Converter<'_>, [lhs, rhs]: [Value; 2], if_true: Value, if_false: Value) -> Value {
    let are_equal = llvm::FCmpOp::build(c, lhs, rhs, FCmpPredicate::Oeq).result(c);
    select(c, are_equal, if_true, if_false)
}

/// Kahan's `(u - 1) * x / log(u)` for `u = exp(x)`, in which the rounding errors of `u` cancel.
fn exp_minus_one(op: Op, c: &mut Converter<'_>) -> Option<()> {
    lower_elementwise(op, c, |c, operands, types| {
        let (x, one, minus_one) = (operands[0], splat(c, types[0], 1), splat(c, types[0], -1));
        let u = apply(c, llvm::ExpOp::def(), &[x]);
        let (rough, log) = (apply(c, llvm::FSubOp::def(), &[u, one]), apply(c, llvm::LogOp::def(), &[u]));
        let correction = apply(c, llvm::FDivOp::def(), &[x, log]);
        let result = apply(c, llvm::FMulOp::def(), &[rough, correction]);
        let result = if_equal(c, [rough, u], u, result);
        let result = if_equal(c, [rough, minus_one], minus_one, result);
        [if_equal(c, [u, one], x, result)]
    })
}

/// Kahan's `log(u) * x / (u - 1)` for `u = 1 + x`.
fn log_of_one_plus(op: Op, c: &mut Converter<'_>) -> Option<()> {
    lower_elementwise(op, c, |c, operands, types| {
        let (x, one) = (operands[0], splat(c, types[0], 1));
        let u = apply(c, llvm::FAddOp::def(), &[x, one]);
        let (rounded, log) = (apply(c, llvm::FSubOp::def(), &[u, one]), apply(c, llvm::LogOp::def(), &[u]));
        let correction = apply(c, llvm::FDivOp::def(), &[x, rounded]);
        let result = apply(c, llvm::FMulOp::def(), &[log, correction]);
        let result = if_equal(c, [rounded, x], log, result);
        [if_equal(c, [u, one], x, result)]
    })
}
