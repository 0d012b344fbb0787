//! What the tool says about itself.

use terrace_source::Result;

use crate::options::{Options, Query, SECTIONS};
use crate::{Opt, passes};

/// The column in which descriptions start.
const DESCRIPTION_COLUMN: usize = 36;

pub(crate) fn answer(opt: &Opt, query: &Query, options: &Options) -> Result<String> {
    Ok(match query {
        Query::Help if options.passes.flags.is_empty() => overview(opt),
        Query::Help => {
            let pages =
                options.passes.flags.iter().map(|(name, _)| Ok(passes::find(&opt.passes, name)?.help()));
            pages.collect::<Result<Vec<_>>>()?.join("\n")
        }
        Query::PassHelp(name) => passes::find(&opt.passes, name.trim_start_matches('-'))?.help(),
        Query::Passes => pass_list(opt, true),
        Query::Dialects => {
            let names: Vec<_> =
                opt.context_for(options)?.dialects().iter().map(|dialect| dialect.name).collect();
            format!("Available Dialects: {}\n", names.join(","))
        }
        Query::Version => format!("{} {}\n", opt.name, opt.version),
    })
}

fn overview(opt: &Opt) -> String {
    let mut page = format!(
        "Reads MLIR, verifies it, runs passes on it and prints it.\n\n\
         Usage: {} [FLAG]... [--PASS[='OPTION=VALUE ...']]... [FILE]\n\n\
         Without a FILE, or with '-', it reads standard input. Flags take one dash or two.\n\
         Passes run in the order given; '--PASS --help' describes one.\n",
        opt.name
    );
    for (heading, flags) in SECTIONS {
        page += &format!("\n{heading}:\n");
        page.extend(flags.iter().map(|flag| row(&flag.usage(), flag.help)));
    }
    page + "\n" + &pass_list(opt, false)
}

fn pass_list(opt: &Opt, has_options: bool) -> String {
    let mut page = String::from("Passes:\n");
    for pass in opt.passes.passes() {
        page += &row(&format!("--{}", pass.name), pass.doc);
        if has_options {
            let options = pass.options().into_iter();
            page.extend(
                options.map(|option| row(&format!("    {}=<{}>", option.name, option.accepts), option.doc)),
            );
        }
    }
    page
}

fn row(term: &str, description: &str) -> String {
    let term = format!("  {term}  ");
    if term.len() > DESCRIPTION_COLUMN {
        format!("{}\n{:DESCRIPTION_COLUMN$}{description}\n", term.trim_end(), "")
    } else {
        format!("{term:DESCRIPTION_COLUMN$}{description}\n")
    }
}
