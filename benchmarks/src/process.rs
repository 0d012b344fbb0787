//! Finding the programs to compare, and timing one run.

use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

use crate::{Result, Settings};

/// How a process ended, and what it took.
pub struct Run {
    pub status: ExitStatus,
    /// By the wall clock, from starting the process to its end.
    pub time: Duration,
    /// On all cores, with the kernel's share.
    pub processor_time: Duration,
    pub peak_bytes: u64,
}

pub fn run(command: &mut Command) -> Result<Run> {
    let start = Instant::now();
    let child = command.stdin(Stdio::null()).spawn();
    let end =
        child.map_err(|cause| format!("cannot run {}: {cause}", command.get_program().display()))?.wait4()?;
    Ok(Run {
        status: end.status,
        time: start.elapsed(),
        processor_time: end.rusage.utime + end.rusage.stime,
        peak_bytes: end.rusage.maxrss,
    })
}

/// Like [`run`], for a command that must succeed.
pub fn succeed(command: &mut Command) -> Result<Run> {
    let end = run(command)?;
    if end.status.success() { Ok(end) } else { Err(format!("{command:?} failed with {}", end.status).into()) }
}

/// The `terrace` that the settings name, or else a fresh release build.
pub fn terrace(settings: &Settings) -> Result<PathBuf> {
    if let Some(program) = &settings.terrace {
        return Ok(program.clone());
    }
    let mut build = Command::new(env!("CARGO"));
    succeed(build.args(["build", "--release", "--package", "terrace"]).current_dir(crate::FOLDER))?;
    let this = std::env::current_exe()?;
    let target = this.ancestors().nth(3).ok_or("cannot find the target folder; give --terrace")?;
    Ok(target.join("release").join("terrace"))
}

/// The mlir-opt that the settings name, or else an installed one. A link to Terrace may have the name too, so its
/// version must be LLVM's.
pub fn mlir_opt(settings: &Settings) -> Option<PathBuf> {
    let named = settings.mlir_opt.iter().cloned();
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let installed = ["mlir-opt-22", "mlir-opt"]
        .into_iter()
        .flat_map(|name| std::env::split_paths(&folders).map(move |folder| folder.join(name)));
    let is_mlir = |program: &PathBuf| {
        let version = Command::new(program).arg("--version").stdin(Stdio::null()).output();
        version.is_ok_and(|version| String::from_utf8_lossy(&version.stdout).contains("LLVM"))
    };
    named.chain(installed.filter(is_mlir)).next()
}
