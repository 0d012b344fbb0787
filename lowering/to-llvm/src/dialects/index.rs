use terrace_api::prelude::*;
use terrace_conversion::{Conversion, Converter};
use terrace_index as index;
use terrace_llvm as llvm;

use super::arith;
use crate::elementwise::renames;
use crate::{Extent, Options};

pub fn add_rules(conversion: &mut Conversion, _: Options) {
    conversion
        .pattern(index::ConstantOp::def(), arith::constant)
        .pattern(index::BoolConstantOp::def(), arith::constant)
        .pattern(index::SizeOfOp::def(), size_of)
        .pattern(index::CastSOp::def(), |op, c| arith::cast_index(op, c, llvm::SExtOp::def()))
        .pattern(index::CastUOp::def(), |op, c| arith::cast_index(op, c, llvm::ZExtOp::def()))
        .pattern(index::CeilDivUOp::def(), arith::ceil_divide_unsigned)
        .pattern(index::CeilDivSOp::def(), arith::ceil_divide_signed)
        .pattern(index::FloorDivSOp::def(), arith::floor_divide_signed);
    renames! { conversion, index:
        AddOp => AddOp, SubOp => SubOp, MulOp => MulOp, DivSOp => SDivOp, DivUOp => UDivOp,
        RemSOp => SRemOp, RemUOp => URemOp, MaxSOp => SMaxOp, MaxUOp => UMaxOp, MinSOp => SMinOp, MinUOp => UMinOp,
        ShlOp => ShlOp, ShrSOp => AShrOp, ShrUOp => LShrOp, AndOp => AndOp, OrOp => OrOp, XOrOp => XOrOp,
        CmpOp => ICmpOp,
    }
}

fn size_of(op: Op, c: &mut Converter<'_>) -> Option<()> {
    let width = Extent::Static(c.ty(Type::INDEX).bit_width()?.into()).value(c);
    c.replace(op, &[width]);
    Some(())
}
