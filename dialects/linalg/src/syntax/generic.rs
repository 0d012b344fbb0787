//! `linalg.generic`.

use terrace_api::prelude::*;

use super::{parse_operands, parse_results, print_operands};
use crate::{GenericOp, IteratorType};

const QUOTED_KINDS: [(IteratorType, &str); 2] =
    [(IteratorType::Parallel, "\"parallel\""), (IteratorType::Reduction, "\"reduction\"")];

pub fn parse_generic(p: &mut OpParser<'_>) -> Result {
    let start = p.offset();
    if parse_usual_header(p)?.is_none() {
        p.seek(start);
        parse_any_header(p)?;
    }
    parse_operands(p)?;
    if p.eat("attrs") {
        p.expect("=")?;
        p.attr_dict()?;
    }
    p.region(GenericOp::BODY, &[])?;
    parse_results(p)
}

/// Reads `{indexing_maps = ..., iterator_types = [...]}` without making a dictionary or strings of it.
///
/// Gives `None`, having set nothing, if the header is spelled in any other way.
fn parse_usual_header(p: &mut OpParser<'_>) -> Result<Option<()>> {
    if !(p.eat("{") && p.eat("indexing_maps") && p.eat("=")) {
        return Ok(None);
    }
    let maps = p.attr()?;
    if !(p.eat(",") && p.eat("iterator_types") && p.eat("=") && p.eat("[")) {
        return Ok(None);
    }
    let mut kinds = SmallVec::<[Attr; 12]>::new();
    while !p.eat("]") {
        let is_separated = kinds.is_empty() || p.eat(",");
        match QUOTED_KINDS.into_iter().find(|(_, text)| is_separated && p.eat(text)) {
            Some((kind, _)) => kinds.push(kind.attr()),
            None => return Ok(None),
        }
    }
    Ok(p.eat("}").then(|| {
        p.set_attr(GenericOp::INDEXING_MAPS, maps);
        p.set_attr(GenericOp::ITERATOR_TYPES, Attr::array(&kinds));
    }))
}

/// Reads any dictionary, or its alias, in which the kinds of the loops are strings.
fn parse_any_header(p: &mut OpParser<'_>) -> Result {
    let header = p.attr()?;
    let Some(entries) = header.as_dictionary() else { bail!("must start with a dictionary, not {header}") };
    let Some(names) = header.get("iterator_types").and_then(Attr::as_array) else {
        bail!("needs a list of 'iterator_types', such as [\"parallel\", \"reduction\"]");
    };
    let kind = |&name: &Attr| match name.as_str().and_then(IteratorType::from_name) {
        Some(kind) => Ok(kind.attr()),
        None => {
            Err(p.error(format!("a loop of linalg.generic is \"parallel\" or \"reduction\", not {name}")))
        }
    };
    let kinds: SmallVec<[Attr; 12]> = names.iter().map(kind).collect::<Result<_>>()?;
    p.spec_mut().set_attrs(entries.iter().copied());
    p.set_attr(GenericOp::ITERATOR_TYPES, Attr::array(&kinds));
    Ok(())
}

pub fn print_generic(op: GenericOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    p.text(" {");
    if let Some(doc) = op.attr_of(ir, GenericOp::DOC) {
        p.text("doc = ").attr(doc).text(", ");
    }
    p.text("indexing_maps = ").attr(op.required_attr_of(ir, GenericOp::INDEXING_MAPS));
    if !p.is_collecting() {
        p.text(", iterator_types = [");
        p.join(", ", op.iterator_types(ir), |p, kind| p.text(QUOTED_KINDS[kind as usize].1)).text("]");
    }
    if let Some(name) = op.attr_of(ir, GenericOp::LIBRARY_CALL) {
        p.text(", library_call = ").attr(name);
    }
    print_operands(*op, ir, p.text("}"));
    p.dictionary(" attrs =  ", op.discardable_attrs(ir));
    p.text(" ").region(op.body(ir), RegionStyle::FULL).optional_arrow_types(&op.result_types(ir));
}
