use terrace_api::prelude::*;

use crate::SwitchOp;

/// `default: ^a, 1: ^b(%x : i32), ...`, a line each.
pub const SWITCH_CASES: Directive = Directive {
    parse: |p, _| parse_cases(p),
    print: |op, ir, p, _| print_cases(SwitchOp::assume(op), ir, p),
};

fn parse_cases(p: &mut OpParser<'_>) -> Result {
    let flag_type = p.types_so_far(SwitchOp::FLAG)[0];
    ensure!(flag_type.is_integer(), "'flag' must be an integer, but is {flag_type}");
    p.expect("default")?;
    p.expect(":")?;
    let (operands, types) = p.successor_with_operands()?;
    p.set_operands(SwitchOp::DEFAULT_ARGUMENTS, &operands);
    p.set_types(SwitchOp::DEFAULT_ARGUMENTS, &types);

    let (mut values, mut lists, mut all_types) = (Vec::new(), Vec::new(), Vec::new());
    while p.eat(",") {
        values.push(parse_case_value(p, flag_type)?);
        p.expect(":")?;
        let (operands, types) = p.successor_with_operands()?;
        lists.push(operands);
        all_types.extend(types);
    }
    p.set_attr(SwitchOp::CASE_VALUES, SwitchOp::case_values_attr(flag_type, &values));
    p.set_operand_lists(SwitchOp::CASE_ARGUMENTS, &lists);
    p.set_types(SwitchOp::CASE_ARGUMENTS, &all_types);
    Ok(())
}

/// Up to a word, a case is written unsigned and wraps around to the flag's type, whatever its signedness.
const WORD_BITS: u32 = 64;

fn parse_case_value(p: &mut OpParser<'_>, ty: Type) -> Result<Attr> {
    if !p.at_integer() {
        return Err(p.error_at(p.offset(), "a case must start with an integer"));
    }
    match ty.bit_width() {
        Some(width @ ..=WORD_BITS) => Ok(Attr::from_apint(ty, &ApInt::from_i128(width, p.integer()?))),
        _ => p.attr_of_type(ty),
    }
}

fn print_cases(op: SwitchOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    p.text("  default: ").successor_with_operands(op.default_destination(ir), &op.default_arguments(ir));
    for ((value, block), operands) in
        op.cases(ir).iter().zip(op.case_destinations(ir)).zip(op.case_arguments(ir))
    {
        p.text(",").newline().text("  ");
        if value.width() <= WORD_BITS {
            value.write_decimal(&mut p.out, false);
        } else {
            p.attr_without_type(Attr::from_apint(op.flag(ir).ty(ir), value));
        }
        p.text(": ").successor_with_operands(block, &operands);
    }
    if op.successor_count(ir) > 1 {
        p.newline();
    }
}
