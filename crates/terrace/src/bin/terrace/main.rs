//! The `terrace` command.

mod completions;
mod explain;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use terrace_driver::{exit_status, print};
use terrace_source::{did_you_mean, error};

struct Command {
    name: &'static str,
    /// Started through a link of this name, the program is this command alone.
    replaces: Option<&'static str>,
    summary: &'static str,
    /// What a shell may offer after it, each with a line of help.
    words: fn() -> Vec<(String, &'static str)>,
    run: fn(&[OsString]) -> ExitCode,
}

const COMMANDS: &[Command] = &[
    Command {
        name: "opt",
        replaces: Some("mlir-opt"),
        summary: "Read MLIR, verify it, run passes on it and print it",
        words: || terrace::opt().flags(),
        run: |arguments| {
            // A run is so short that starting a thread shows, as does the slower growth of that thread's heap.
            terrace_support::threads::deepen_main_stack();
            terrace::opt().main_with(arguments)
        },
    },
    Command {
        name: "translate",
        replaces: Some("mlir-translate"),
        summary: "Write MLIR in another language, or read it from one",
        words: || terrace::translate().flags(),
        run: |arguments| {
            terrace_support::threads::deepen_main_stack();
            terrace::translate().main_with(arguments)
        },
    },
    #[cfg(feature = "run")]
    Command {
        name: "run",
        replaces: Some("mlir-runner"),
        summary: "Compile MLIR and call one of its functions",
        words: terrace::execution::Run::flags,
        run: |arguments| terrace::run().main_with(arguments),
    },
    #[cfg(feature = "lsp")]
    Command {
        name: "lsp",
        replaces: Some("mlir-lsp-server"),
        summary: "Serve an editor",
        words: terrace::lsp::Server::flags,
        run: |arguments| terrace::language_server().main_with(arguments),
    },
    Command {
        name: "explain",
        replaces: None,
        summary: "Describe an op, a pass or a dialect",
        words: explain::topics,
        run: |arguments| exit_status(explain::pages(arguments).and_then(|pages| print(&pages))),
    },
    Command {
        name: "completions",
        replaces: None,
        summary: "Print completions for bash, fish or zsh",
        words: || completions::SHELLS.map(|shell| (shell.to_owned(), "")).into(),
        run: |arguments| exit_status(completions::answer(arguments).and_then(|script| print(&script))),
    },
];

fn main() -> ExitCode {
    let mut arguments = std::env::args_os();
    let program = arguments.next().unwrap_or_default();
    let arguments: Vec<_> = arguments.collect();

    // A prefix, so that `mlir-opt-22` and `mlir-opt.exe` count too.
    let program = Path::new(&program).file_name().unwrap_or_default().to_string_lossy();
    if let Some(command) =
        COMMANDS.iter().find(|command| command.replaces.is_some_and(|link| program.starts_with(link)))
    {
        return (command.run)(&arguments);
    }
    let Some((word, rest)) = arguments.split_first() else {
        _ = io::stderr().write_all(usage().as_bytes());
        return ExitCode::FAILURE;
    };
    match (&*word.to_string_lossy(), rest) {
        ("help", [name, ..]) => run(&name.to_string_lossy(), &["--help".into()]),
        ("help" | "--help" | "-help" | "-h", _) => exit_status(print(&usage())),
        ("--version" | "-version" | "-V", _) => {
            exit_status(print(concat!("terrace ", env!("CARGO_PKG_VERSION"), "\n")))
        }
        (name, _) => run(name, rest),
    }
}

fn run(name: &str, arguments: &[OsString]) -> ExitCode {
    if let Some(command) = COMMANDS.iter().find(|command| command.name == name) {
        return (command.run)(arguments);
    }
    match did_you_mean(name, COMMANDS.iter().map(|command| command.name)).as_str() {
        "" => exit_status(Err(error!("there is no command '{name}'; 'terrace --help' lists the commands"))),
        guess => exit_status(Err(error!("there is no command '{name}'{guess}"))),
    }
}

fn usage() -> String {
    let mut text =
        String::from("Terrace: MLIR in Rust.\n\nUsage: terrace COMMAND [ARGUMENT]...\n\nCommands:\n");
    for Command { name, replaces, summary, .. } in COMMANDS {
        let likeness = replaces.map(|tool| format!(", as {tool} does")).unwrap_or_default();
        text += &format!("  {name:<13}{summary}{likeness}\n");
    }
    text + "\n'terrace COMMAND --help' describes a command, and 'terrace --version' gives the version.\n"
}
