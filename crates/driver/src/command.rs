//! What every command does with its files, its streams and its exit status.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use terrace_ir::Context;
use terrace_source::{Diagnostic, Renderer, Result, Source, error};
use terrace_support::progress::{self, Interrupting};

/// Adds the dialects that IRDL files define to a context. It gets all the files at once, since they may
/// refer to each other.
pub type IrdlLoader = fn(Context, &[Arc<Source>]) -> Result<Context>;

/// Adds the dialects that the files of `--irdl-file` define.
pub fn load_irdl(context: Context, loader: Option<IrdlLoader>, paths: &[PathBuf]) -> Result<Context> {
    if paths.is_empty() {
        return Ok(context);
    }
    let load = loader.ok_or_else(|| error!("'--irdl-file': this tool was built without IRDL"))?;
    load(context, &paths.iter().map(|path| Source::open(path)).collect::<Result<Vec<_>>>()?)
}

/// Writes to standard output.
pub fn print(text: &str) -> Result {
    check_written(io::stdout().write_all(text.as_bytes()), None)
}

/// Writes to standard error. A failure is ignored, since there is nowhere left to report it.
pub fn show(diagnostic: &Diagnostic) {
    _ = Interrupting(io::stderr()).write_all(Renderer::for_stderr().render(diagnostic).as_bytes());
}

/// How a command ends, after its error has been shown.
pub fn exit_status(outcome: Result) -> ExitCode {
    progress::stop();
    outcome.inspect_err(show).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// The file that an argument names, unless it is `-`, which stands for a standard stream.
pub fn named_file(path: &Option<PathBuf>) -> Option<&Path> {
    path.as_deref().filter(|path| path.as_os_str() != "-")
}

/// Reports a failed write. A reader that closes the pipe, as `head` does, has all that it wants.
pub fn check_written(outcome: io::Result<()>, path: Option<&Path>) -> Result {
    match outcome {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(unwritable(path, &cause)),
        _ => Ok(()),
    }
}

pub(crate) fn unwritable(path: Option<&Path>, cause: &io::Error) -> Diagnostic {
    match path {
        Some(path) => error!("cannot write '{}': {cause}", path.display()),
        None => error!("cannot write the output: {cause}"),
    }
}
