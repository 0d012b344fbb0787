//! The syntax of branches and structured control flow.

use terrace_api::prelude::*;

use crate::enums::{LoopControl, SelectionControl};
use crate::{I32ArrayAttr, LoopOp, SelectionOp};

/// ` [5, 10]`, or nothing.
pub const WEIGHTS: Directive = Directive {
    parse: |p, fields| {
        if p.peek() == b'[' {
            let weights = p.list("[", "]", |p| p.constrained(I32Attr::CONSTRAINT))?;
            p.set_attr(fields[0], Attr::array(&weights));
        }
        Ok(())
    },
    print: |op, ir, p, fields| {
        if let Some(weights) = op.attr_of(ir, fields[0]).map(I32ArrayAttr::read) {
            p.text(" [").join(", ", weights, |p, weight| p.int(weight)).text("]");
        }
    },
};

/// A loop has its fields where a selection has.
const CONTROL: Field = SelectionOp::SELECTION_CONTROL;

pub fn parse_selection(p: &mut OpParser<'_>) -> Result {
    parse_construct(p, SelectionControl::DEF)
}

pub fn parse_loop(p: &mut OpParser<'_>) -> Result {
    parse_construct(p, LoopControl::DEF)
}

/// Reads `control(Flatten) -> i32 attributes {...} {...}`, of which only the region is required.
fn parse_construct(p: &mut OpParser<'_>, controls: &EnumDef) -> Result {
    let mut control = 0;
    if p.eat("control") {
        p.expect("(")?;
        control = controls.parse(p)?;
        p.expect(")")?;
    }
    p.set_attr(CONTROL, controls.attr(control));
    let types = if p.eat("->") { p.types()? } else { Types::new() };
    p.set_types(SelectionOp::OUTPUTS, &types);
    p.attr_dict_with_keyword()?;
    p.region(SelectionOp::BODY, &[]).map(drop)
}

pub fn print_construct(op: Op, ir: &Ir, p: &mut OpPrinter<'_>) {
    let controls = if op.is::<LoopOp>(ir) { LoopControl::DEF } else { SelectionControl::DEF };
    if let Some(control @ 1..) = controls.value(op.required_attr_of(ir, CONTROL)) {
        controls.write(control, &mut p.text(" control(").out);
        p.text(")");
    }
    if op.result_count(ir) > 0 {
        p.text(" -> ").value_types(op.iter_results(ir));
    }
    p.attr_dict_with_keyword(op, &[CONTROL]).text(" ").region(op.region(ir, 0), RegionStyle::FULL);
}
