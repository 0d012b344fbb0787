//! `linalg.map`, `reduce`, `transpose` and `broadcast`, whose results follow from their inits.

use terrace_api::prelude::*;
use terrace_arith::FastMathFlags;

use super::named::add_implied_body;
use super::{operand_types, parse_operands, print_operands};
use crate::body::result_types;
use crate::structured::looped_element;
use crate::{BODY, INITS, INPUTS, MapOp, RESULTS, ReduceOp, YieldOp};

/// The dimensions or the permutation: the only attribute of all these ops but `linalg.map`.
const POSITIONS: Field = Field::Attribute(0);

/// Reads the operands, `name = [positions]` if the op has those, and the other attributes.
fn parse_header(p: &mut OpParser<'_>) -> Result {
    parse_operands(p)?;
    let results = result_types(p.types_so_far(INITS).iter().copied());
    p.set_types(RESULTS, &results);
    if let Some(positions) = p.def().signature.attributes.first() {
        p.expect(positions.name)?;
        p.expect("=")?;
        p.field(POSITIONS)?;
    }
    p.attr_dict()
}

fn print_header(op: Op, ir: &Ir, p: &mut OpPrinter<'_>) {
    print_operands(op, ir, p);
    if let Some(positions) = op.def(ir).signature.attributes.first() {
        p.text(" ").text(positions.name).text(" = ").field(op, POSITIONS).text(" ");
    }
    p.dictionary(" ", op.discardable_attrs(ir));
}

pub fn parse_rearrangement(p: &mut OpParser<'_>) -> Result {
    parse_header(p)?;
    add_implied_body(p)?;
    // Unlike those of named ops, these bodies have locations: that of each operand, and that of the op.
    let mentions =
        [INPUTS, INITS].iter().flat_map(|&field| p.operands_so_far(field)).copied().collect::<ValueRefs>();
    let operands = mentions.into_iter().zip(operand_types(p)).map(|(mention, ty)| p.resolve(mention, ty));
    let operands: Values = operands.collect::<Result<_>>()?;
    let (region, location) = (p.empty_region(BODY), Location::at_offset(p.name_offset()));
    let mut b = p.builder();
    for (argument, operand) in region.arguments(&b).into_iter().zip(operands) {
        b.set_value_location(argument, operand.location(&b));
    }
    region
        .entry(&b)
        .and_then(|body| body.last_op(&b))
        .into_iter()
        .for_each(|end| b.set_location(end, location));
    Ok(())
}

pub fn print_rearrangement(op: Op, ir: &Ir, p: &mut OpPrinter<'_>) {
    print_header(op, ir, p);
}

/// Picks, from the body's arguments, the operands of the one op that the short form `{ arith.addf }` names.
type Wiring = fn(&[Value]) -> Values;

const INPUTS_ONLY: Wiring = |arguments| arguments.split_last().map_or(&[][..], |(_, inputs)| inputs).into();

const INIT_FIRST: Wiring =
    |arguments| arguments.last().copied().into_iter().chain(INPUTS_ONLY(arguments)).collect();

pub fn parse_map(p: &mut OpParser<'_>) -> Result {
    parse_with_body(p, INPUTS_ONLY)
}

pub fn print_map(op: MapOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    print_with_body(*op, ir, p, INPUTS_ONLY);
}

pub fn parse_reduce(p: &mut OpParser<'_>) -> Result {
    parse_with_body(p, INIT_FIRST)?;
    let (inputs, inits) = (p.operands_so_far(INPUTS).len(), p.operands_so_far(INITS).len());
    ensure!(inputs == inits, "needs an init for each input, but has {inputs} inputs and {inits} inits");
    Ok(())
}

pub fn print_reduce(op: ReduceOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    print_with_body(*op, ir, p, INIT_FIRST);
}

fn parse_with_body(p: &mut OpParser<'_>, wiring: Wiring) -> Result {
    let payload = if p.eat("{") { Some(parse_payload(p)?) } else { None };
    parse_header(p)?;
    let Some(mut payload) = payload else {
        let arguments = p.list("(", ")", |p| p.typed_argument(true))?;
        return p.region(BODY, &arguments).map(drop);
    };
    let elements: Types = operand_types(p).into_iter().map(looped_element).collect();
    let (region, location) = (p.empty_region(BODY), Location::at_offset(p.name_offset()));
    let mut builder = p.builder();
    builder.location = Location::default();
    builder.fill_block(region, &elements, |b, arguments| {
        b.location = location;
        payload.operands = wiring(arguments);
        payload.result_types.extend(elements.last().copied());
        let results = b.create(&payload).results(b);
        YieldOp::build(b, &results);
    });
    Ok(())
}

/// Reads `name {attributes} }`.
fn parse_payload(p: &mut OpParser<'_>) -> Result<OpSpec> {
    let name = p.keyword()?;
    let context = p.ir().context();
    let def = context.op(name).or_else(|| {
        let (dialect, _) = name.split_once('.')?;
        (context.allows_unregistered() && !context.is_loaded(dialect)).then(|| OpDef::unregistered(name))
    });
    let Some(def) = def else { bail!("its body is the unknown op '{name}'") };
    let mut payload = OpSpec { region_count: 0, ..OpSpec::new(def) };
    payload.set_attrs(p.optional_dictionary()?.as_dictionary().unwrap_or_default().iter().copied());
    p.expect("}")?;
    Ok(payload)
}

/// The one op of `body`, if the short form says all there is to say about it.
fn payload_of(ir: &Ir, body: Block, wiring: Wiring) -> Option<Op> {
    let (payload, end) = (body.first_op(ir)?, body.last_op(ir)?);
    let is_short = payload.next(ir) == Some(end)
        && payload.region_count(ir) == 0
        && payload.operand_count(ir) > 0
        && payload.operands(ir) == wiring(&body.arguments(ir))
        && payload.result_count(ir) == 1
        && end.operands(ir) == payload.results(ir);
    is_short.then_some(payload)
}

fn print_with_body(op: Op, ir: &Ir, p: &mut OpPrinter<'_>, wiring: Wiring) {
    let region = op.region(ir, 0);
    if let Some(payload) = region.entry(ir).and_then(|body| payload_of(ir, body, wiring)) {
        let mut attributes = payload.attrs(ir);
        attributes.retain(|(name, value)| !(*name == "fastmath" && *value == FastMathFlags::NONE.attr()));
        p.text(" { ").text(payload.name(ir)).dictionary(" ", &attributes).text(" }");
        return print_header(op, ir, p);
    }
    print_header(op, ir, p);
    p.indented(|p| {
        p.newline().text("(");
        p.join(", ", region.arguments(ir), |p, argument| p.typed_argument(argument, Attr::EMPTY_DICTIONARY));
        p.text(") ").region(region, RegionStyle::body(true));
    });
}
