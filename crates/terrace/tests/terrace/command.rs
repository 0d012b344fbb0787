//! The `terrace` program as a shell sees it.

use std::fs;
use std::io::{Read, Write};
use std::process::{Command, Output, Stdio};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_terrace");
pub const INPUT: &str = "func.func private @f( i32 )\n";
pub const PRINTED: &str = "module {\n  func.func private @f(i32)\n}\n\n";

pub fn terrace(arguments: &[&str]) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn feed(command: &mut Command, input: impl AsRef<[u8]>) -> Output {
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    child.wait_with_output().unwrap()
}

pub fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

/// Large enough to be mapped, to be parsed in parallel and to fill a pipe.
pub fn large_input() -> String {
    (0..10_000).map(|index| format!("func.func @f{index}() {{\n  return\n}}\n")).collect()
}

#[test]
fn reads_standard_input() {
    let output = feed(&mut terrace(&["opt"]), INPUT);
    assert_eq!((output.status.code(), text(&output.stdout), text(&output.stderr)), (Some(0), PRINTED, ""));
}

#[cfg(all(unix, feature = "llvm"))]
#[test]
fn translates_through_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("mlir-translate");
    std::os::unix::fs::symlink(PROGRAM, &link).unwrap();
    let output = feed(Command::new(link).arg("-mlir-to-llvmir").stdout(Stdio::piped()), "llvm.func @f(i32)");
    assert_eq!((output.status.code(), text(&output.stdout)), (Some(0), "\ndeclare void @f(i32)\n"));
}

#[test]
fn translate_needs_a_translation() {
    let output = terrace(&["translate"]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(text(&output.stderr).contains("no translation was chosen"));
}

#[test]
fn reads_files_as_editors_save_them() {
    let windows = format!("\u{feff}\r\n{}", INPUT.replace('\n', "\r\n"));
    let wide: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [windows.as_bytes(), &wide] {
        assert_eq!(text(&feed(&mut terrace(&["opt"]), input).stdout), PRINTED);
    }
}

#[test]
fn bad_input_gets_its_place_and_status_1() {
    let output = feed(&mut terrace(&["opt"]), "\nfunc.fnuc @f()");
    let message = text(&output.stderr);
    assert_eq!((output.status.code(), text(&output.stdout)), (Some(1), ""));
    assert!(message.starts_with("<stdin>:2:1: error: "), "{message}");
    assert!(message.contains("did you mean 'func.func'?") && message.contains("func.fnuc @f()"), "{message}");
}

#[test]
fn each_invalid_function_is_reported() {
    let output =
        feed(&mut terrace(&["opt"]), "func.func @f() -> i1 { return }\nfunc.func @g() -> i1 { return }");
    assert_eq!(text(&output.stderr).matches("error:").count(), 2);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.mlir"), large_input()).unwrap();
    let mut child = terrace(&["opt", "in.mlir"]).current_dir(&folder).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), ""));
}

#[test]
fn commands_are_listed_and_guessed() {
    let run = |arguments| terrace(arguments).output().unwrap();
    assert!(text(&run(&["--help"]).stdout).contains("\n  opt "));
    assert!(text(&run(&["help", "opt"]).stdout).contains("Usage: terrace opt"));
    assert_eq!(text(&run(&["--version"]).stdout), concat!("terrace ", env!("CARGO_PKG_VERSION"), "\n"));
    assert_eq!(run(&[]).status.code(), Some(1));
    let mistyped = run(&["otp"]);
    assert_eq!(mistyped.status.code(), Some(1));
    assert!(text(&mistyped.stderr).contains("did you mean 'opt'?"));
}

#[cfg(unix)]
#[test]
fn a_link_named_mlir_opt_is_the_opt_command() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("mlir-opt");
    std::os::unix::fs::symlink(PROGRAM, &link).unwrap();
    assert_eq!(text(&feed(Command::new(link).stdout(Stdio::piped()), INPUT).stdout), PRINTED);
}
