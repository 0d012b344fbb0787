//! Whole runs of `terrace opt` and mlir-opt, from starting the process to its end.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::inputs::{self, Input};
use crate::{Result, Settings, process};

const GENERIC: &[&str] = &["--mlir-print-op-generic"];
const LOCATIONS: &[&str] = &["--mlir-print-debuginfo"];

struct Workload {
    name: &'static str,
    input: Input,
    /// Flags that the input is first printed with, to get it in another form.
    form: &'static [&'static str],
    flags: &'static [&'static str],
}

const fn text(name: &'static str, input: Input, form: &'static [&'static str]) -> Workload {
    Workload { name, input, form, flags: form }
}

const fn passes(name: &'static str, input: Input, flags: &'static [&'static str]) -> Workload {
    Workload { name, input, form: &[], flags }
}

const WORKLOADS: &[Workload] = &[
    text("text: start-up", Input::Tiny, &[]),
    text("text: scalar code", Input::Scalar, &[]),
    text("text: affine loops", Input::Loops, &[]),
    text("text: tensor layers", Input::Layers, &[]),
    text("text: one function", Input::OneFunction, &[]),
    text("text: constants", Input::Constants, &[]),
    text("text: mixed", Input::Mixed, &[]),
    text("text: generic form", Input::Mixed, GENERIC),
    text("text: locations", Input::Mixed, LOCATIONS),
    passes("passes: canonicalize", Input::Mixed, &["--canonicalize"]),
    passes("passes: canonicalize one function", Input::OneFunction, &["--canonicalize"]),
    passes("passes: cse", Input::Mixed, &["--cse"]),
    passes("passes: sccp", Input::Scalar, &["--sccp"]),
    passes("passes: inline", Input::Scalar, &["--inline", "--symbol-dce"]),
    passes(
        "passes: nested pipeline",
        Input::Mixed,
        &["--pass-pipeline=builtin.module(func.func(canonicalize,loop-invariant-code-motion,cse))"],
    ),
];

/// A program, and the arguments that make it an opt tool.
struct Tool(PathBuf, &'static [&'static str]);

#[derive(Clone, Copy)]
struct Cost {
    time: Duration,
    peak_bytes: u64,
}

pub fn report(settings: &Settings) -> Result {
    let workloads: Vec<_> = WORKLOADS.iter().filter(|workload| settings.selects(workload.name)).collect();
    if workloads.is_empty() {
        return Ok(());
    }
    let terrace = Tool(process::terrace(settings)?, &["opt"]);
    let mlir_opt = process::mlir_opt(settings).map(|program| Tool(program, &[]));
    let scratch = tempfile::tempdir()?;
    let folder = settings.kept_folder.as_deref().unwrap_or(scratch.path());
    fs::create_dir_all(folder)?;
    let [draft, ours, theirs] = ["draft", "ours", "theirs"].map(|name| scratch.path().join(name));

    match mlir_opt {
        Some(_) => println!(
            "\n| Workload | Input | Terrace | Memory | mlir-opt | Memory | Speed-up | Output |\n|---|--:|--:|--:|--:|--:|--:|---|"
        ),
        None => println!("\n| Workload | Input | Terrace | Memory |\n|---|--:|--:|--:|"),
    }
    for Workload { name, input: kind, form, flags } in workloads {
        let input = folder.join(name.replace(": ", "-").replace(' ', "-") + ".mlir");
        inputs::write(*kind, settings.ops, settings.seed, File::create(&draft)?)?;
        terrace.run(&draft, form, &input)?;
        let cost = terrace.best_of(settings.runs, &input, flags, &ours)?;
        let mut row = format!("| {name} | {} | {} |", megabytes(input.metadata()?.len()), cost.cells());
        if let Some(mlir_opt) = &mlir_opt {
            let other = mlir_opt.best_of(settings.runs, &input, flags, &theirs)?;
            let verdict = if have_same_bytes(&ours, &theirs)? { "same" } else { "differs" };
            row +=
                &format!(" {} | {:.1}x | {verdict} |", other.cells(), other.time.div_duration_f64(cost.time));
        }
        println!("{row}");
    }
    Ok(())
}

impl Tool {
    fn run(&self, input: &Path, flags: &[&str], output: &Path) -> Result<Cost> {
        let Tool(program, subcommand) = self;
        let mut command = Command::new(program);
        command.args(*subcommand).arg(input).args(flags).stdout(File::create(output)?);
        let end = process::succeed(&mut command)?;
        Ok(Cost { time: end.time, peak_bytes: end.peak_bytes })
    }

    /// The shortest time, with the largest peak.
    fn best_of(&self, runs: usize, input: &Path, flags: &[&str], output: &Path) -> Result<Cost> {
        (0..runs).try_fold(Cost { time: Duration::MAX, peak_bytes: 0 }, |best, _| {
            let cost = self.run(input, flags, output)?;
            Ok(Cost { time: best.time.min(cost.time), peak_bytes: best.peak_bytes.max(cost.peak_bytes) })
        })
    }
}

impl Cost {
    fn cells(self) -> String {
        format!("{:.1} ms | {}", self.time.as_secs_f64() * 1e3, megabytes(self.peak_bytes))
    }
}

fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}

/// Streams the files, so that this process stays small.
fn have_same_bytes(left: &Path, right: &Path) -> Result<bool> {
    let bytes = |path| File::open(path).map(|file| BufReader::new(file).bytes().map(|byte| byte.ok()));
    Ok(bytes(left)?.eq(bytes(right)?))
}
