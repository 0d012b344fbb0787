//! The library's side of a case. This program starts itself for it, so that nothing is warm from an earlier case.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use std::{env, fs, io};

use terrace::driver::Streams;

use crate::Result;

/// Names the file that gets the time of the call, in nanoseconds.
const CLOCK_VARIABLE: &str = "TERRACE_BENCHMARK_CLOCK";

/// A command that takes the arguments of `terrace`, and leaves its time in `clock`.
pub fn command(clock: &Path) -> Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.env(CLOCK_VARIABLE, clock);
    Ok(command)
}

pub fn time_in(clock: &Path) -> Result<Duration> {
    Ok(Duration::from_nanos(fs::read_to_string(clock)?.parse()?))
}

/// Does the work of [`command`], if this process is one. The time includes making the tool and freeing the IR.
pub fn call_if_asked() -> Option<ExitCode> {
    let clock = env::var_os(CLOCK_VARIABLE)?;
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let (tool, arguments) = arguments.split_first()?;
    let streams = Streams { input: &mut io::stdin(), output: &mut io::stdout(), messages: &mut io::stderr() };
    let start = Instant::now();
    let succeeded = match tool.to_str()? {
        "opt" => terrace::opt().run(arguments, streams),
        "translate" => terrace::translate().run(arguments, streams),
        _ => terrace::run().main_with(arguments) == ExitCode::SUCCESS,
    };
    let is_written = fs::write(clock, start.elapsed().as_nanos().to_string()).is_ok();
    Some(if succeeded && is_written { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
