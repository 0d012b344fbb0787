//! The page of an op.

use terrace_ir::{Arity, AttrDef, BlockCount, OpDef, Presence, Signature, ValueDef};

use crate::{heading, list, syntax};

/// An op, with its syntax if that is declared, and all its parts.
pub fn op(def: &'static OpDef) -> String {
    let (mut page, signature) = (heading(format_args!("{}", def.name), def.doc), def.signature);
    if let Some(syntax) = syntax::describe(def) {
        page += &format!("\n```text\n{syntax}\n```\n");
    }
    let operands = signature.operands.iter().map(|operand| values("operand", operand));
    let results = signature.results.iter().map(|result| values("result", result));
    let is_chosen =
        |def: &&AttrDef| !["", Signature::OPERAND_SIZES, Signature::RESULT_SIZES].contains(&def.name);
    let attributes = signature.attributes.iter().filter(is_chosen).map(attribute);
    let regions = signature.regions.iter().map(|region| {
        let blocks = match region.blocks {
            BlockCount::Any => "any number of blocks",
            BlockCount::One => "one block",
            BlockCount::AtMostOne => "at most one block",
            BlockCount::AtLeastOne => "at least one block",
        };
        format!("region{} `{}`: {blocks}", plural(region.is_variadic), region.name)
    });
    let successors =
        signature.successors.iter().map(|one| format!("successor{} `{}`", plural(one.is_variadic), one.name));
    let parents = named_list("inside", def.parents.iter().map(|parent| format!("`{}`", parent.name)));
    let traits = named_list("traits", def.traits.names().map(str::to_owned));
    let parts = operands.chain(results).chain(attributes).chain(regions).chain(successors);
    list(&mut page, parts.chain(parents).chain(traits));
    page
}

fn values(kind: &str, def: &ValueDef) -> String {
    let (kind, each) = match def.arity {
        Arity::Single => (kind.to_owned(), ""),
        Arity::Optional => (format!("optional {kind}"), ""),
        Arity::Variadic | Arity::Nested(_) => (format!("{kind}s"), "each "),
    };
    format!("{kind} `{}`: {each}{}", def.name, def.constraint.summary)
}

fn attribute(def: &AttrDef) -> String {
    let (kind, default) = match def.presence {
        Presence::Required => ("attribute", String::new()),
        Presence::Optional => ("optional attribute", String::new()),
        Presence::Defaulted(value) | Presence::Implied(value) => {
            ("attribute", format!(", `{}` by default", value()))
        }
    };
    format!("{kind} `{}`: {}{default}", def.name, def.constraint.summary)
}

fn plural(is_plural: bool) -> &'static str {
    if is_plural { "s" } else { "" }
}

fn named_list(name: &str, items: impl Iterator<Item = String>) -> Option<String> {
    let items: Vec<_> = items.collect();
    (!items.is_empty()).then(|| format!("{name}: {}", items.join(", ")))
}
