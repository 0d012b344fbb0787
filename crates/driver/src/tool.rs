//! A tool as a whole, from its arguments to whether it succeeded.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::ExitCode;
use std::time::Instant;

use terrace_ir::{Context, Ir};
use terrace_source::{Diagnostic, Renderer, Result, Source};
use terrace_support::progress::{self, Interrupting};
use terrace_support::threads;

use crate::command::{IrdlLoader, check_written, load_irdl, named_file, unwritable};
use crate::job::{Job, Product, Sink};
use crate::options::Options;
use crate::timing::Timings;
use crate::{Import, OutputFile, help, standard_output};

/// A command that reads and verifies MLIR, and then does some [`Work`] on it: an [`Opt`](crate::Opt) or a
/// [`Translate`](crate::Translate).
#[derive(Clone)]
pub struct Tool<W> {
    pub(crate) name: &'static str,
    pub(crate) version: &'static str,
    context: Context,
    pub(crate) work: W,
    irdl_loader: Option<IrdlLoader>,
}

/// What sets one kind of [`Tool`] apart: its passes or its translations. Only this crate implements it.
pub trait Work: Steps + Send + Sync + 'static {}

/// The methods of [`Work`], which other crates cannot name.
pub trait Steps: Sync {
    fn options(&self, arguments: &[OsString]) -> Result<Options>;

    /// The help of the tool called `name`, or of the `topics` that were asked about.
    fn help(&self, name: &str, topics: &[&str]) -> Result<String>;

    /// Every flag as it is typed, with what it does.
    fn flags(&self) -> Vec<(String, &'static str)>;

    /// The passes or translations that there are.
    fn list(&self) -> String;

    /// Finds the mistakes in `options` that should not wait for the input, or be repeated for each piece of it.
    fn check(&self, options: &Options) -> Result;

    /// What reads the input, if that is not MLIR.
    fn import(&self, _options: &Options) -> Option<&Import> {
        None
    }

    /// Does the work on valid IR.
    fn apply(
        &self,
        options: &Options,
        ir: &mut Ir,
        timings: &mut Timings,
        messages: Sink,
    ) -> Result<Product, Vec<Diagnostic>>;
}

/// What stands for the standard streams in [`Tool::run`].
pub struct Streams<'a> {
    /// Read unless the arguments name a file.
    pub input: &'a mut (dyn Read + Send),
    /// Gets the result, unless the arguments have `-o`.
    pub output: &'a mut (dyn Write + Send),
    /// Gets diagnostics, dumps and reports.
    pub messages: &'a mut (dyn Write + Send),
}

/// The outcome of [`Tool::capture`].
#[derive(Clone, Debug)]
pub struct Captured {
    /// Whether the exit status would be 0.
    pub succeeded: bool,
    /// What standard output would get.
    pub output: Vec<u8>,
    /// What standard error would get.
    pub messages: String,
}

/// Whose process a run is in.
#[derive(Clone, Copy, PartialEq)]
enum Process {
    Own,
    Shared,
}

impl<W: Work> Tool<W> {
    pub(crate) fn with_work(name: &'static str, context: Context, work: W) -> Self {
        Self { name, version: env!("CARGO_PKG_VERSION"), context, work, irdl_loader: None }
    }

    /// Sets what `--help` and `--version` call the tool.
    #[must_use]
    pub fn named(self, name: &'static str, version: &'static str) -> Self {
        Self { name, version, ..self }
    }

    /// Sets what reads the files of `--irdl-file`. Without a loader, that flag is an error.
    #[must_use]
    pub fn with_irdl_loader(self, loader: IrdlLoader) -> Self {
        Self { irdl_loader: Some(loader), ..self }
    }

    /// Every flag as it is typed, with what it does.
    pub fn flags(&self) -> Vec<(String, &'static str)> {
        self.work.flags()
    }

    /// Runs with the arguments and streams of the process, which should then end: the IR is not freed.
    pub fn main(&self) -> ExitCode {
        self.main_with(std::env::args_os().skip(1))
    }

    /// [`main`](Self::main) with other arguments, such as those after a subcommand.
    pub fn main_with(&self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        let streams = Streams {
            input: &mut io::stdin(),
            output: &mut Interrupting(standard_output()),
            messages: &mut Interrupting(io::stderr()),
        };
        let succeeded = self.run_in(Process::Own, arguments, streams);
        progress::stop();
        if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }

    /// Runs with the given streams, and tells whether it succeeded. `arguments` lack the tool's name.
    #[must_use]
    pub fn run(&self, arguments: impl IntoIterator<Item = impl Into<OsString>>, streams: Streams) -> bool {
        self.run_in(Process::Shared, arguments, streams)
    }

    /// [`run`](Self::run) with streams in memory.
    pub fn capture(
        &self,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        input: impl AsRef<[u8]>,
    ) -> Captured {
        let (mut output, mut messages) = (Vec::new(), Vec::new());
        let streams = Streams { input: &mut input.as_ref(), output: &mut output, messages: &mut messages };
        let succeeded = self.run(arguments, streams);
        Captured { succeeded, output, messages: String::from_utf8_lossy(&messages).into_owned() }
    }

    fn run_in(
        &self,
        process: Process,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        mut streams: Streams,
    ) -> bool {
        let arguments: Vec<_> = arguments.into_iter().map(Into::into).collect();
        let mut renderer = if process == Process::Own { Renderer::for_stderr() } else { Renderer::PLAIN };
        let outcome = threads::with_deep_stack(|| {
            let options = self.work.options(&arguments)?;
            if let Some(has_colour) = options.has_colour {
                renderer = if has_colour { Renderer::COLOURED } else { Renderer::PLAIN };
            }
            let Some(query) = &options.query else {
                return self.run_job(&options, process, renderer, &mut streams);
            };
            let answer = help::answer(self, query, &options)?;
            check_written(streams.output.write_all(answer.as_bytes()), None).map(|()| true)
        });
        outcome.unwrap_or_else(|error| {
            _ = streams.messages.write_all(renderer.render(&error).as_bytes());
            false
        })
    }

    /// An error is a problem outside the input, whose own problems have been shown when this gives `false`.
    fn run_job(
        &self,
        options: &Options,
        process: Process,
        renderer: Renderer,
        streams: &mut Streams,
    ) -> Result<bool> {
        let start = Instant::now();
        self.work.check(options)?;
        let context = self.context_for(options)?;
        let source = match named_file(&options.input) {
            Some(path) => Source::open(path)?,
            None => Source::from_reader("<stdin>", &mut streams.input)?,
        };
        if process == Process::Own {
            progress::start(self.name);
        }
        let job =
            Job { options, context, work: &self.work, source, renderer, is_last: process == Process::Own };

        let path = named_file(&options.output);
        let mut file = path.map(OutputFile::open).transpose().map_err(|cause| unwritable(path, &cause))?;
        let report = job.run(file.as_mut().map_or(&mut *streams.output, |file| file), streams.messages);
        let written = match (report.write_error, file) {
            (Some(error), _) => Err(error),
            (None, Some(file)) if !report.has_failed => file.commit(),
            (None, _) => streams.output.flush(),
        };
        if options.timing.is_shown {
            _ = streams
                .messages
                .write_all(report.timings.report(start.elapsed(), &options.timing).as_bytes());
        }
        check_written(written, path).map(|()| !report.has_failed)
    }

    pub(crate) fn context_for(&self, options: &Options) -> Result<Context> {
        let mut context = self.context.clone();
        if let Some(allowed) = options.allows_unregistered {
            context = context.with_unregistered(allowed);
        }
        if let Some(enabled) = options.uses_threads {
            context = context.with_threads(enabled);
        }
        load_irdl(context, self.irdl_loader, &options.irdl_files)
    }
}
