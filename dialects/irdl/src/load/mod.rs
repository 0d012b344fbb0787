//! Turns descriptions into dialects, which fill the same tables as dialects written in Rust.
//!
//! The files are read twice. The first time gives the names of all types and attributes, so that the
//! second can resolve any mention of one, whichever file describes it.

mod bases;
mod compile;
mod definitions;
mod instances;
mod report;
mod solver;

use std::sync::Arc;

pub use solver::MAX_SEARCH_STEPS;
use terrace_api::prelude::*;
use terrace_bytecode::parse;

use self::definitions::Outline;
use crate::{AttributeOp, DefinitionOp, DialectOp, TypeOp};

/// Adds the dialects that `sources` describe to `context`. The sources may refer to each other in any order.
///
/// Make a source with [`Source::open`] or [`Source::from_text`]. `context` must have the builtin dialect.
/// The new definitions live until the process ends.
pub fn load(context: Context, sources: &[Arc<Source>]) -> Result<Context> {
    let reading = context.clone().with_dialect(&crate::DIALECT);
    let read = |context: &Context| -> Result<Vec<Ir>> {
        sources.iter().map(|source| parse(context, source, &ParseOptions::default())).collect()
    };

    let mut outlines = Vec::<Outline>::new();
    let mut positions = FxHashMap::default();
    for ir in read(&reading.clone().with_unregistered(true))? {
        for dialect in ir.root().find_all::<DialectOp>(&ir) {
            let outline = Outline::new(&ir, dialect)?;
            if let Some(earlier) = positions.insert(outline.name.as_bytes(), outlines.len()) {
                let error =
                    dialect.error(&ir, format_args!("the dialect '{}' is described twice", outline.name));
                return Err(error.with_note(outlines[earlier].place.clone(), "it is first described here"));
            }
            if reading.is_loaded(outline.name) {
                return Err(
                    dialect.error(&ir, format_args!("a dialect named '{}' is already loaded", outline.name))
                );
            }
            outlines.push(outline);
        }
    }

    let reading =
        outlines.iter().fold(reading, |context, outline| context.with_dialect(outline.dialect(&[])));
    let mut context = context;
    for mut ir in read(&reading)? {
        let dialects = ir.root().find_all::<DialectOp>(&ir);
        declare_other_dialects(&mut ir);
        ir.root().verify(&ir)?;
        for dialect in dialects {
            // Both readings find the same dialects.
            let outline = &outlines[positions[dialect.bare_name(&ir)]];
            context = context.with_dialect(outline.define(&ir, dialect)?);
        }
    }
    Ok(context)
}

/// Adds an empty description of each loaded type and attribute that `ir` does not describe, for references to find.
fn declare_other_dialects(ir: &mut Ir) {
    let root = ir.root();
    let Some(block) = root.region(ir, 0).entry(ir) else { return };
    let mut mentioned = FxHashSet::default();
    for op in root.pre_order(ir) {
        op.for_each_symbol_reference(ir, |reference| {
            if let AttrKind::SymbolRef { root, .. } = *reference.kind() {
                mentioned.insert(root);
            }
        });
    }
    let mut dialects = ir.context().dialects();
    dialects.retain(|dialect| {
        mentioned.contains(&Name::new(dialect.name))
            && root.symbol_named(ir, Name::new(dialect.name)).is_none()
    });

    let declare = |b: &mut Builder<'_>, def, name: &str| {
        let op = DefinitionOp::build(def, b, Name::new(name));
        b.append_block(op.body(b), &[])
    };
    for dialect in dialects {
        let b = &mut Builder::new(ir, InsertPoint::End(block));
        b.point = InsertPoint::End(declare(b, DialectOp::def(), dialect.name));
        let mut declared = FxHashSet::default();
        for (def, is_type) in [(TypeOp::def(), true), (AttributeOp::def(), false)] {
            for mnemonic in b.context().mnemonics(dialect.name, is_type) {
                if crate::verify::check_name(mnemonic.as_bytes()).is_ok() && declared.insert(mnemonic) {
                    declare(b, def, mnemonic);
                }
            }
        }
    }
}
