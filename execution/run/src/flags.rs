//! The flags of the command, and what they ask for.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use terrace_api::prelude::*;
use terrace_driver::arguments::Action::{Path, Switch, Text};
use terrace_driver::arguments::{self, Flag, Other, choice, flag, number, set, unknown_flag};
use terrace_runtime::MAX_THREADS;

use crate::{Backend, Settings};

#[derive(Default)]
pub struct Options {
    pub wants_help: bool,
    pub wants_version: bool,
    pub file: Option<PathBuf>,
    pub entry: Option<String>,
    /// The results that the entry function is said to have.
    pub results: Option<&'static [Type]>,
    pub inputs: Vec<PathBuf>,
    pub outputs: Vec<PathBuf>,
    pub object: Option<PathBuf>,
    pub repeat: Option<usize>,
    pub settings: Settings,
}

impl Options {
    pub fn parse(arguments: &[OsString]) -> Result<Self> {
        let mut options = Self::default();
        arguments::parse(arguments, &Vec::from_iter(FLAGS), &mut options, |options, other| match other {
            Other::Positional(path) => arguments::only_input(&mut options.file, path),
            Other::Flag(name, _) => unknown_flag(name, FLAGS.iter().map(|flag| flag.name)),
        })?;
        let calls = !options.inputs.is_empty() || !options.outputs.is_empty() || options.repeat.is_some();
        ensure!(
            options.object.is_none() || !calls,
            "'--emit-object' calls nothing, so it cannot go with '--input', '--output' or '--repeat'"
        );
        Ok(options)
    }

    fn optimise(&mut self, is_chosen: bool, level: u8) {
        if is_chosen {
            self.settings.opt_level = level;
        }
    }
}

const RESULTS: [(&str, &[Type]); 4] =
    [("void", &[]), ("i32", &[Type::I32]), ("i64", &[Type::I64]), ("f32", &[Type::F32])];

pub const FLAGS: &[Flag<Options>] = &[
    flag(
        "e",
        Text("NAME", |o, name| set(&mut o.entry, Some(name.to_owned()))),
        "Call this function, and not 'main'",
    ),
    flag(
        "entry-point-result",
        Text("void|i32|i64|f32", |o, ty| set(&mut o.results, Some(choice(ty, &RESULTS)?))),
        "Check that the function returns this",
    ),
    flag(
        "input",
        Path(|o, input| o.inputs.push(input.into())),
        "Give the next argument: a .npy, .mtx or .tns file, or a number",
    ),
    flag(
        "output",
        Path(|o, path| o.outputs.push(path.into())),
        "Write the next result, or after those the next memref argument, as .npy, .mtx or .tns",
    ),
    flag(
        "repeat",
        Text("N", |o, count| match number(count)? {
            0 => bail!("expected a count of at least 1"),
            count => set(&mut o.repeat, Some(count)),
        }),
        "Call the function N times, and show timings",
    ),
    flag(
        "threads",
        Text("N", |o, count| match number(count)? {
            count @ 1..=MAX_THREADS => set(&mut o.settings.threads, NonZeroUsize::new(count)),
            _ => bail!("expected a count from 1 to {MAX_THREADS}"),
        }),
        "Run parallel loops on N threads, and not on one for each core",
    ),
    flag(
        "checked",
        Switch(|o, on| o.settings.is_checked = on),
        "Check each access, and stop at the first that is wrong",
    ),
    flag(
        "shared-libs",
        Text("FILE,...", |o, list| {
            o.settings
                .shared_libraries
                .extend(list.split(',').filter(|path| !path.is_empty()).map(PathBuf::from));
            Ok(())
        }),
        "Look for external functions in these libraries first",
    ),
    flag(
        "backend",
        Text("cranelift|llvm", |o, name| {
            set(
                &mut o.settings.backend,
                choice(name, &[("cranelift", Backend::Cranelift), ("llvm", Backend::Llvm)])?,
            )
        }),
        "Compile with the built-in Cranelift, or with LLVM's shared library",
    ),
    flag(
        "emit-object",
        Path(|o, path| o.object = Some(path.into())),
        "Write an object file, and run nothing",
    ),
    flag("O0", Switch(|o, on| o.optimise(on, 0)), "Do not optimise loops or machine code"),
    flag("O1", Switch(|o, on| o.optimise(on, 1)), "Optimise a little"),
    flag("O2", Switch(|o, on| o.optimise(on, 2)), "Optimise; this is the default"),
    flag("O3", Switch(|o, on| o.optimise(on, 3)), "Optimise the most"),
    flag("help", Switch(|o, on| o.wants_help = on), "Show this help"),
    flag("h", Switch(|o, on| o.wants_help = on), "Short for --help"),
    flag("version", Switch(|o, on| o.wants_version = on), "Show the version"),
];
