//! What `-o` does to files, links and devices.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Output};

use tempfile::tempdir;

use crate::command::{INPUT, PRINTED, feed, large_input, terrace, text};

fn write_to(path: impl AsRef<Path>, input: &str) -> Output {
    feed(terrace(&["opt", "--split-input-file", "-o"]).arg(path.as_ref()), input)
}

#[test]
fn a_failed_run_leaves_the_old_file_and_nothing_else() {
    let folder = tempdir().unwrap();
    let (old, new) = (folder.path().join("old.mlir"), folder.path().join("new.mlir"));
    fs::write(&old, "precious").unwrap();
    for input in ["nonsense", &format!("{INPUT}// -----\nnonsense")] {
        assert_eq!(write_to(&old, input).status.code(), Some(1));
        assert_eq!(write_to(&new, input).status.code(), Some(1));
    }
    assert_eq!(fs::read_to_string(&old).unwrap(), "precious");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn the_output_may_be_the_input() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("both.mlir");
    fs::write(&path, large_input()).unwrap();
    let run = |more: &[&str]| {
        terrace(&["opt", "both.mlir", "--mlir-print-debuginfo"])
            .args(more)
            .current_dir(&folder)
            .output()
            .unwrap()
    };
    let expected = run(&[]).stdout;
    assert!(run(&["-o", "both.mlir"]).status.success());
    assert!(fs::read(&path).unwrap() == expected);
}

#[test]
fn permissions_are_kept_or_are_those_of_any_new_file() {
    let folder = tempdir().unwrap();
    let mode = |name: &str| folder.path().join(name).metadata().unwrap().permissions().mode() & 0o777;
    File::create(folder.path().join("plain")).unwrap();
    File::create(folder.path().join("old")).unwrap().set_permissions(Permissions::from_mode(0o604)).unwrap();
    for name in ["old", "new"] {
        assert!(write_to(folder.path().join(name), INPUT).status.success());
    }
    assert_eq!((mode("old"), mode("new")), (0o604, mode("plain")));
}

#[test]
fn links_stay_links() {
    let folder = tempdir().unwrap();
    let (link, target) = (folder.path().join("link"), folder.path().join("target"));
    symlink("target", &link).unwrap();
    // The link dangles the first time.
    for (input, printed) in [("", "module {\n}\n\n"), (INPUT, PRINTED)] {
        assert!(write_to(&link, input).status.success());
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&target).unwrap(), printed);
    }
}

#[test]
fn devices_and_descriptors_are_written_directly() {
    assert!(write_to("/dev/null", INPUT).status.success());
    assert_eq!(text(&write_to("/dev/stdout", INPUT).stdout), PRINTED);
    assert_eq!(text(&write_to("-", INPUT).stdout), PRINTED);

    let folder = tempdir().unwrap();
    let log = folder.path().join("log");
    fs::write(&log, "before\n").unwrap();
    let appended = File::options().append(true).open(&log).unwrap();
    assert!(feed(terrace(&["opt", "-o", "/dev/stdout"]).stdout(appended), INPUT).status.success());
    assert_eq!(fs::read_to_string(&log).unwrap(), format!("before\n{PRINTED}"));
}

#[test]
fn the_reader_of_a_named_pipe_is_released_even_by_a_failure() {
    let folder = tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    for (input, printed) in [(INPUT, PRINTED), ("nonsense", "")] {
        std::thread::scope(|scope| {
            scope.spawn(|| write_to(&pipe, input));
            assert_eq!(fs::read_to_string(&pipe).unwrap(), printed);
        });
    }
}

#[test]
fn a_place_that_cannot_be_written_is_named() {
    let folder = tempdir().unwrap();
    symlink("loop", folder.path().join("loop")).unwrap();
    for path in [folder.path().join("missing/out.mlir"), folder.path().join("loop"), folder.path().to_owned()]
    {
        let output = write_to(&path, INPUT);
        assert_eq!(output.status.code(), Some(1));
        assert!(text(&output.stderr).contains(&format!("cannot write '{}'", path.display())));
    }
}
