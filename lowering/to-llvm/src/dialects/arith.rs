use terrace_api::prelude::*;
use terrace_arith as arith;
use terrace_conversion::{Conversion, Converter};
use terrace_llvm::{self as llvm, ICmpPredicate};

use crate::build::{self, apply, compare, emit, resize, splat};
use crate::elementwise::{lower_rows, renames};
use crate::types::require_lowered_types;
use crate::{Options, lower_elementwise, lowered_constant, lowered_type};

pub fn add_rules(conversion: &mut Conversion, _: Options) {
    conversion
        .pattern(arith::ConstantOp::def(), constant)
        .pattern(arith::SelectOp::def(), select)
        .pattern(arith::BitcastOp::def(), bitcast)
        .pattern(arith::TruncFOp::def(), truncate_with_rounding_mode)
        .pattern(arith::IndexCastOp::def(), |op, c| cast_index(op, c, llvm::SExtOp::def()))
        .pattern(arith::IndexCastUIOp::def(), |op, c| cast_index(op, c, llvm::ZExtOp::def()))
        .pattern(arith::CeilDivUIOp::def(), ceil_divide_unsigned)
        .pattern(arith::CeilDivSIOp::def(), ceil_divide_signed)
        .pattern(arith::FloorDivSIOp::def(), floor_divide_signed)
        .pattern(arith::AddUIExtendedOp::def(), add_extended)
        .pattern(arith::MulSIExtendedOp::def(), |op, c| multiply_extended(op, c, llvm::SExtOp::def()))
        .pattern(arith::MulUIExtendedOp::def(), |op, c| multiply_extended(op, c, llvm::ZExtOp::def()));
    renames! { conversion, arith:
        AddIOp => AddOp, SubIOp => SubOp, MulIOp => MulOp, DivUIOp => UDivOp, DivSIOp => SDivOp,
        RemUIOp => URemOp, RemSIOp => SRemOp, AndIOp => AndOp, OrIOp => OrOp, XOrIOp => XOrOp,
        ShLIOp => ShlOp, ShRUIOp => LShrOp, ShRSIOp => AShrOp,
        MaxSIOp => SMaxOp, MaxUIOp => UMaxOp, MinSIOp => SMinOp, MinUIOp => UMinOp,
        NegFOp => FNegOp, AddFOp => FAddOp, SubFOp => FSubOp, MulFOp => FMulOp, DivFOp => FDivOp, RemFOp => FRemOp,
        MaximumFOp => MaximumOp, MinimumFOp => MinimumOp, MaxNumFOp => MaxNumOp, MinNumFOp => MinNumOp,
        ExtUIOp => ZExtOp, ExtSIOp => SExtOp, TruncIOp => TruncOp, ExtFOp => FPExtOp, TruncFOp => FPTruncOp,
        UIToFPOp => UIToFPOp, SIToFPOp => SIToFPOp, FPToUIOp => FPToUIOp, FPToSIOp => FPToSIOp,
        CmpIOp => ICmpOp, CmpFOp => FCmpOp,
    }
}

/// Lowers any op that gives a constant number, or a vector of them.
pub fn constant(op: Op, c: &mut Converter<'_>) -> Option<()> {
    let ty = lowered_type(c, op.result(c, 0).ty(c))?;
    let value = lowered_constant(c, op.constant_value(c)?);
    let constant = llvm::ConstantOp::build(c, ty, value);
    c.replace_with(op, constant);
    Some(())
}

fn select(op: arith::SelectOp, c: &mut Converter<'_>) -> Option<()> {
    let choose = |c: &mut Converter<'_>, operands: &[Value], _: &[Type]| {
        [build::select(c, operands[0], operands[1], operands[2])]
    };
    if op.condition(c).ty(c) != Type::I1 {
        return lower_rows(*op, c, choose);
    }
    require_lowered_types(c, *op)?;
    let operands = c.operands(op);
    let chosen = choose(c, &operands, &[]);
    c.replace(op, &chosen);
    Some(())
}

pub fn bitcast(op: Op, c: &mut Converter<'_>) -> Option<()> {
    require_lowered_types(c, op)?;
    if c.result_types(op)[0] == c.ty(op.operand(c, 0).ty(c)) {
        let same = c.operands(op);
        c.replace(op, &same);
        return Some(());
    }
    lower_rows(op, c, |c, operands, types| [emit(c, llvm::BitcastOp::def(), operands, types[0])])
}

fn truncate_with_rounding_mode(op: arith::TruncFOp, c: &mut Converter<'_>) -> Option<()> {
    let mode = match op.roundingmode(c)? {
        arith::RoundingMode::ToNearestEven => return None,
        arith::RoundingMode::Downward => llvm::RoundingMode::Downward,
        arith::RoundingMode::Upward => llvm::RoundingMode::Upward,
        arith::RoundingMode::TowardZero => llvm::RoundingMode::Towardzero,
        arith::RoundingMode::ToNearestAway => llvm::RoundingMode::Tonearestaway,
    };
    lower_elementwise(op, c, |c, operands, types| {
        llvm::ConstrainedFPTruncIntr::build(c, types[0], operands[0], mode, llvm::FPExceptionBehavior::Ignore)
            .results(c)
    })
}

pub fn cast_index(op: Op, c: &mut Converter<'_>, extend: &'static OpDef) -> Option<()> {
    lower_elementwise(op, c, |c, operands, types| [resize(c, operands[0], types[0], extend)])
}

pub fn ceil_divide_unsigned(op: Op, c: &mut Converter<'_>) -> Option<()> {
    divide_and_adjust(op, c, llvm::UDivOp::def(), None, llvm::AddOp::def())
}

pub fn ceil_divide_signed(op: Op, c: &mut Converter<'_>) -> Option<()> {
    divide_and_adjust(op, c, llvm::SDivOp::def(), Some(ICmpPredicate::Sge), llvm::AddOp::def())
}

pub fn floor_divide_signed(op: Op, c: &mut Converter<'_>) -> Option<()> {
    divide_and_adjust(op, c, llvm::SDivOp::def(), Some(ICmpPredicate::Slt), llvm::SubOp::def())
}

/// Divides towards zero, and moves an inexact quotient by one if the exact one compares to zero as `sign` says.
fn divide_and_adjust(
    op: Op,
    c: &mut Converter<'_>,
    divide: &'static OpDef,
    sign: Option<ICmpPredicate>,
    adjust: &'static OpDef,
) -> Option<()> {
    lower_elementwise(op, c, |c, operands, types| {
        let quotient = apply(c, divide, operands);
        let product = apply(c, llvm::MulOp::def(), &[quotient, operands[1]]);
        let mut moves = compare(c, ICmpPredicate::Ne, product, operands[0]);
        if let Some(sign) = sign {
            let (signs, zero) = (apply(c, llvm::XOrOp::def(), operands), splat(c, types[0], 0));
            let has_sign = compare(c, sign, signs, zero);
            moves = apply(c, llvm::AndOp::def(), &[moves, has_sign]);
        }
        let step = resize(c, moves, types[0], llvm::ZExtOp::def());
        [apply(c, adjust, &[quotient, step])]
    })
}

fn add_extended(op: Op, c: &mut Converter<'_>) -> Option<()> {
    lower_elementwise(op, c, |c, operands, _| {
        let sum = apply(c, llvm::AddOp::def(), operands);
        [sum, compare(c, ICmpPredicate::Ult, sum, operands[0])]
    })
}

fn multiply_extended(op: Op, c: &mut Converter<'_>, extend: &'static OpDef) -> Option<()> {
    let width = c.ty(op.result(c, 0).ty(c).element_or_self()).bit_width().filter(|&width| width > 0)?;
    let double = Type::integer(2 * width).verified().ok()?;
    lower_elementwise(op, c, |c, operands, types| {
        let wide = if types[0].is_vector() { types[0].with_element(double) } else { double };
        let factors = [0, 1].map(|side| emit(c, extend, &[operands[side]], wide));
        let (product, shift) = (apply(c, llvm::MulOp::def(), &factors), splat(c, wide, width.into()));
        let high = apply(c, llvm::LShrOp::def(), &[product, shift]);
        [product, high].map(|half| emit(c, llvm::TruncOp::def(), &[half], types[0]))
    })
}
