//! `terrace explain`.

use std::ffi::OsString;
use std::path::PathBuf;

use terrace::reference;
use terrace_driver::arguments::{self, Action, Flag, Other, flag};
use terrace_driver::load_irdl;
use terrace_source::Result;

#[derive(Default)]
struct Options {
    topics: Vec<String>,
    irdl_files: Vec<PathBuf>,
    wants_help: bool,
}

const FLAGS: &[Flag<Options>] = &[
    flag(
        "irdl-file",
        Action::Path(|o, path| o.irdl_files.push(path.into())),
        "Load the dialects that this file defines; may be repeated",
    ),
    flag("help", Action::Switch(|o, on| o.wants_help = on), "Show this help"),
    flag("h", Action::Switch(|o, on| o.wants_help = on), "Short for --help"),
];

pub fn pages(arguments: &[OsString]) -> Result<String> {
    let mut options = Options::default();
    arguments::parse(arguments, &Vec::from_iter(FLAGS), &mut options, |options, other| {
        options.topics.push(match other {
            Other::Positional(topic) => topic.to_string_lossy().into_owned(),
            Other::Flag(pass, _) => pass.to_owned(),
        });
        Ok(())
    })?;
    let context = load_irdl(terrace::context(), terrace::IRDL_LOADER, &options.irdl_files)?;
    if options.wants_help || options.topics.is_empty() {
        let dialects: Vec<_> = context.dialects().iter().map(|dialect| dialect.name).collect();
        return Ok(format!(
            "Describes ops, passes, dialects, '!types' and '#attributes'.\n\n\
             Usage: terrace explain [FLAG]... NAME...\n\nDialects: {}\n\nFlags:\n{}",
            dialects.join(", "),
            FLAGS.iter().map(Flag::help_row).collect::<String>()
        ));
    }
    let passes = terrace::pass_registry();
    let pages = options.topics.iter().map(|topic| reference::explain(&context, &passes, topic));
    Ok(pages.collect::<Result<Vec<_>>>()?.join("\n"))
}

/// The dialects, ops and passes.
pub fn topics() -> Vec<(String, &'static str)> {
    let (dialects, passes) = (terrace::context().dialects(), terrace::pass_registry());
    let ops = dialects.iter().flat_map(|dialect| dialect.op_defs()).map(|def| (def.name, def.doc));
    let all = dialects.iter().map(|dialect| (dialect.name, dialect.doc)).chain(ops);
    let all = all.chain(passes.passes().map(|pass| (pass.name, pass.doc)));
    all.map(|(name, doc)| (name.to_owned(), reference::first_line(doc))).collect()
}
