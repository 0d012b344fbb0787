//! The tool that runs passes.

use std::ffi::OsString;

use terrace_ir::{Context, Ir};
use terrace_rewrite::PassRegistry;
use terrace_source::{Diagnostic, Result};

use crate::help::{flag_list, row, summaries};
use crate::job::{Product, Sink};
use crate::options::{OPT_SECTIONS, Options};
use crate::timing::Timings;
use crate::tool::Steps;
use crate::{Tool, Work, reproducer};

/// A tool with mlir-opt's command line, over a choice of dialects and passes.
pub type Opt = Tool<PassRegistry>;

impl Opt {
    /// A tool that knows the dialects of `context`, and has a flag for each of `passes`.
    pub fn new(context: Context, passes: PassRegistry) -> Self {
        Self::with_work("opt", context, passes)
    }
}

impl Work for PassRegistry {}

impl Steps for PassRegistry {
    fn options(&self, arguments: &[OsString]) -> Result<Options> {
        let names: Vec<_> = self.passes().map(|pass| pass.name).collect();
        Options::parse(arguments, OPT_SECTIONS, &names, |options, name, value| {
            options.passes.flags.push((name.to_owned(), value.unwrap_or_default().to_owned()));
            Ok(())
        })
    }

    fn help(&self, name: &str, topics: &[&str]) -> Result<String> {
        if !topics.is_empty() {
            let pages = topics.iter().map(|pass| Ok(self.find(pass)?.help()));
            return Ok(pages.collect::<Result<Vec<_>>>()?.join("\n"));
        }
        Ok(format!(
            "Reads MLIR, verifies it, runs passes on it and prints it.\n\n\
             Usage: {name} [FLAG]... [--PASS[='OPTION=VALUE ...']]... [FILE]\n\n\
             Without a FILE, or with '-', it reads standard input. Flags take one dash or two.\n\
             Passes run in the order given; '--PASS --help' describes one.\n{}\n{}",
            flag_list(OPT_SECTIONS),
            pass_list(self, false)
        ))
    }

    fn flags(&self) -> Vec<(String, &'static str)> {
        summaries(OPT_SECTIONS, self.passes().map(|pass| (pass.name, pass.doc)))
    }

    fn list(&self) -> String {
        pass_list(self, true)
    }

    fn check(&self, options: &Options) -> Result {
        options.passes.manager("builtin.module", self, options.print).map(drop)
    }

    fn apply(
        &self,
        options: &Options,
        ir: &mut Ir,
        timings: &mut Timings,
        messages: Sink,
    ) -> Result<Product, Vec<Diagnostic>> {
        let passes = &options.passes;
        let mut manager =
            passes.manager(ir.root().name(ir), self, options.print).map_err(|error| vec![error])?;
        if passes.runs_reproducer {
            reproducer::apply(ir, &mut manager, self)
                .map_err(|error| vec![error.or_at(|| ir.root().place(ir))])?;
        }
        if let Some(path) = &passes.reproducer {
            reproducer::save(path, &reproducer::text(ir, &manager)).map_err(|error| vec![error])?;
        }
        let on_failure =
            passes.failure_reproducer.as_ref().map(|path| (path, reproducer::text(ir, &manager)));
        if passes.shows_pipeline {
            _ = messages.write_all(format!("{:#}\n\n", manager.pipeline).as_bytes());
        }
        let mut outcome = manager.run(ir, messages);
        if let (Err(errors), Some((path, text))) = (&mut outcome, on_failure) {
            errors.extend(reproducer::save(path, &text).err());
        }
        timings.extend(manager.timings());
        if passes.shows_statistics {
            let report =
                if passes.lists_statistics { manager.statistics_list() } else { manager.statistics_report() };
            _ = messages.write_all(report.as_bytes());
        }
        outcome.map(|()| Product::Ir)
    }
}

fn pass_list(passes: &PassRegistry, has_options: bool) -> String {
    let mut page = String::from("Passes:\n");
    for pass in passes.passes() {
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
