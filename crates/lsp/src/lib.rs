//! A language server for MLIR text, over any dialects.
//!
//! One thread answers requests, and another checks documents after each edit. A request reads the file anew, once for
//! each version, to learn where names are defined. Their uses are then found in the text, so all of it works on a file
//! that has errors.

mod checker;
mod completion;
mod document;
mod hover;
mod names;
mod navigation;
mod session;
mod tokens;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

pub use lsp_server::Connection;
use terrace_driver::arguments::{self, Action, Flag, Other, flag, unknown_flag};
use terrace_driver::{IrdlLoader, exit_status, load_irdl, print};
use terrace_ir::Context;
use terrace_source::{Result, bail, error};

/// A tool that serves the Language Server Protocol, as mlir-lsp-server does.
#[derive(Clone)]
pub struct Server {
    context: Context,
    irdl_loader: Option<IrdlLoader>,
}

#[derive(Default)]
struct Options {
    irdl_files: Vec<PathBuf>,
    refuses_unregistered: bool,
    wants_help: bool,
    wants_version: bool,
}

const FLAGS: &[Flag<Options>] = &[
    flag(
        "irdl-file",
        Action::Path(|o, path| o.irdl_files.push(path.into())),
        "Load the dialects that this file defines; may be repeated",
    ),
    flag(
        "allow-unregistered-dialect",
        Action::Switch(|o, on| o.refuses_unregistered = !on),
        "With '=false', report the ops of unknown dialects",
    ),
    flag("stdio", Action::Switch(|_, _| ()), "Without effect: there is no other transport"),
    flag("log", Action::Text("LEVEL", |_, _| Ok(())), "Without effect: nothing is logged"),
    flag("help", Action::Switch(|o, on| o.wants_help = on), "Show this help"),
    flag("h", Action::Switch(|o, on| o.wants_help = on), "Short for --help"),
    flag("version", Action::Switch(|o, on| o.wants_version = on), "Show the version"),
];

impl Server {
    /// A server that knows the dialects of `context`.
    pub fn new(context: Context) -> Self {
        Self { context, irdl_loader: None }
    }

    /// Sets what reads the files of `--irdl-file`. Without a loader, that flag is an error.
    #[must_use]
    pub fn with_irdl_loader(self, loader: IrdlLoader) -> Self {
        Self { irdl_loader: Some(loader), ..self }
    }

    /// The name and the help of each flag.
    pub fn flags() -> Vec<(String, &'static str)> {
        FLAGS.iter().map(Flag::summary).collect()
    }

    /// Runs with the arguments and the standard streams of the process.
    pub fn main(&self) -> ExitCode {
        self.main_with(&std::env::args_os().skip(1).collect::<Vec<_>>())
    }

    /// [`main`](Self::main) with other arguments, such as those after a subcommand.
    pub fn main_with(&self, arguments: &[OsString]) -> ExitCode {
        exit_status(self.run(arguments))
    }

    /// Serves one client, from its `initialize` to its `exit`, with the context just as it was given.
    pub fn serve(&self, connection: &Connection) -> Result {
        session::serve(&self.context, connection)
    }

    fn run(&self, arguments: &[OsString]) -> Result {
        let mut options = Options::default();
        arguments::parse(arguments, &Vec::from_iter(FLAGS), &mut options, |_, other| match other {
            Other::Positional(path) => {
                bail!("files come from the editor, so '{}' cannot be named here", path.display())
            }
            Other::Flag(name, _) => unknown_flag(name, FLAGS.iter().map(|flag| flag.name)),
        })?;
        if options.wants_help {
            let flags: String = FLAGS.iter().map(Flag::help_row).collect();
            return print(&format!("Serves an editor on standard input and output.\n\nFlags:\n{flags}"));
        }
        if options.wants_version {
            return print(concat!("terrace lsp ", env!("CARGO_PKG_VERSION"), "\n"));
        }
        let context = self.context.clone().with_unregistered(!options.refuses_unregistered);
        let context = load_irdl(context, self.irdl_loader, &options.irdl_files)?;
        let (connection, threads) = Connection::stdio();
        session::serve(&context, &connection)?;
        drop(connection);
        threads.join().map_err(|cause| error!("cannot talk to the editor: {cause}"))
    }
}
