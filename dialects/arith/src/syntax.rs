use std::fmt;

use terrace_api::prelude::*;

use crate::{ConstantOp, MulIOp, SelectOp};

/// The result's type, after the condition's unless that is `i1`.
pub const SELECT_TYPES: Directive = Directive {
    parse: |p, _| {
        let first = p.ty()?;
        let (condition, result) = if p.eat(",") { (first, p.ty()?) } else { (Type::I1, first) };
        p.set_type(SelectOp::CONDITION, condition);
        p.set_type(SelectOp::RESULT, result);
        Ok(())
    },
    print: |op, ir, p, _| {
        let op = SelectOp::assume(op);
        let condition = op.condition(ir).ty(ir);
        if condition != Type::I1 {
            p.ty(condition).text(", ");
        }
        p.ty(op.result(ir).ty(ir));
    },
};

/// `%true`, `%c4` for an index, `%c4_i32` for another integer, and `%cst` for the rest.
pub fn name_constant(op: ConstantOp, ir: &Ir, namer: &mut Namer<'_>) {
    let (value, result) = (op.value(ir), op.result(ir));
    let ty = result.ty(ir);
    match (value.as_i64(), ty) {
        (Some(0), Type::I1) => namer.name_first_result(*op, ir, "false"),
        (Some(_), Type::I1) => namer.name_first_result(*op, ir, "true"),
        (Some(number), _) => namer.name(result, IntegerName { number, width: ty.bit_width() }),
        (None, _) => match value.as_apint() {
            Some(wide) => namer.name(result, format_args!("c{wide}_{ty}")),
            None => namer.name_first_result(*op, ir, "cst"),
        },
    }
}

/// Integer constants are so common that their names bypass the general formatting of numbers.
struct IntegerName {
    number: i64,
    width: Option<u32>,
}

impl fmt::Display for IntegerName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut digits = itoa::Buffer::new();
        out.write_str("c")?;
        out.write_str(digits.format(self.number))?;
        if let Some(width) = self.width {
            out.write_str("_i")?;
            out.write_str(digits.format(width))?;
        }
        Ok(())
    }
}

/// `%c4_vscale` for a multiple of the hardware's vector scale.
pub fn name_product(op: MulIOp, ir: &Ir, namer: &mut Namer<'_>) {
    let (lhs, rhs, result) = (op.lhs(ir), op.rhs(ir), op.result(ir));
    let factor = |constant: Value, scale: Value| {
        scale.defining_op(ir).filter(|scale| scale.name(ir) == "vector.vscale")?;
        ir.constant_i64(constant)
    };
    if result.ty(ir) == Type::INDEX
        && let Some(factor) = factor(lhs, rhs).or_else(|| factor(rhs, lhs))
    {
        namer.name(result, format_args!("c{factor}_vscale"));
    }
}

/// Names each result of an op as its declaration does, as `%low, %high`.
pub fn name_results_as_declared(op: Op, ir: &Ir, namer: &mut Namer<'_>) {
    for (result, declared) in op.iter_results(ir).zip(op.def(ir).signature.results) {
        namer.name(result, declared.name);
    }
}
