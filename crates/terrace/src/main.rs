//! The `terrace` command.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use terrace_source::{Diagnostic, Renderer, did_you_mean, error};

struct Command {
    name: &'static str,
    /// Started through a link of this name, the program is this command alone.
    replaces: &'static str,
    summary: &'static str,
    run: fn(&[OsString]) -> ExitCode,
}

const COMMANDS: &[Command] = &[
    Command {
        name: "opt",
        replaces: "mlir-opt",
        summary: "Read MLIR, verify it, run passes on it and print it",
        run: |arguments| {
            // Only here is a run so short that starting a thread shows.
            terrace_support::threads::deepen_main_stack();
            terrace::opt().main_with(arguments)
        },
    },
    Command {
        name: "translate",
        replaces: "mlir-translate",
        summary: "Write MLIR in another language, or read it from one",
        run: |arguments| terrace::translate().main_with(arguments),
    },
    #[cfg(feature = "run")]
    Command {
        name: "run",
        replaces: "mlir-runner",
        summary: "Compile MLIR and call one of its functions",
        run: |arguments| terrace::run().main_with(arguments),
    },
];

fn main() -> ExitCode {
    let mut arguments = std::env::args_os();
    let program = arguments.next().unwrap_or_default();
    let arguments: Vec<_> = arguments.collect();

    // A prefix, so that `mlir-opt-22` and `mlir-opt.exe` count too.
    let program = Path::new(&program).file_name().unwrap_or_default().to_string_lossy();
    if let Some(command) = COMMANDS.iter().find(|command| program.starts_with(command.replaces)) {
        return (command.run)(&arguments);
    }
    let Some((word, rest)) = arguments.split_first() else {
        _ = io::stderr().write_all(usage().as_bytes());
        return ExitCode::FAILURE;
    };
    match (&*word.to_string_lossy(), rest) {
        ("help", [name, ..]) => run(&name.to_string_lossy(), &["--help".into()]),
        ("help" | "--help" | "-help" | "-h", _) => answer(&usage()),
        ("--version" | "-version" | "-V", _) => answer(concat!("terrace ", env!("CARGO_PKG_VERSION"), "\n")),
        (name, _) => run(name, rest),
    }
}

fn run(name: &str, arguments: &[OsString]) -> ExitCode {
    if let Some(command) = COMMANDS.iter().find(|command| command.name == name) {
        return (command.run)(arguments);
    }
    match did_you_mean(name, COMMANDS.iter().map(|command| command.name)).as_str() {
        "" => fail(&error!("there is no command '{name}'; 'terrace --help' lists the commands")),
        guess => fail(&error!("there is no command '{name}'{guess}")),
    }
}

fn usage() -> String {
    let mut text =
        String::from("Terrace: MLIR in Rust.\n\nUsage: terrace COMMAND [ARGUMENT]...\n\nCommands:\n");
    for Command { name, replaces, summary, .. } in COMMANDS {
        text += &format!("  {name:<11}{summary}, as {replaces} does\n");
    }
    text + "\n'terrace COMMAND --help' describes a command, and 'terrace --version' gives the version.\n"
}

fn answer(text: &str) -> ExitCode {
    match io::stdout().write_all(text.as_bytes()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            fail(&error!("cannot write the output: {cause}"))
        }
        _ => ExitCode::SUCCESS,
    }
}

fn fail(error: &Diagnostic) -> ExitCode {
    _ = io::stderr().write_all(Renderer::for_stderr().render(error).as_bytes());
    ExitCode::FAILURE
}
