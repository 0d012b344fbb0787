//! Makes the input of a case, and runs the command, the library and MLIR on it in turn.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use super::cases::{Case, Input, Work};
use super::library;
use super::verdict::Outcome;
use crate::{FOLDER, Result, Settings, process};

const READER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/read.mlir");

/// After this long on one input, no further round starts.
const PATIENCE: Duration = Duration::from_millis(600);

/// The best times of one case on one input.
#[derive(Clone, Copy, Default)]
pub struct Times {
    pub command: Option<Duration>,
    pub library: Option<Duration>,
    pub mlir: Option<Duration>,
    /// What MLIR's tool takes to print its version, which a caller of its library does not pay.
    pub mlir_start: Option<Duration>,
}

#[derive(Clone, Copy, Debug)]
enum Runner {
    Command,
    Library,
    Mlir,
    /// Timed in each round, since a small input costs less than the machine's speed drifts.
    MlirStart,
}

/// An installation of MLIR.
struct Mlir {
    opt: PathBuf,
    translate: PathBuf,
    runner: PathBuf,
    runtime: PathBuf,
    /// [`READER`], lowered beforehand.
    reader: PathBuf,
    /// What that took, which `terrace run` does each time.
    lowering_time: Duration,
}

pub struct Bench<'a> {
    settings: &'a Settings,
    terrace: PathBuf,
    mlir: Option<Mlir>,
    scratch: tempfile::TempDir,
}

impl Mlir {
    /// The other tools and the libraries are found from where `opt` really is.
    fn beside(opt: &Path, scratch: &Path, settings: &Settings) -> Result<Self> {
        let opt = opt.canonicalize().map_err(|cause| format!("cannot find {}: {cause}", opt.display()))?;
        let (reader, mut lowering_time) = (scratch.join("reader.mlir"), Duration::MAX);
        for _ in 0..settings.runs {
            let run = process::succeed(Command::new(&opt).args([READER, "--sparsifier", "-o"]).arg(&reader))?;
            lowering_time = lowering_time.min(settings.time_of(&run));
        }
        Ok(Self {
            translate: opt.with_file_name("mlir-translate"),
            runner: opt.with_file_name("mlir-runner"),
            runtime: opt
                .with_file_name(format!("../lib/libmlir_c_runner_utils{}", std::env::consts::DLL_SUFFIX)),
            opt,
            reader,
            lowering_time,
        })
    }

    fn tool(&self, work: Work) -> Option<&Path> {
        match work {
            Work::Opt(_) | Work::Passes(_) => Some(&self.opt),
            Work::Translate(_) => Some(&self.translate),
            Work::ReadSparse => Some(&self.runner),
            Work::ReadArray => None,
        }
    }
}

impl<'a> Bench<'a> {
    pub fn new(settings: &'a Settings) -> Result<Self> {
        let (terrace, scratch) = (process::terrace(settings)?, tempfile::tempdir()?);
        let mlir = process::mlir_opt(settings).map(|opt| Mlir::beside(&opt, scratch.path(), settings));
        Ok(Self { settings, terrace, mlir: mlir.transpose()?, scratch })
    }

    pub fn has_mlir(&self) -> bool {
        self.mlir.is_some()
    }

    /// Times `case` on about `ops` ops, in at most `rounds` rounds. `label` names the input's file.
    pub fn measure(&self, case: &Case, label: &str, ops: usize, rounds: usize) -> Result<Times> {
        let input = self.write_input(case, label, ops)?;
        let mut times = Times::default();
        let (start, mut expected) = (Instant::now(), None);
        for round in (0..rounds).take_while(|&round| round == 0 || start.elapsed() < PATIENCE) {
            let runners = [
                (Runner::Command, &mut times.command),
                (Runner::Library, &mut times.library),
                (Runner::Mlir, &mut times.mlir),
                (Runner::MlirStart, &mut times.mlir_start),
            ];
            for (runner, best) in runners {
                let Some(command) = self.command(runner, case.work, &input)? else { continue };
                let (time, outcome) = self.time(runner, command)?;
                *best = Some(best.map_or(time, |best| best.min(time)));
                if round > 0 || matches!(runner, Runner::MlirStart) {
                    continue;
                }
                let evidence = case.agreement.evidence(&outcome, &self.terrace);
                let evidence = evidence.map_err(|cause| format!("{runner:?} failed: {cause}"))?;
                if matches!(case.work, Work::Passes(_)) && fs::read(&outcome.output)? == fs::read(&input)? {
                    return Err(format!("{runner:?} changed nothing").into());
                }
                if *expected.get_or_insert_with(|| evidence.clone()) != evidence {
                    return Err(format!("{runner:?} disagrees with the command").into());
                }
            }
        }
        if let (Work::ReadSparse, Some(mlir)) = (case.work, &self.mlir) {
            times.mlir = times.mlir.map(|time| time + mlir.lowering_time);
            // Two tools start.
            times.mlir_start = times.mlir_start.map(|time| 2 * time);
        }
        if self.settings.kept_folder.is_none() {
            fs::remove_file(input)?;
        }
        Ok(times)
    }

    fn write_input(&self, case: &Case, label: &str, ops: usize) -> Result<PathBuf> {
        let Input { material, steps, .. } = case.input;
        let bytes = material.make(ops, self.settings.seed)?;
        let extension = match case.work {
            Work::ReadArray => "npy",
            Work::ReadSparse if bytes.starts_with(b"%%") => "mtx",
            Work::ReadSparse => "tns",
            _ => "mlir",
        };
        let folder = self.settings.kept_folder.as_deref().unwrap_or(self.scratch.path());
        fs::create_dir_all(folder)?;
        let words: Vec<_> =
            label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let path = folder.join(words.join("-")).with_extension(extension);
        fs::write(&path, bytes)?;
        for step in steps {
            process::succeed(
                Command::new(&self.terrace).args(step.split_whitespace()).arg(&path).arg("-o").arg(&path),
            )?;
        }
        Ok(path)
    }

    /// The command by which `runner` does `work`, if it takes part.
    fn command(&self, runner: Runner, work: Work, input: &Path) -> Result<Option<Command>> {
        let (subcommand, flags) = match work {
            Work::Opt(flags) | Work::Passes(flags) => ("opt", flags),
            Work::Translate(flags) => ("translate", flags),
            Work::ReadSparse => ("run", "%S/samples/read.mlir"),
            Work::ReadArray => ("run", "%S/samples/read.mlir -e length --input=%s"),
        };
        let path = input.to_string_lossy();
        let mut arguments: Vec<_> =
            flags.split_whitespace().map(|flag| flag.replace("%s", &path).replace("%S", FOLDER)).collect();
        if !flags.contains("%s") && work != Work::ReadSparse {
            arguments.push(path.into_owned());
        }
        let mut command = match runner {
            Runner::Command => Command::new(&self.terrace),
            Runner::Library | Runner::MlirStart if self.settings.is_busy => return Ok(None),
            // In a debug build of this program, the library is not optimised either.
            Runner::Library if cfg!(debug_assertions) => return Ok(None),
            Runner::Library => library::command(&self.clock())?,
            Runner::Mlir | Runner::MlirStart => match self.mlir.as_ref().and_then(|mlir| mlir.tool(work)) {
                Some(tool) => Command::new(tool),
                None => return Ok(None),
            },
        };
        match (runner, &self.mlir) {
            (Runner::Mlir, Some(mlir)) if work == Work::ReadSparse => command
                .arg(&mlir.reader)
                .args(["--entry-point-result=void", "--shared-libs"])
                .arg(&mlir.runtime),
            (Runner::Mlir, _) => command.args(arguments),
            (Runner::MlirStart, _) => command.arg("--version"),
            _ => command.arg(subcommand).args(arguments),
        };
        command.env("TENSOR0", input);
        Ok(Some(command))
    }

    fn time(&self, runner: Runner, mut command: Command) -> Result<(Duration, Outcome)> {
        let [output, messages] = ["output", "messages"].map(|name| self.scratch.path().join(name));
        let run = process::run(command.stdout(File::create(&output)?).stderr(File::create(&messages)?))?;
        let time = match runner {
            Runner::Library => library::time_in(&self.clock())?,
            _ => self.settings.time_of(&run),
        };
        Ok((time, Outcome { status: run.status, output, messages }))
    }

    fn clock(&self) -> PathBuf {
        self.scratch.path().join("clock")
    }
}
