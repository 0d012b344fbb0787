//! `terrace run`, from text to results.

mod checked;
mod failures;
mod library;
mod linking;
mod loops;
mod memory;
mod numbers;
mod partial;
mod tensors;
mod threads;

use std::fs;
use std::path::Path;

use terrace::execution::{Array, Backend, Element};

use crate::command::{feed, terrace, text};

const ADD: &str = "func.func @main(%a: tensor<?x3xf32>, %b: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %sum = arith.addf %a, %b : tensor<?x3xf32>
  return %sum : tensor<?x3xf32>
}";

/// The exit status, the output and the messages.
pub fn run(folder: &Path, flags: &str, program: &str) -> (i32, String, String) {
    let output = feed(terrace(&["run"]).args(flags.split_whitespace()).current_dir(folder), program);
    (output.status.code().unwrap(), text(&output.stdout).to_owned(), text(&output.stderr).to_owned())
}

pub fn printed(flags: &str, program: &str) -> String {
    let (status, output, messages) = run(Path::new("."), flags, program);
    assert_eq!((status, messages.as_str()), (0, ""));
    output
}

/// The flag of each back end that this machine has.
fn backends() -> impl Iterator<Item = &'static str> {
    std::iter::once("--backend=cranelift").chain(Backend::Llvm.is_available().then_some("--backend=llvm"))
}

pub fn first_error(folder: &Path, flags: &str, program: &str) -> String {
    let (status, _, messages) = run(folder, flags, program);
    assert_eq!(status, 1, "{messages}");
    messages.lines().next().unwrap().to_owned()
}

fn npy(ty: &str, is_fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{ty}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

/// `a.npy` and `b.npy` hold the same matrix in different ways, and `row.npy` holds its first row.
fn matrices() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let by_rows = [1f32, 2., 3., 4., 5., 6.].map(f32::to_le_bytes).concat();
    let by_columns = [1f32, 4., 2., 5., 3., 6.].map(f32::to_be_bytes).concat();
    for (name, contents) in [
        ("a.npy", npy("<f4", false, "2, 3", &by_rows)),
        ("b.npy", npy(">f4", true, "2, 3", &by_columns)),
        ("row.npy", npy("<f4", false, "1, 3", &by_rows[..12])),
        ("short.npy", npy("<f4", false, "2, 3", &by_rows[..12])),
        ("doubles.npy", npy("<f8", false, "1, 3", &by_rows)),
        ("out.npy", b"old".to_vec()),
    ] {
        fs::write(folder.path().join(name), contents).unwrap();
    }
    folder
}

#[test]
fn passes_and_prints_scalars() {
    let program = "func.func @f(%n: i8, %x: f64, %b: i1) -> (i8, f64, i1) {
      %m = arith.muli %n, %n : i8
      %y = arith.negf %x : f64
      return %m, %y, %b : i8, f64, i1
    }";
    assert_eq!(printed("-e f -O0 --input -12 --input 420 --input true", program), "-112\n-4.200000e+02\n1\n");
    assert_eq!(
        first_error(Path::new("."), "-e f --input 256 --input 1 --input 1", program),
        "<stdin>:1:1: error: 'f' needs i8 for argument 0, but got '256'"
    );
}

#[test]
fn reads_every_order_and_repeats_on_fresh_inputs() {
    let folder = matrices();
    let (status, _, messages) =
        run(folder.path(), "--input a.npy --input b.npy --output out.npy --repeat 3", ADD);
    assert!(status == 0 && messages.contains("calls: 3, min "), "{messages}");
    let doubled = [2f32, 4., 6., 8., 10., 12.].map(f32::to_le_bytes).concat();
    assert_eq!(
        Array::from_npy(&fs::read(folder.path().join("out.npy")).unwrap()).unwrap(),
        Array::new(Element::Float(4), &[2, 3], doubled).unwrap()
    );
}

#[test]
fn returns_views_arguments_and_constants() {
    let program =
        "func.func @main(%a: tensor<2x3xf32>) -> (tensor<2x1xf32>, tensor<2x3xf32>, tensor<2xi16>) {
      %column = tensor.extract_slice %a[0, 1] [2, 1] [1, 1] : tensor<2x3xf32> to tensor<2x1xf32>
      %constant = arith.constant dense<[7, -8]> : tensor<2xi16>
      return %column, %a, %constant : tensor<2x1xf32>, tensor<2x3xf32>, tensor<2xi16>
    }";
    let (status, output, _) = run(matrices().path(), "--input a.npy --repeat 2", program);
    assert_eq!((status, output.replace(".000000e+00", "").as_str()), (0, "2\n5\n1 2 3\n4 5 6\n7 -8\n"));
}

#[test]
fn failed_runs_name_the_cause_and_keep_the_output() {
    let folder = matrices();
    for (second, message) in [
        ("", "<stdin>:1:1: error: 'main' takes 2 arguments, but got 1"),
        ("--input doubles.npy", "needs tensor<?x3xf32> for argument 1, but got an array of 1x3xf64"),
        ("--input short.npy", "'short.npy' for argument 1: 12 bytes of data do not make an array of 2x3xf32"),
        ("--input row.npy", "dimension 0 of operand 1 differs in size from dimension 0 of operand 0"),
        ("--entry-point-result=i32", "but '--entry-point-result' asks for i32"),
    ] {
        let error = first_error(folder.path(), &format!("--output out.npy --input a.npy {second}"), ADD);
        assert!(error.ends_with(message), "{error}");
        assert_eq!(fs::read(folder.path().join("out.npy")).unwrap(), b"old");
    }
}

#[test]
fn a_failed_assertion_follows_earlier_output() {
    let program = "func.func @main(%holds: i1) {
      vector.print %holds : i1
      cf.assert %holds, \"too bad\"
      return
    }";
    let (status, output, messages) = run(Path::new("."), "--input 0", program);
    assert_eq!((status, &*output, &*messages), (1, "0\n", "<stdin>:3:7: error: assertion failed: too bad\n"));
}

#[test]
fn blames_the_op_that_is_not_lowered() {
    let program = "func.func @main() -> i32 {
      %x = builtin.unrealized_conversion_cast to i32
      return %x : i32
    }";
    let error = first_error(Path::new("."), "", program);
    assert!(error.starts_with("<stdin>:2:12: error: ") && error.contains("could not be lowered"), "{error}");
}

#[test]
fn runs_what_the_named_pipeline_gives() {
    let program = "func.func @main() -> f32 {
      %a = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
      %zero = arith.constant dense<0.0> : tensor<f32>
      %dot = linalg.dot ins(%a, %a : tensor<2xf32>, tensor<2xf32>) outs(%zero : tensor<f32>) -> tensor<f32>
      %x = tensor.extract %dot[] : tensor<f32>
      return %x : f32
    }";
    let lowered = terrace::opt().capture(["--lower-to-llvm"], program).output;
    assert!(text(&lowered).contains("llvm.call @free"));
    assert_eq!(printed("-entry-point-result=f32", text(&lowered)), "5.000000e+00\n");
    if Backend::Llvm.is_available() {
        assert_eq!(printed("--backend=llvm -O3", program), "5.000000e+00\n");
    }
}

#[test]
fn constructors_run_once_by_priority() {
    let printer =
        |(name, number)| format!("llvm.func @{name}() {{ vector.print str \"{number}\"  llvm.return }}\n");
    let program = [("early", 1), ("late", 2), ("main", 3)].map(printer).concat()
        + "llvm.mlir.global_ctors ctors = [@late, @early], priorities = [9 : i32, 1 : i32], data = [#llvm.zero, #llvm.zero]
           llvm.mlir.global_dtors dtors = [@early, @late], priorities = [1 : i32, 9 : i32], data = [#llvm.zero, #llvm.zero]";
    assert_eq!(run(Path::new("."), "--repeat 2", &program).1.replace('\n', ""), "123321");
}

#[test]
fn checks_the_sizes_of_a_reshape() {
    let program = "func.func @main(%a: tensor<?x3xf32>, %n: index) -> tensor<?x1x3xf32> {
      %b = tensor.expand_shape %a [[0, 1], [2]] output_shape [%n, 1, 3] : tensor<?x3xf32> into tensor<?x1x3xf32>
      return %b : tensor<?x1x3xf32>
    }";
    let folder = matrices();
    assert_eq!(run(folder.path(), "--input a.npy --input 2", program).0, 0);
    assert!(first_error(folder.path(), "--input a.npy --input 3", program).ends_with("numbers of elements"));
}

#[test]
fn checks_the_window_of_a_convolution() {
    let program = "func.func @main(%a: tensor<?x3xf32>, %rows: index) -> tensor<?x2xf32> {
      %zero = arith.constant 0.0 : f32
      %filter = arith.constant dense<1.0> : tensor<2x2xf32>
      %start = tensor.splat %zero[%rows] : tensor<?x2xf32>
      %b = linalg.conv_2d ins(%a, %filter : tensor<?x3xf32>, tensor<2x2xf32>) outs(%start : tensor<?x2xf32>) -> tensor<?x2xf32>
      return %b : tensor<?x2xf32>
    }";
    let folder = matrices();
    assert_eq!(run(folder.path(), "--input a.npy --input 1", program).1, "1.200000e+01 1.600000e+01\n");
    assert_eq!(run(folder.path(), "--input row.npy --input 0", program).0, 0);
    assert_eq!(
        first_error(folder.path(), "--input a.npy --input 2", program),
        "<stdin>:5:12: error: assertion failed: linalg.conv_2d: dimension 0 of operand 0 is too small for the loops"
    );
}

#[test]
fn writes_memref_arguments_after_the_results() {
    let program = "func.func @main(%a: memref<1x3xf32>, %x: f32) -> f32 {
      linalg.fill ins(%x : f32) outs(%a : memref<1x3xf32>)
      return %x : f32
    }";
    let folder = matrices();
    assert_eq!(run(folder.path(), "--input row.npy --input 7 --output x.npy --output out.npy", program).0, 0);
    let filled = Array::from_npy(&fs::read(folder.path().join("out.npy")).unwrap()).unwrap();
    assert_eq!(filled.to_vec::<f32>().unwrap(), [7.; 3]);
}

#[test]
fn reads_weights_from_resources() {
    let program = r#"func.func @main() -> (tensor<2xi16>, tensor<3xi1>) {
      %weights = arith.constant dense_resource<weights> : tensor<2xi16>
      %mask = arith.constant dense_resource<mask> : tensor<3xi1>
      return %weights, %mask : tensor<2xi16>, tensor<3xi1>
    }
    {-# dialect_resources: { builtin: { weights: "0x020000000700F8FF", mask: "0x01000000010001" } } #-}"#;
    assert_eq!(printed("", program), "7 -8\n1 0 1\n");
}

#[cfg(unix)]
#[test]
fn runs_through_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("mlir-runner");
    std::os::unix::fs::symlink(crate::command::PROGRAM, &link).unwrap();
    let program = "func.func @main(%x: i32) -> i32 { return %x : i32 }";
    let mut command = std::process::Command::new(link);
    assert_eq!(feed(command.arg("--input=7").stdout(std::process::Stdio::piped()), program).stdout, b"7\n");
}

#[test]
fn any_byte_but_zero_is_true_in_a_file() {
    let array = Array::from_npy(&npy("|b1", true, "2, 2", &[0, 2, 255, 0])).unwrap();
    assert_eq!(array.bytes(), [0, 1, 1, 0]);
}

#[test]
fn a_result_too_large_to_copy_is_an_error() {
    let program = "!endless = memref<1000000000000000000xf32, strided<[0]>>
    func.func @main() -> !endless {
      %cell = memref.alloc() : memref<f32>
      %view = memref.reinterpret_cast %cell to offset: [0], sizes: [1000000000000000000], strides: [0] : memref<f32> to !endless
      return %view : !endless
    }";
    assert!(first_error(Path::new("."), "", program).contains("there is no memory"));
}
