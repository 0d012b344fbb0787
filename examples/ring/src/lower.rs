use terrace::dialects::arith;
use terrace::prelude::*;
use terrace::to_llvm::{Conversion, ConvertToLlvm, Converter, Options};

use crate::expand::power;
use crate::{AddOp, BinaryOp, ConstantOp, IntType, LiftOp, MulOp, PowOp};

/// An element becomes its residue in 64 bits, which hold the product of any two.
pub struct Lowering;

impl ConvertToLlvm for Lowering {
    fn add_rules(&self, conversion: &mut Conversion, _: Options) {
        conversion
            .type_rule(|ty, _| IntType::cast(ty).map(|_| Type::I64))
            .pattern(ConstantOp::def(), constant)
            .pattern(AddOp::def(), |op, c| combine(op, c, arith::AddIOp::def()))
            .pattern(MulOp::def(), |op, c| combine(op, c, arith::MulIOp::def()))
            .pattern(PowOp::def(), expand)
            .pattern(LiftOp::def(), lift);
    }
}

fn combine(op: BinaryOp, c: &mut Converter<'_>, def: &'static OpDef) -> Option<()> {
    let ring = IntType::cast(op.result(c).ty(c))?;
    let operands = c.operands(op);
    let whole = arith::WrappingOp::build(def, c, operands[0], operands[1]).result(c);
    let modulus = arith::ConstantOp::integer(c, Type::I64, ring.modulus().into());
    let residue = arith::RemUIOp::build(c, whole, modulus);
    c.replace_with(op, residue);
    Some(())
}

fn constant(op: ConstantOp, c: &mut Converter<'_>) -> Option<()> {
    let residue = op.value(c).value();
    let constant = arith::ConstantOp::integer(c, Type::I64, residue.into());
    c.replace(op, &[constant]);
    Some(())
}

/// The products that this builds are lowered in turn.
fn expand(op: PowOp, c: &mut Converter<'_>) -> Option<()> {
    let (base, exponent) = (op.base(c), op.exponent(c));
    let product = power(c, base, exponent);
    c.replace(op, &[product]);
    Some(())
}

fn lift(op: LiftOp, c: &mut Converter<'_>) -> Option<()> {
    let (residue, ty) = (c.operands(op)[0], op.result(c).ty(c));
    let lifted = match ty.bit_width()? {
        ..64 => arith::TruncIOp::build(c, ty, residue).result(c),
        64 => residue,
        _ => arith::ExtUIOp::build(c, ty, residue).result(c),
    };
    c.replace(op, &[lifted]);
    Some(())
}
