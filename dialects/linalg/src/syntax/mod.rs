//! The text of structured ops, which all list their operands as `ins(...) outs(...)`.

mod generic;
mod named;
mod payload;

pub use generic::*;
pub use named::*;
pub use payload::*;
use terrace_api::prelude::*;

use crate::{INITS, INPUTS, RESULTS};

/// Reads `<{properties}> {attributes} ins(%a : type) outs(%b : type)`, of which each part may be missing.
fn parse_operands(p: &mut OpParser<'_>) -> Result {
    if p.eat("<") {
        p.attr_dict()?;
        p.expect(">")?;
    }
    p.attr_dict()?;
    parse_group(p, "ins", INPUTS)?;
    parse_group(p, "outs", INITS)
}

#[inline]
fn parse_group(p: &mut OpParser<'_>, keyword: &str, field: Field) -> Result {
    if !p.eat(keyword) {
        p.set_types(field, &[]);
        return Ok(());
    }
    p.expect("(")?;
    let operands = p.operand_list()?;
    p.expect(":")?;
    let types = p.types()?;
    p.set_operands(field, &operands);
    p.set_types(field, &types);
    p.expect(")")
}

fn print_operands(op: Op, ir: &Ir, p: &mut OpPrinter<'_>) {
    for (opening, field) in [(" ins(", INPUTS), (" outs(", INITS)] {
        let values = op.iter_values_of(ir, field);
        if values.len() > 0 {
            p.text(opening).operands(values.clone()).text(" : ").value_types(values).text(")");
        }
    }
}

/// The types of all the operands that were read.
fn operand_types(p: &OpParser<'_>) -> Types {
    p.types_so_far(INPUTS).iter().chain(p.types_so_far(INITS)).copied().collect()
}

/// Reads `-> types`, if that is next.
fn parse_results(p: &mut OpParser<'_>) -> Result {
    let types = p.optional_arrow_types()?;
    p.set_types(RESULTS, &types);
    Ok(())
}

/// Names the body's arguments `%in` and `%out`.
pub fn name_in_and_out(op: Op, ir: &Ir, namer: &mut Namer<'_>) {
    name_arguments(op, ir, namer, "out");
}

/// Names the body's arguments `%in` and `%init`.
pub fn name_in_and_init(op: Op, ir: &Ir, namer: &mut Namer<'_>) {
    name_arguments(op, ir, namer, "init");
}

fn name_arguments(op: Op, ir: &Ir, namer: &mut Namer<'_>, init_name: &str) {
    let Some(body) = namer.region().entry(ir) else { return };
    let inputs = op.range_of(ir, INPUTS).len();
    for (index, argument) in body.iter_arguments(ir).enumerate() {
        namer.name(argument, if index < inputs { "in" } else { init_name });
    }
}
