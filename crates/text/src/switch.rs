//! The cases of a terminator that jumps by the value of an integer.

use terrace_ir::{Attr, Field, Ir, Op, Type};
use terrace_numbers::ApInt;
use terrace_source::{Result, ensure};

use crate::{Directive, OpParser, OpPrinter};

const FLAG: Field = Field::Operands(0);
const DEFAULT_ARGUMENTS: Field = Field::Operands(1);
const CASE_ARGUMENTS: Field = Field::Operands(2);

/// Up to a word, a case is written unsigned and wraps around to the flag's type, whatever its signedness.
const WORD_BITS: u32 = 64;

/// `custom(JUMP_TABLE, values, ...)`: `default: ^a, 1: ^b(%x : i32), ...`, a line each.
///
/// `values` is the attribute that [`switch_case_values`] makes. The op's operands are the flag, whose type was
/// read before, the arguments of the first successor, and a `nested` group with those of the others.
pub const JUMP_TABLE: Directive = Directive {
    parse: |p, fields| parse_cases(p, fields[0]),
    print: |op, ir, p, fields| print_cases(op, ir, p, fields[0]),
};

/// The attribute that holds these integers of type `ty`, unless there are none.
pub fn switch_case_values(ty: Type, cases: &[Attr]) -> Option<Attr> {
    (!cases.is_empty()).then(|| Attr::dense_from_attrs(Type::vector(&[cases.len() as i64], ty), cases))
}

fn parse_cases(p: &mut OpParser<'_>, case_values: Field) -> Result {
    let (flag_name, flag_type) = (p.def().signature.name_of(FLAG), p.types_so_far(FLAG)[0]);
    ensure!(flag_type.is_integer(), "'{flag_name}' must be an integer, but is {flag_type}");
    p.expect("default")?;
    p.expect(":")?;
    let (operands, types) = p.successor_with_operands()?;
    p.set_operands(DEFAULT_ARGUMENTS, &operands);
    p.set_types(DEFAULT_ARGUMENTS, &types);

    let (mut values, mut lists, mut all_types) = (Vec::new(), Vec::new(), Vec::new());
    while p.eat(",") {
        values.push(parse_case_value(p, flag_type)?);
        p.expect(":")?;
        let (operands, types) = p.successor_with_operands()?;
        lists.push(operands);
        all_types.extend(types);
    }
    p.set_attr(case_values, switch_case_values(flag_type, &values));
    p.set_operand_lists(CASE_ARGUMENTS, &lists);
    p.set_types(CASE_ARGUMENTS, &all_types);
    Ok(())
}

fn parse_case_value(p: &mut OpParser<'_>, ty: Type) -> Result<Attr> {
    if !p.at_integer() {
        return Err(p.error_at(p.offset(), "a case must start with an integer"));
    }
    match ty.bit_width() {
        Some(width @ ..=WORD_BITS) => Ok(Attr::from_apint(ty, &ApInt::from_i128(width, p.integer()?))),
        _ => p.attr_of_type(ty),
    }
}

fn print_cases(op: Op, ir: &Ir, p: &mut OpPrinter<'_>, case_values: Field) {
    p.text("  default: ").successor_with_operands(op.successor(ir, 0), &op.values_of(ir, DEFAULT_ARGUMENTS));
    let values = op.attr_of(ir, case_values).and_then(|values| values.as_elements()?.apints());
    let targets = op.successors(ir).skip(1).zip(op.value_lists_of(ir, CASE_ARGUMENTS));
    for (value, (block, operands)) in values.into_iter().flatten().zip(targets) {
        p.text(",").newline().text("  ");
        if value.width() <= WORD_BITS {
            value.write_decimal(&mut p.out, false);
        } else {
            p.attr_without_type(Attr::from_apint(op.operand(ir, 0).ty(ir), &value));
        }
        p.text(": ").successor_with_operands(block, &operands);
    }
    if op.successor_count(ir) > 1 {
        p.newline();
    }
}
