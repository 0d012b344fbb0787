//! A complex number is a struct of its two parts.

use terrace_api::prelude::*;
use terrace_complex as complex;
use terrace_conversion::{Conversion, Converter};
use terrace_llvm::{self as llvm, FAddOp, FCmpPredicate, FDivOp, FMulOp, FSubOp};

use crate::build::{apply, member, record, select};
use crate::elementwise::{FloatOps, lower_rows};
use crate::{ComplexRange, Options, lower_elementwise, lowered_constant, lowered_type};

type Parts = [Value; 2];

pub fn add_rules(conversion: &mut Conversion, options: Options) {
    let divide = if options.complex_range == ComplexRange::Improved { divide_scaled } else { divide };
    conversion
        .pattern(complex::ConstantOp::def(), constant)
        .pattern(complex::CreateOp::def(), |op, c| {
            lower_rows(op, c, |c, parts, _| [pack(c, [parts[0], parts[1]])])
        })
        .pattern(complex::ReOp::def(), |op, c| {
            lower_rows(op, c, |c, operands, _| [member(c, operands[0], &[0])])
        })
        .pattern(complex::ImOp::def(), |op, c| {
            lower_rows(op, c, |c, operands, _| [member(c, operands[0], &[1])])
        })
        .pattern(complex::AbsOp::def(), magnitude)
        .pattern(complex::AddOp::def(), |op, c| {
            binary(op, c, |c, f, x, y| each_part(c, f, FAddOp::def(), x, y))
        })
        .pattern(complex::SubOp::def(), |op, c| {
            binary(op, c, |c, f, x, y| each_part(c, f, FSubOp::def(), x, y))
        })
        .pattern(complex::MulOp::def(), |op, c| binary(op, c, multiply))
        .pattern(complex::DivOp::def(), move |op, c| binary(op, c, divide));
}

fn pack(c: &mut Converter<'_>, parts: Parts) -> Value {
    let number = record(c, &parts);
    c.spare(number)
}

fn unpack(c: &mut Converter<'_>, number: Value) -> Parts {
    [0, 1].map(|part| member(c, number, &[part]))
}

fn constant(op: complex::ConstantOp, c: &mut Converter<'_>) -> Option<()> {
    let ty = lowered_type(c, op.result(c).ty(c).as_complex()?)?;
    let parts: [Attr; 2] = op.constant_value(c)?.as_array()?.try_into().ok()?;
    let parts = parts.map(|part| {
        let part = lowered_constant(c, part);
        llvm::ConstantOp::build(c, ty, part).result(c)
    });
    let number = pack(c, parts);
    c.replace(op, &[number]);
    Some(())
}

fn magnitude(op: Op, c: &mut Converter<'_>) -> Option<()> {
    let floats = FloatOps::like(c, op);
    lower_elementwise(op, c, |c, operands, _| {
        let parts = unpack(c, operands[0]);
        let norm = combine_products(c, floats, FAddOp::def(), parts, parts);
        [floats.apply(c, llvm::SqrtOp::def(), &[norm])]
    })
}

fn binary(
    op: Op,
    c: &mut Converter<'_>,
    build: fn(&mut Converter<'_>, FloatOps, Parts, Parts) -> Parts,
) -> Option<()> {
    let floats = FloatOps::like(c, op);
    lower_elementwise(op, c, |c, operands, _| {
        let (lhs, rhs) = (unpack(c, operands[0]), unpack(c, operands[1]));
        let result = build(c, floats, lhs, rhs);
        [pack(c, result)]
    })
}

fn each_part(c: &mut Converter<'_>, floats: FloatOps, def: &'static OpDef, lhs: Parts, rhs: Parts) -> Parts {
    [0, 1].map(|part| floats.apply(c, def, &[lhs[part], rhs[part]]))
}

/// Combines `lhs[0] * rhs[0]` and `lhs[1] * rhs[1]` with an op of `def`.
fn combine_products(
    c: &mut Converter<'_>,
    floats: FloatOps,
    def: &'static OpDef,
    lhs: Parts,
    rhs: Parts,
) -> Value {
    let products = each_part(c, floats, FMulOp::def(), lhs, rhs);
    floats.apply(c, def, &products)
}

fn multiply(c: &mut Converter<'_>, floats: FloatOps, [re, im]: Parts, rhs: Parts) -> Parts {
    [
        combine_products(c, floats, FSubOp::def(), [re, im], rhs),
        combine_products(c, floats, FAddOp::def(), [im, re], rhs),
    ]
}

fn divide(c: &mut Converter<'_>, floats: FloatOps, lhs: Parts, rhs: Parts) -> Parts {
    divide_along(c, floats, lhs, rhs, rhs)
}

/// Smith's method, which scales the divisor so that its larger part is 1.
fn divide_scaled(c: &mut Converter<'_>, floats: FloatOps, lhs: Parts, rhs: Parts) -> Parts {
    let [re, im] = rhs.map(|part| apply(c, llvm::FAbsOp::def(), &[part]));
    let is_steep = llvm::FCmpOp::build(c, re, im, FCmpPredicate::Olt).result(c);
    let larger = select(c, is_steep, rhs[1], rhs[0]);
    let direction = each_part(c, floats, FDivOp::def(), rhs, [larger; 2]);
    divide_along(c, floats, lhs, rhs, direction)
}

/// Multiplies both sides by the conjugate of `direction`, a real multiple of `rhs`, which makes the divisor real.
fn divide_along(
    c: &mut Converter<'_>,
    floats: FloatOps,
    [re, im]: Parts,
    rhs: Parts,
    direction: Parts,
) -> Parts {
    let dividend = [(FAddOp::def(), [re, im]), (FSubOp::def(), [im, re])]
        .map(|(def, lhs)| combine_products(c, floats, def, lhs, direction));
    let divisor = combine_products(c, floats, FAddOp::def(), rhs, direction);
    each_part(c, floats, FDivOp::def(), dividend, [divisor; 2])
}
