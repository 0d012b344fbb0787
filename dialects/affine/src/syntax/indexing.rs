//! The syntax of ops that compute indices.

use terrace_api::prelude::*;

use super::{parse_inputs, parse_inputs_of, print_applied};
use crate::{ApplyOp, FlagAttr, LinearizeIndexOp, MapOp};

pub fn parse_map_op(p: &mut OpParser<'_>) -> Result {
    let attr = p.constrained(AffineMapAttr::CONSTRAINT)?;
    p.set_attr(MapOp::MAP, attr);
    // For `min` and `max`, MLIR does not mind which brackets an operand is in.
    let is_strict = p.def() == ApplyOp::def();
    let operands =
        if is_strict { parse_inputs_of(p, AffineMapAttr::read(attr))? } else { parse_inputs(p)?.0 };
    p.set_operands(MapOp::MAP_OPERANDS, &operands);
    p.attr_dict()
}

pub fn print_map_op(op: MapOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    print_applied(p.text(" "), op.required_attr_of(ir, MapOp::MAP), op.map(ir).dims(), op.iter_operands(ir));
    p.attr_dict(op, &[MapOp::MAP]);
}

/// `custom(BASIS, operands, constants)`: a mixed list in parentheses.
pub const BASIS: Directive = Directive {
    parse: |p, fields| p.mixed_list_field("(", ")", fields[0], fields[1]),
    print: |op, ir, p, fields| print_basis(op, ir, p, MixedList::new(fields[1], fields[0])),
};

fn print_basis(op: Op, ir: &Ir, p: &mut OpPrinter<'_>, list: MixedList) {
    p.text("(").mixed_list(list.numbers(ir, op), op.iter_values_of(ir, list.dynamics)).text(")");
}

pub fn parse_linearize(p: &mut OpParser<'_>) -> Result {
    let disjoint = p.eat("disjoint");
    p.set_attr(LinearizeIndexOp::DISJOINT, FlagAttr::make(disjoint));
    let digits = p.operands_between("[", "]")?;
    p.set_operands(LinearizeIndexOp::MULTI_INDEX, &digits);
    p.expect("by")?;
    p.mixed_list_field("(", ")", LinearizeIndexOp::DYNAMIC_BASIS, LinearizeIndexOp::STATIC_BASIS)?;
    p.attr_dict()?;
    p.expect(":")?;
    p.field_types(LinearizeIndexOp::LINEAR_INDEX)
}

pub fn print_linearize(op: LinearizeIndexOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    p.text(if op.disjoint(ir) { " disjoint [" } else { " [" }).operands(op.multi_index(ir)).text("] by ");
    print_basis(*op, ir, p, LinearizeIndexOp::SIZES);
    p.attr_dict(op, &[LinearizeIndexOp::DISJOINT, LinearizeIndexOp::STATIC_BASIS]).text(" : index");
}
