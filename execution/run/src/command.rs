//! The command: read, compile, call, write.

use std::ffi::OsString;
use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use terrace_api::prelude::*;
use terrace_api::{ParseOptions, Source};
use terrace_bytecode::parse;
use terrace_driver::arguments::Flag;
use terrace_driver::{OutputFile, check_written, exit_status, named_file, print, show};
use terrace_rewrite::PassRegistry;
use terrace_sparse_files::Format;
use terrace_support::{progress, threads};
use terrace_tensor::SparseFormat;

use crate::flags::{FLAGS, Options};
use crate::program::Code;
use crate::{Array, Backend, Element, LowerToLlvm, Settings, Signature, TrustedProgram, entry, process};

/// A tool with mlir-runner's command line, over a choice of dialects and passes.
pub struct Run {
    context: Context,
    passes: PassRegistry,
}

impl Run {
    /// A tool that reads the dialects of `context`. `passes` must have those that the lowering runs.
    pub fn new(context: Context, passes: PassRegistry) -> Self {
        Self { context, passes }
    }

    /// Gives the process over to the program that `arguments` name, as `exec` would. They lack the tool's name.
    ///
    /// This is for the `main` of a command: the program shares its memory, and a failure ends it.
    pub fn main_with(&self, arguments: &[OsString]) -> ExitCode {
        process::grow_heaps_in_large_steps();
        exit_status(threads::with_deep_stack(|| self.run(&Options::parse(arguments)?)))
    }

    /// Every flag as it is typed, with what it does.
    pub fn flags() -> Vec<(String, &'static str)> {
        FLAGS.iter().map(Flag::summary).collect()
    }

    fn run(&self, options: &Options) -> Result {
        if options.wants_help {
            return print(&help());
        }
        if options.wants_version {
            return print(concat!("terrace run ", env!("CARGO_PKG_VERSION"), "\n"));
        }
        let source = match named_file(&options.file) {
            Some(path) => Source::open(path)?,
            None => Source::from_reader("<stdin>", &mut io::stdin())?,
        };
        progress::start("terrace run");
        progress::report("Parser");
        self.run_source(options, &source).map_err(|error| error.in_source(&source))
    }

    fn emit_object(&self, ir: &mut Ir, settings: &Settings, path: &Path) -> Result {
        let module = ir.root();
        LowerToLlvm::new(&self.passes, settings.backend.target())
            .checked(settings.is_checked)
            .at_level(settings.opt_level)
            .lower(ir, module)?;
        module.verify(ir)?;
        let object = match settings.backend {
            Backend::Cranelift => {
                let hooks = entry::add_start_and_finish(ir)?;
                terrace_cranelift::emit_object(ir, module, settings.opt_level, hooks)?
            }
            Backend::Llvm => terrace_llvm_jit::emit_object(ir, module, settings.opt_level)?,
        };
        let written =
            OutputFile::open(path).and_then(|mut file| file.write_all(&object).and_then(|()| file.commit()));
        check_written(written, Some(path))
    }

    fn run_source(&self, options: &Options, source: &Arc<Source>) -> Result {
        let start = Instant::now();
        // The process ends with the run, which is quicker than freeing.
        let mut ir = ManuallyDrop::new(parse(&self.context, source, &ParseOptions::default())?);
        ir.root().verify(&ir)?;
        if let Some(path) = &options.object {
            return self.emit_object(&mut ir, &options.settings, path);
        }
        let entry = options.entry.as_deref().unwrap_or("main");
        let signature = Signature::of(&ir, entry)?;
        check_results(&signature, options)?;
        let reading_start = Instant::now();
        let arguments = read_arguments(&signature, &options.inputs)?;
        let reading_time = reading_start.elapsed();
        let code = Code::compile(&mut ir, entry, &self.passes, &options.settings)?;
        ir.take_notices().into_iter().for_each(|notice| show(&notice.in_source(source)));
        let compile_time = start.elapsed() - reading_time;
        progress::stop();

        code.report_crashes();
        let program = TrustedProgram::start(code);
        let mut outcome = program.call(&arguments)?;
        if let Some(count) = options.repeat {
            let mut times = vec![outcome.time];
            for _ in 1..count {
                outcome = program.call(&arguments)?;
                times.push(outcome.time);
            }
            _ = io::stderr().write_all(timings(compile_time, &mut times).as_bytes());
        }
        match options.outputs.is_empty() {
            true => print(&outcome.results.iter().map(Array::to_text).collect::<String>()),
            false => write_results(outcome.results.iter().chain(&outcome.memrefs), &options.outputs),
        }
    }
}

/// Finds out before the run whether the results have somewhere to go.
fn check_results(signature: &Signature, options: &Options) -> Result {
    let (types, memrefs) =
        (Vec::from_iter(signature.results()), signature.inputs().filter(|ty| ty.is_memref()).count());
    let list = |types: &[Type]| match types {
        [] => "nothing".to_owned(),
        _ => types.iter().map(Type::to_string).collect::<Vec<_>>().join(", "),
    };
    let complaint = match (options.results, options.outputs.len()) {
        (Some(wanted), _) if wanted != types => format!("'--entry-point-result' asks for {}", list(wanted)),
        (_, count) if [0, types.len(), types.len() + memrefs].contains(&count) => return Ok(()),
        (_, count) => format!("each result needs one '--output', and there are {count}"),
    };
    Err(signature.error(format_args!("returns {}, but {complaint}", list(&types))))
}

fn read_arguments(signature: &Signature, inputs: &[PathBuf]) -> Result<Vec<Array>> {
    signature.check_count(inputs.len())?;
    let read = |(index, input): (usize, &PathBuf)| {
        let ((ty, element), text) = (signature.inputs[index], input.to_string_lossy());
        match Array::parse_scalar(element, &text) {
            Some(scalar) if ty.rank().unwrap_or(0) == 0 => Ok(scalar),
            _ if !input.exists() && (!ty.is_shaped() || text.parse::<f64>().is_ok()) => {
                Err(signature.wrong_argument(index, &format!("'{text}'")))
            }
            _ => read_array(input, ty, element)
                .map_err(|error| error.prefixed(format_args!("cannot read '{text}' for argument {index}: "))),
        }
    };
    let arguments = inputs.iter().enumerate().map(read).collect::<Result<Vec<_>>>()?;
    signature.check(&arguments).map(|()| arguments)
}

/// Reads the kind of file that the extension names, or else the usual kind for `ty`, as what `ty` needs.
fn read_array(path: &Path, ty: Type, element: Element) -> Result<Array> {
    let is_sparse = SparseFormat::describes(ty);
    let array = if Format::of(path).is_some() || is_sparse && !is_npy(path) {
        let listed = if element.is_integer() { Element::Signed(8) } else { element };
        Array::from_sparse_file_for(&Source::open(path)?, listed, ty)?
    } else {
        Array::from_npy(&std::fs::read(path).map_err(|cause| error!("{cause}"))?)?
    };
    match (is_sparse, array.coordinates().is_some()) {
        (true, false) => array.to_sparse(),
        (false, true) => array.to_dense(element),
        _ => Ok(array),
    }
}

fn is_npy(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"))
}

/// No file is replaced until all have been written.
fn write_results<'a>(results: impl Iterator<Item = &'a Array>, paths: &[PathBuf]) -> Result {
    let mut files = Vec::new();
    for (array, path) in results.zip(paths) {
        let written = OutputFile::open(path).and_then(|mut file| {
            let usual = (array.coordinates().is_some() && !is_npy(path)).then(|| array.usual_format());
            match Format::of(path).or(usual) {
                Some(format) => array.write_sparse_file(&mut file, format)?,
                None => array.write_npy(&mut file)?,
            }
            files.push((file, path));
            Ok(())
        });
        check_written(written, Some(path))?;
    }
    files.into_iter().try_for_each(|(file, path)| check_written(file.commit(), Some(path)))
}

fn timings(compile_time: Duration, times: &mut [Duration]) -> String {
    times.sort_unstable();
    let count = times.len();
    let [compiling, least, median, most] =
        [compile_time, times[0], times[count / 2], times[count - 1]].map(|time| time.as_secs_f64() * 1e3);
    format!(
        "compile: {compiling:.3} ms\ncalls: {count}, min {least:.3} ms, median {median:.3} ms, max {most:.3} ms\n"
    )
}

fn help() -> String {
    format!(
        "Reads MLIR at any level, compiles it and calls one of its functions.\n\n\
         Usage: terrace run [FLAG]... [FILE]\n\n\
         Without a FILE, or with '-', it reads standard input. Flags take one dash or two.\n\n{}",
        FLAGS.iter().map(Flag::help_row).collect::<String>()
    )
}
