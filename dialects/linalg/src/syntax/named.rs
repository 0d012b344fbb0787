//! The ops whose body is implied, and whose results follow an arrow.

use terrace_api::prelude::*;

use super::{operand_types, parse_operands, parse_results, print_operands};
use crate::body::{Body, MEMOIZED_MAPS, cast_of, maps_attr, record_maps};
use crate::loops::{identity_maps, named_maps};
use crate::{BODY, ContractOp, ElementwiseOp, INITS, IndexingMaps, MatmulLikeOp, Structured, looped_shape};

pub fn parse_named(p: &mut OpParser<'_>) -> Result {
    parse_operands(p)?;
    p.attr_dict()?;
    parse_results(p)?;
    record_maps(p.spec_mut());
    add_implied_body(p)
}

pub(super) fn add_implied_body(p: &mut OpParser<'_>) -> Result {
    let Some(body) = Body::of(p.def(), |field| p.attr_so_far(field)) else { return Ok(()) };
    let (types, cast, wanted) = (operand_types(p), cast_of(p.spec_mut()), body.input_count() + 1);
    if types.len() != wanted && body != Body::Forward {
        // MLIR reports this after the op, and test suites expect it on that line.
        let error =
            p.error(format!("the {} before this takes {wanted} operands, not {}", p.def().name, types.len()));
        return Err(error.with_note(Place::Offset(p.name_offset()), "the op is here"));
    }
    let region = p.empty_region(BODY);
    body.fill(&mut p.builder(), region, &types, cast)
}

pub fn print_named(op: Op, ir: &Ir, p: &mut OpPrinter<'_>) {
    print_rest(op, ir, p, &[]);
}

/// Writes what follows the attributes that were `shown`.
fn print_rest(op: Op, ir: &Ir, p: &mut OpPrinter<'_>, shown: &[&str]) {
    let mut attributes = op.attrs(ir);
    let hidden = || shown.iter().chain(&[Signature::OPERAND_SIZES, MEMOIZED_MAPS]);
    attributes.retain(|(name, _)| !hidden().any(|hidden| name == hidden));
    print_operands(op, ir, p.dictionary(" ", &attributes));
    p.optional_arrow_types(&op.result_types(ir));
}

/// Reads `indexing_maps = [...]` into `field`, if that is next.
fn parse_maps(p: &mut OpParser<'_>, field: Field) -> Result {
    if p.eat("indexing_maps") {
        p.expect("=")?;
        let maps = p.attr()?;
        p.set_attr(field, maps);
    }
    Ok(())
}

fn print_maps(p: &mut OpPrinter<'_>, maps: IndexingMaps) {
    p.text(" indexing_maps = [").join(", ", maps, |p, map| p.attr(Attr::affine_map(map))).text("]");
}

pub fn parse_matmul(p: &mut OpParser<'_>) -> Result {
    parse_maps(p, MatmulLikeOp::INDEXING_MAPS)?;
    parse_named(p)
}

pub fn print_matmul(op: MatmulLikeOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    let maps = op.operand_maps(ir);
    if maps != named_maps(ir, *op, None, None) {
        print_maps(p, maps);
    }
    print_rest(*op, ir, p, &["indexing_maps"]);
}

pub fn parse_contract(p: &mut OpParser<'_>) -> Result {
    if !p.at("indexing_maps") {
        return Err(p.error("linalg.contract must start with 'indexing_maps = [...]'"));
    }
    parse_maps(p, ContractOp::INDEXING_MAPS)?;
    parse_named(p)
}

pub fn print_contract(op: ContractOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    print_maps(p, op.operand_maps(ir));
    print_rest(*op, ir, p, &["indexing_maps"]);
}

pub fn parse_elementwise(p: &mut OpParser<'_>) -> Result {
    p.expect("kind")?;
    p.expect("=")?;
    p.field(ElementwiseOp::KIND)?;
    parse_maps(p, ElementwiseOp::INDEXING_MAPS)?;
    parse_named(p)?;
    if p.attr_so_far(ElementwiseOp::INDEXING_MAPS).is_none() {
        let rank = p.types_so_far(INITS).first().map_or(0, |&ty| looped_shape(ty).len());
        p.set_attr(ElementwiseOp::INDEXING_MAPS, maps_attr(&identity_maps(rank, operand_types(p).len())));
    }
    Ok(())
}

pub fn print_elementwise(op: ElementwiseOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    p.text(" kind=").attr(op.kind(ir).attr());
    let maps = op.operand_maps(ir);
    if maps != op.usual_maps(ir) {
        print_maps(p, maps);
    }
    print_rest(*op, ir, p, &["kind", "indexing_maps"]);
}
