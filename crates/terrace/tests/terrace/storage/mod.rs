//! The storage of sparse tensors, and their files.

mod files;
mod formats;

use std::fs;
use std::path::Path;

use terrace::execution::Backend;

use crate::run::{first_error, printed};

#[test]
fn programs_print_what_is_expected() {
    run_programs_in("storage");
}

/// Each program in this folder of `inputs` prints what the `.out` file beside it holds.
pub fn run_programs_in(folder: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs").join(folder);
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let programs: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "mlir")).collect();
    assert!(!programs.is_empty());
    for path in programs {
        let [program, wanted] =
            ["mlir", "out"].map(|end| fs::read_to_string(path.with_extension(end)).unwrap());
        assert_eq!(printed("", &program), wanted, "{}", path.display());
        if Backend::Llvm.is_available() {
            assert_eq!(printed("--backend=llvm", &program), wanted, "{}", path.display());
        }
    }
}

/// A program that stores `count` ones in a row of `size`, the last of them at its end, and prints how many it has.
fn ones(count: usize, size: usize, encoding: &str) -> String {
    let places: Vec<_> = (size - count..size).map(|at| format!("[0, {at}]")).collect();
    format!(
        "!T = tensor<1x{size}xf32, #sparse_tensor.encoding<{{ map = (i, j) -> {encoding} }}>>
         func.func @main() -> index {{
           %ones = arith.constant sparse<[{}], 1.0> : tensor<1x{size}xf32>
           %stored = sparse_tensor.convert %ones : tensor<1x{size}xf32> to !T
           %count = sparse_tensor.number_of_entries %stored : !T
           return %count : index
         }}",
        places.join(", ")
    )
}

#[test]
fn refuses_what_a_format_cannot_hold() {
    let narrow = "(i : dense, j : compressed), posWidth = 8, crdWidth = 8";
    assert_eq!(printed("", &ones(255, 256, narrow)), "255\n");
    for (program, complaint) in [
        (ones(256, 256, narrow), "too many entries for posWidth = 8"),
        (ones(1, 257, narrow), "a coordinate that is too large for crdWidth = 8"),
        (ones(3, 4, "(i : dense, j floordiv 4 : dense, j mod 4 : structured[2, 4])"), "more than 2 nonzeros"),
        (ones(2, 4, "(i : compressed, j : singleton)"), "room for one entry under each of the level above"),
        (ones(1, 1 << 60, "(j : dense, i : compressed)"), "too large for the memory of this machine"),
    ] {
        let error = first_error(Path::new("."), "", &program);
        assert!(error.starts_with("<stdin>:4:22: error: ") && error.ends_with(complaint), "{error}");
    }
}

#[test]
fn the_sparsifier_pipeline_takes_mlirs_options_and_frees_what_it_allocates() {
    let flag = "--sparsifier=enable-runtime-library=false vl=4 enable-buffer-initialization";
    let lowered = terrace::opt().capture([flag], ones(2, 9, "(i : compressed, j : compressed)"));
    let lowered = String::from_utf8(lowered.output).unwrap();
    assert!(
        lowered.contains("@free(") && !lowered.contains("sparse_tensor") && !lowered.contains("terrace_")
    );
    assert_eq!(printed("", &lowered), "2\n");
}
