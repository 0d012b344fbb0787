//! Times Terrace's commands beside MLIR's, sparse kernels beside SciPy, and the library's API, and prints Markdown tables.

mod commands;
mod inputs;
mod library;
mod process;
mod sparse;
mod survey;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use terrace::driver::arguments::Action::{Path, Switch, Text};
use terrace::driver::arguments::{self, Flag, Other, number, unknown_flag};

/// Failures here are about files and processes, and are only ever shown.
type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

struct Settings {
    /// Only benchmarks with one of these in their name run. All do if there are none.
    words: Vec<String>,
    ops: usize,
    runs: usize,
    seed: u64,
    terrace: Option<PathBuf>,
    mlir_opt: Option<PathBuf>,
    python: PathBuf,
    kept_folder: Option<PathBuf>,
    is_survey: bool,
    is_busy: bool,
    updates_docs: bool,
    wants_help: bool,
}

const FLAGS: &[Flag<Settings>] = &[
    Flag {
        name: "ops",
        action: Text("N", |settings, text| number(text).map(|ops| settings.ops = ops)),
        help: "About how many ops an input has (250000); the library gets four times as many, the survey a fifth",
    },
    Flag {
        name: "runs",
        action: Text("N", |settings, text| number::<usize>(text).map(|runs| settings.runs = runs.max(1))),
        help: "How many runs each time is the best of (3)",
    },
    Flag {
        name: "seed",
        action: Text("N", |settings, text| number(text).map(|seed| settings.seed = seed)),
        help: "What the inputs are made from (1)",
    },
    Flag {
        name: "terrace",
        action: Path(|settings, path| settings.terrace = Some(path.into())),
        help: "The program to time, in place of a fresh release build",
    },
    Flag {
        name: "mlir-opt",
        action: Path(|settings, path| settings.mlir_opt = Some(path.into())),
        help: "The program to compare with, in place of mlir-opt-22 or mlir-opt",
    },
    Flag {
        name: "python",
        action: Path(|settings, path| settings.python = path.into()),
        help: "The Python that has SciPy, in place of python3",
    },
    Flag {
        name: "keep",
        action: Path(|settings, path| settings.kept_folder = Some(path.into())),
        help: "A folder to leave the inputs in",
    },
    Flag {
        name: "survey",
        action: Switch(|settings, on| settings.is_survey = on),
        help: "Time every dialect, pass, translation and reader, in place of the main workloads",
    },
    Flag {
        name: "busy",
        action: Switch(|settings, on| settings.is_busy = on),
        help: "In the survey, take processor time, which other work disturbs less, and leave out the library",
    },
    Flag {
        name: "update-docs",
        action: Switch(|settings, on| settings.updates_docs = on),
        help: "Run the survey, and put its summary and chart into docs/performance.md",
    },
    Flag { name: "help", action: Switch(|settings, on| settings.wants_help = on), help: "Show this help" },
];

impl Settings {
    fn from_arguments() -> terrace::Result<Settings> {
        let mut settings = Settings {
            words: Vec::new(),
            ops: 250_000,
            runs: 3,
            seed: 1,
            terrace: None,
            mlir_opt: None,
            python: "python3".into(),
            kept_folder: None,
            is_survey: false,
            is_busy: false,
            updates_docs: false,
            wants_help: false,
        };
        let arguments: Vec<_> = std::env::args_os().skip(1).collect();
        arguments::parse(&arguments, &Vec::from_iter(FLAGS), &mut settings, |settings, other| match other {
            Other::Positional(word) => {
                settings.words.push(word.to_string_lossy().into_owned());
                Ok(())
            }
            Other::Flag(name, _) => unknown_flag(name, FLAGS.iter().map(|flag| flag.name)),
        })?;
        Ok(settings)
    }

    fn time_of(&self, run: &process::Run) -> Duration {
        if self.is_busy { run.processor_time } else { run.time }
    }

    fn selects(&self, name: &str) -> bool {
        self.words.is_empty() || self.words.iter().any(|word| name.contains(word))
    }
}

fn run() -> Result {
    let settings = Settings::from_arguments()?;
    if settings.wants_help {
        println!("Usage: cargo run --release --example benchmarks -- [FLAG]... [WORD]...\n");
        println!(
            "Runs the benchmarks with a WORD in their name, such as text, passes, sparse or library, or else all.\n"
        );
        FLAGS.iter().for_each(|flag| println!("  {:<18}{}", flag.usage(), flag.help));
        return Ok(());
    }
    if settings.is_survey || settings.updates_docs {
        return survey::report(&settings);
    }
    let cores = std::thread::available_parallelism()?;
    println!("Best of {} runs on {cores} cores, with seed {}.", settings.runs, settings.seed);
    // A child's peak memory counts from this process's, so the commands run while that is still small.
    commands::report(&settings)?;
    sparse::report(&settings)?;
    library::report(&settings)
}

fn main() -> ExitCode {
    if let Some(status) = survey::library::call_if_asked() {
        return status;
    }
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
