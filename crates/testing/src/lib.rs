//! Runs a crate's `.mlir` files as tests.
//!
//! A crate's `tests/files.rs`, declared with `harness = false`, is one call:
//!
//! ```no_run
//! use terrace_testing::{Context, Opt, PassRegistry};
//!
//! fn main() -> std::process::ExitCode {
//!     terrace_testing::run(Opt::new(Context::new(), PassRegistry::new()))
//! }
//! ```
//!
//! Every `.mlir` file under `tests/` is then a test, except those in a folder named `inputs`. Each of its
//! `// RUN: FLAGS` lines runs the tool on the file, in this process, and must succeed.
//!
//! - What the runs print, output first and then messages, must equal the `.out` file beside it.
//!   `TERRACE_BLESS=1 cargo test` writes that file.
//! - A run with `--verify-diagnostics` and no `.out` file is judged by its `expected-error` comments alone.
//!   Create an empty `.out` file and bless it to check the output too.
//! - Every run has `--verify-roundtrip`, so the input must also survive the generic and custom forms.
//! - Flags are split as a shell would split them, and `%S` stands for the file's folder.

mod case;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::Arguments;
pub use libtest_mimic::Trial;
pub use terrace_driver::{Import, Opt, Translate, Translation};
use terrace_driver::{Tool, Work};
pub use terrace_ir::Context;
pub use terrace_rewrite::PassRegistry;

/// Cargo runs a test in its crate's folder. A relative path keeps printed locations the same everywhere.
const ROOT: &str = "tests";

/// Runs the calling crate's `.mlir` files through `tool`.
pub fn run(tool: Tool<impl Work>) -> ExitCode {
    run_with(tool, [])
}

/// Like [`run`], with tests written in Rust as well, so that a crate needs only one test binary.
/// [`trials!`] makes them from functions.
pub fn run_with(tool: Tool<impl Work>, others: impl IntoIterator<Item = Trial>) -> ExitCode {
    let tool = Arc::new(tool);
    let is_blessing = std::env::var_os("TERRACE_BLESS").is_some_and(|value| value == "1");
    let files = test_files(Path::new(ROOT)).into_iter().map(|path| {
        let tool = Arc::clone(&tool);
        let name = path.strip_prefix(ROOT).unwrap_or(&path).display().to_string();
        Trial::test(name, move || Ok(case::check(&tool, &path, is_blessing)?))
    });
    libtest_mimic::run(&Arguments::from_args(), files.chain(others).collect()).exit_code()
}

/// Makes a test for [`run_with`] of each named function, which fails by panicking.
#[macro_export]
macro_rules! trials {
    ($($function:path),* $(,)?) => {
        [$($crate::Trial::test(::std::stringify!($function), || {
            $function();
            Ok(())
        })),*]
    };
}

fn test_files(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> =
        entries.unwrap_or_else(|error| panic!("cannot list {}: {error}", folder.display()));
    paths.sort();
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() && !path.ends_with("inputs") {
            files.extend(test_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "mlir") {
            files.push(path);
        }
    }
    files
}
