//! Pages of Markdown that describe ops, types, attributes, dialects and passes, made from their declarations.
//!
//! `terrace explain`, the language server and `docs/reference` all show these.

mod ops;
mod syntax;

use std::fmt::Write;

pub use ops::op;
use terrace_ir::{Context, Dialect, ParamPresence, ParametricDef};
use terrace_rewrite::{Anchor, PassInfo, PassRegistry};
use terrace_source::{MlirName, Result, error};

/// The page about `topic`: an op, a pass, a dialect, a `!type` or an `#attribute`.
pub fn explain(context: &Context, passes: &PassRegistry, topic: &str) -> Result<String> {
    let name = topic.trim_start_matches('-');
    let dialects = context.dialects();
    let defs = || dialects.iter().flat_map(|dialect| parametric_defs(dialect));
    let page = (context.op(name).map(op))
        .or_else(|| passes.get(name).map(pass))
        .or_else(|| context.dialect(name).map(summary))
        .or_else(|| {
            let (sigil, def) =
                defs().find(|(sigil, def)| name.strip_prefix(*sigil).unwrap_or(name) == def.to_string())?;
            Some(parametric(sigil, def))
        });
    page.ok_or_else(|| match name.contains('.') && !name.starts_with(['!', '#']) {
        true => context.unknown_op(name, false),
        false => {
            let known =
                passes.passes().map(|pass| pass.name).chain(dialects.iter().map(|dialect| dialect.name));
            let known = known.map(str::to_owned).chain(defs().map(|(sigil, def)| format!("{sigil}{def}")));
            let kind = if MlirName::Dialect.has(name) { MlirName::Dialect } else { MlirName::Pass };
            error!("there is no op, pass or dialect '{name}'{}", kind.hint(name, known))
        }
    })
}

/// A dialect's types and attributes, each with its sigil.
pub fn parametric_defs(dialect: &Dialect) -> impl Iterator<Item = (char, &'static ParametricDef)> + use<> {
    let tables = [('!', dialect.types), ('#', dialect.attributes)].into_iter();
    tables.flat_map(|(sigil, tables)| tables.iter().copied().flatten().map(move |&def| (sigil, def)))
}

/// A list of what a dialect holds.
fn summary(dialect: &Dialect) -> String {
    let mut page = format!("# {}\n\n{}\n\n", dialect.name, dialect.doc);
    for (sigil, def) in parametric_defs(dialect) {
        _ = writeln!(page, "- `{sigil}{def}`: {}", first_line(def.doc));
    }
    for def in dialect.op_defs() {
        _ = writeln!(page, "- `{}`: {}", def.name, first_line(def.doc));
    }
    page
}

/// Everything in a dialect, with its ops sorted by name.
pub fn dialect(dialect: &Dialect) -> String {
    let mut ops: Vec<_> = dialect.op_defs().collect();
    ops.sort_by_key(|def| def.name);
    let pages =
        parametric_defs(dialect).map(|(sigil, def)| parametric(sigil, def)).chain(ops.into_iter().map(op));
    pages.fold(format!("# The {} dialect\n\n{}\n", dialect.name, dialect.doc), |all, page| all + "\n" + &page)
}

/// A type, whose `sigil` is `!`, or an attribute, whose `sigil` is `#`.
pub fn parametric(sigil: char, def: &ParametricDef) -> String {
    let mut page = heading(format_args!("{sigil}{def}"), def.doc);
    let rows = def.params.iter().map(|param| {
        let note = match param.presence {
            ParamPresence::Required => String::new(),
            ParamPresence::Optional => ", optional".to_owned(),
            ParamPresence::Default(value) => format!(", `{}` by default", value()),
        };
        format!("`{}`: {}{note}", param.name, param.constraint.summary)
    });
    list(&mut page, rows);
    page
}

/// Every pass, sorted by name.
pub fn passes(passes: &PassRegistry) -> String {
    passes.passes().fold("# Passes\n".to_owned(), |all, info| all + "\n" + &pass(info))
}

/// A pass, with its options.
pub fn pass(pass: &PassInfo) -> String {
    let anchor = if let Anchor::Op(name) = pass.anchor {
        format!(" It runs on each `{name}`.")
    } else {
        String::new()
    };
    let mut page =
        heading(format_args!("--{}", pass.name), &format!("{}.{anchor}", pass.doc.trim_end_matches('.')));
    let options = pass.options().into_iter().map(|option| {
        let default = if option.default.is_empty() {
            String::new()
        } else {
            format!(" (`{}` by default)", option.default)
        };
        format!("`{}=<{}>`: {}{default}", option.name, option.accepts, option.doc)
    });
    let statistics =
        pass.statistics.iter().map(|statistic| format!("statistic `{}`: {}", statistic.name, statistic.doc));
    list(&mut page, options.chain(statistics));
    page
}

fn heading(name: std::fmt::Arguments<'_>, doc: &str) -> String {
    match doc.trim() {
        "" => format!("## `{name}`\n"),
        doc => format!("## `{name}`\n\n{doc}\n"),
    }
}

fn list(page: &mut String, rows: impl Iterator<Item = String>) {
    for (index, row) in rows.enumerate() {
        _ = writeln!(page, "{}- {row}", if index == 0 { "\n" } else { "" });
    }
}

/// The first line of a doc, which sums it up.
pub fn first_line(doc: &str) -> &str {
    doc.trim().lines().next().unwrap_or_default()
}
