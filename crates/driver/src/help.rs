//! What a tool says about itself.

use terrace_source::Result;

use crate::options::{Options, Query, Sections};
use crate::{Tool, Work};

/// The column in which descriptions start.
const DESCRIPTION_COLUMN: usize = 36;

pub(crate) fn answer(tool: &Tool<impl Work>, query: &Query, options: &Options) -> Result<String> {
    Ok(match query {
        Query::Help => {
            let passes: Vec<_> = options.passes.flags.iter().map(|(name, _)| name.as_str()).collect();
            tool.work.help(tool.name, &passes)?
        }
        Query::PassHelp(name) => tool.work.help(tool.name, &[name.trim_start_matches('-')])?,
        Query::List => tool.work.list(),
        Query::Dialects => {
            let names: Vec<_> =
                tool.context_for(options)?.dialects().iter().map(|dialect| dialect.name).collect();
            format!("Available Dialects: {}\n", names.join(","))
        }
        Query::Version => format!("{} {}\n", tool.name, tool.version),
    })
}

/// The flags of `sections`, and one for each of `others`.
pub(crate) fn summaries(
    sections: Sections,
    others: impl Iterator<Item = (&'static str, &'static str)>,
) -> Vec<(String, &'static str)> {
    let flags = sections.iter().flat_map(|(_, groups)| *groups).copied().flatten().map(|flag| flag.summary());
    flags.chain(others.map(|(name, doc)| (format!("--{name}"), doc))).collect()
}

pub(crate) fn flag_list(sections: Sections) -> String {
    let mut page = String::new();
    for (heading, groups) in sections {
        page += &format!("\n{heading}:\n");
        page.extend(groups.iter().copied().flatten().map(|flag| flag.help_row()));
    }
    page
}

pub(crate) fn row(term: &str, description: &str) -> String {
    let term = format!("  {term}  ");
    if term.len() > DESCRIPTION_COLUMN {
        format!("{}\n{:DESCRIPTION_COLUMN$}{description}\n", term.trim_end(), "")
    } else {
        format!("{term:DESCRIPTION_COLUMN$}{description}\n")
    }
}
