//! Matrix Market and FROSTT files, through the command and through `new` and `out`.

use std::fs;
use std::path::Path;

use terrace::Source;
use terrace::execution::{Array, Element, Program, Settings};
use terrace_sparse_files::Entries;

use crate::command::{feed, terrace, text};
use crate::run::{first_error, run};

const BANNER: &str = "%%MatrixMarket matrix";

/// All the elements of a file, or its error after the line and the column.
fn read(name: &str, contents: &str, element: Element, shape: &[i64]) -> Result<Vec<f64>, String> {
    let source = Source::from_bytes(name, contents.into()).unwrap();
    let array = Array::from_sparse_file(&source, element, shape).map_err(|error| {
        let (_, line, column) = error.place().position().unwrap();
        format!("{line}:{column}: {}", error.message())
    })?;
    let number = |&bytes| {
        if element == Element::Signed(8) {
            i64::from_le_bytes(bytes) as f64
        } else {
            f64::from_le_bytes(bytes)
        }
    };
    Ok(array.to_dense(element).unwrap().bytes().as_chunks().0.iter().map(number).collect())
}

#[test]
fn reads_every_layout_field_and_symmetry() {
    let (real, complex) = (Element::Float(8), Element::Complex(16));
    let cases: [(&str, Element, &[f64]); 8] = [
        ("coordinate real general\n2 2 3\n2 1 .5\n1 2 1D1\n2 1 +2\n", real, &[0., 10., 2.5, 0.]),
        ("coordinate pattern symmetric\n2 2 2\n2 1\n2 2", real, &[0., 1., 1., 1.]),
        ("coordinate integer skew-symmetric\n2 2 1\n2 1 -3\n", Element::Signed(8), &[0., 3., -3., 0.]),
        ("coordinate complex hermitian\n2 2 1\n2 1 1 2\n", complex, &[0., 0., 1., -2., 1., 2., 0., 0.]),
        ("coordinate real general\n1 1 1\n1 1 7\n", complex, &[7., 0.]),
        ("array real general\n2 3\n1\n2\n3\n0\n5\n6\n", real, &[1., 3., 5., 2., 0., 6.]),
        ("array real symmetric\n2 2\n1\n2\n3\n", real, &[1., 2., 2., 3.]),
        ("array real skew-symmetric\n2 2\n4\n", real, &[0., -4., 4., 0.]),
    ];
    for (rest, element, wanted) in cases {
        let clean = format!("{BANNER} {rest}");
        let saved = format!(
            "\u{feff}{}",
            clean.to_uppercase().replace(' ', " \t").replace('\n', "\r\n\r\n% note\r\n ")
        );
        for contents in [clean, saved] {
            assert_eq!(read("a", &contents, element, &[-1, -1]).as_deref(), Ok(wanted), "{contents}");
        }
    }
    assert_eq!(
        read("x.mtx", &format!("{BANNER} array real general\n2 1\n0\n3\n"), real, &[2]),
        Ok(vec![0., 3.])
    );
}

#[test]
fn reads_frostt_with_or_without_a_header() {
    let read = |contents, shape: &[i64]| read("a.tns", contents, Element::Float(8), shape).unwrap();
    assert_eq!(read("# sizes\n3 1\n1 2 2\n1 2 1 5\n", &[-1; 3]), [0., 0., 5., 0.]);
    assert_eq!(read("1 2 1 5\n", &[-1; 3]), [0., 5.]);
    assert_eq!(read("1 2 1 5\n", &[-1, 3, -1]), [0., 5., 0.]);
    assert_eq!(read("1 1\n3\n2 4\n", &[-1]), [0., 4., 0.]);
    assert_eq!(read("1 1\n2 4\n", &[-1]), [1., 4.]);
}

#[test]
fn names_the_place_and_the_cause_of_a_fault() {
    for (rest, wanted) in [
        ("coordinate real general\n2 2 1\n3 1 1\n", "3:1: expected a coordinate from 1 to 2, but found '3'"),
        ("coordinate real general\n2 2 1\n1 1 1,5\n", "3:5: expected a number, but found '1,5'"),
        ("coordinate real general\n2 2 1\n1 1 1 2\n", "3:7: expected the end of the line, but found '2'"),
        (
            "coordinate real general\n2 2 1\n1 1 1\n2 2 2\n",
            "4:1: the header promises 1 entry, but the file has 2",
        ),
        (
            "coordinate real general\n2 2 9000000000000\n1 1 1\n",
            "3:6: the header promises 9000000000000 entries",
        ),
        ("array real general\n2 9000000000000\n", "2:16: the header promises 18000000000000 entries"),
        ("coordinate integer general\n2 2 1\n1 1 0.5\n", "3:5: expected an integer of at most 64 bits"),
        ("coordinate real general\n3 2 0\n", "2:1: this size is 3, but that of the tensor is 2"),
        ("coordinate real symmetric\n2 3 0\n", "2:1: a matrix with a symmetry must be square"),
        (
            "coordinate complex general\n2 2 0\n",
            "1:34: the file holds complex numbers, but the tensor does not",
        ),
        (
            "array real general\r2 1\r",
            "1:42: expected the end of the line, but the lines of the file end in CR",
        ),
        ("array pattern general\n2 2\n", "1:29: an array has no coordinates"),
    ] {
        let error = read("a.mtx", &format!("{BANNER} {rest}"), Element::Float(8), &[2, -1]).unwrap_err();
        assert!(error.starts_with(wanted), "{error}");
    }
}

#[test]
fn a_file_of_many_pieces_keeps_its_order_and_its_line_numbers() {
    let count = 400_000;
    let lines: String = (1..=count).map(|at| format!("{at} {at}\n")).collect();
    let wanted: Vec<_> = (1..=count).map(f64::from).collect();
    assert!(read("a.tns", &lines, Element::Float(8), &[-1]) == Ok(wanted));
    let error = read("a.tns", &format!("{lines}0 1\n{lines}x"), Element::Float(8), &[-1]).unwrap_err();
    assert_eq!(error, "400001:1: expected a coordinate of 1 or more, but found '0'");
}

#[test]
fn a_large_matrix_is_sorted_whatever_its_order_and_shape() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for (sizes, major) in [([3, 50_000], 0), ([900, 700], 1), ([1 << 32, 1 << 32], 0), ([1 << 40, 9], 1)] {
        let entries: Vec<_> = (0..150_000).map(|value| (sizes.map(|size| rng.u64(..size)), value)).collect();
        let lines: String =
            entries.iter().map(|([i, j], value)| format!("{} {} {value}\n", i + 1, j + 1)).collect();
        let read = Entries::<i64>::read(&Source::from_text("a.tns", lines), &sizes.map(Some)).unwrap();
        let (mut places, mut values) = (vec![[0; 2]; entries.len()], vec![0; entries.len()]);
        let is_sorted = read.move_sorted(&[major, 1 - major], places.as_flattened_mut(), &mut values);
        let mut wanted: Vec<_> =
            entries.iter().map(|&(place, value)| ([place[major], place[1 - major]], value)).collect();
        let mut found: Vec<_> = places.into_iter().zip(values).collect();
        assert_eq!(is_sorted, sizes[0] < 1000);
        if !is_sorted {
            found.sort_by_key(|&(place, _)| place);
        }
        wanted.sort_unstable();
        assert!(found == wanted, "{sizes:?}");
    }
}

#[test]
fn new_and_out_take_their_files_from_the_environment() {
    let program =
        "!T = tensor<?x3xi8, #sparse_tensor.encoding<{ map = (i, j) -> (j : compressed, i : compressed) }>>
      func.func private @getTensorFilename(index) -> !llvm.ptr
      func.func @main(%from: index, %to: index) {
        %source = call @getTensorFilename(%from) : (index) -> !llvm.ptr
        %destination = call @getTensorFilename(%to) : (index) -> !llvm.ptr
        %a = sparse_tensor.new %source : !llvm.ptr to !T
        sparse_tensor.out %a, %destination : !T, !llvm.ptr
        return
      }";
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.tns"), "1 3 -5\n2 1 4\n2 1 3\n").unwrap();
    fs::write(folder.path().join("wide.tns"), "1 1 256\n").unwrap();
    let copy = |from: &str, to: &str| {
        let mut command = terrace(&["run", "--input", from, "--input", to]);
        let names = [("TENSOR0", "a.tns"), ("TENSOR1", "b.mtx"), ("TENSOR2", ""), ("TENSOR3", "wide.tns")];
        let output = feed(command.envs(names).current_dir(folder.path()), program);
        format!("{}{}", text(&output.stdout), text(&output.stderr))
    };
    assert_eq!(copy("0", "1"), "");
    assert!(copy("3", "1").ends_with("a value that does not fit i8\n"));
    assert!(copy("4", "1").ends_with("in the environment variable TENSOR4\n"));
    let written = fs::read_to_string(folder.path().join("b.mtx")).unwrap();
    assert_eq!(written, format!("{BANNER} coordinate integer general\n2 3 2\n2 1 7\n1 3 -5\n"));
    assert_eq!(copy("1", "2"), "# extended FROSTT format\n2 2\n2 3\n2 1 7\n1 3 -5\n");
}

#[test]
fn arguments_and_results_take_the_form_of_their_files() {
    let program = "!T = tensor<?xi32, #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>>
      func.func @main(%sparse: !T, %dense: tensor<?xi32>) -> (!T, tensor<?xi32>) {
        return %sparse, %dense : !T, tensor<?xi32>
      }";
    let folder = tempfile::tempdir().unwrap();
    let (folder, vector) = (folder.path(), format!("{BANNER} coordinate integer general\n3 1 1\n2 1 -4\n"));
    fs::write(folder.join("x.mtx"), &vector).unwrap();
    fs::write(folder.join("bad.mtx"), vector.replace("-4", "four")).unwrap();
    assert_eq!(run(folder, "--input x.mtx --input x.mtx --output a.npy --output b.tns", program).0, 0);
    assert_eq!(run(folder, "--input a.npy --input b.tns", program).1, format!("{vector}0 -4 0\n"));
    assert!(
        first_error(folder, "--input bad.mtx --input x.mtx", program).starts_with("bad.mtx:3:5: error: ")
    );
}

/// A small file is sorted by the program, and a large one by the reader.
#[test]
fn an_argument_may_be_stored_by_columns() {
    let program =
        "!T = tensor<?x?xi64, #sparse_tensor.encoding<{ map = (i, j) -> (j : dense, i : compressed) }>>
      func.func @main(%a: !T) -> (i64, index) {
        %c1 = arith.constant 1 : index
        %values = sparse_tensor.values %a : !T to memref<?xi64>
        %second = memref.load %values[%c1] : memref<?xi64>
        %columns = tensor.dim %a, %c1 : !T
        return %second, %columns : i64, index
      }";
    let folder = tempfile::tempdir().unwrap();
    for columns in [3, 60_000] {
        let entry = |number| format!("{} {} {number}\n", number / columns + 1, number % columns + 1);
        fs::write(folder.path().join("a.tns"), String::from_iter((0..2 * columns).map(entry))).unwrap();
        assert_eq!(run(folder.path(), "--input a.tns", program).1, format!("{columns}\n{columns}\n"));
    }
}

#[test]
fn the_example_multiplies_a_symmetric_matrix() {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/spmv");
    let (status, output, _) = run(&example, "spmv.mlir -e spmv --input A.mtx --input x.npy", "");
    let numbers: Vec<f64> = output.split_whitespace().map(|number| number.parse().unwrap()).collect();
    assert_eq!((status, &numbers[..]), (0, &[-2., -2., -2., -2., 34.][..]));
}

#[test]
fn a_forked_program_reads_a_large_file_without_the_threads_of_its_parent() {
    let (folder, lines) = (tempfile::tempdir().unwrap(), "1 1\n".repeat(1 << 19));
    let path = folder.path().join("a.tns");
    fs::write(&path, &lines).unwrap();
    assert_eq!(read("a.tns", &lines, Element::Float(8), &[-1]), Ok(vec![524_288.]));
    let program = format!(
        r#"!T = tensor<?xi64, #sparse_tensor.encoding<{{ map = (i) -> (i : compressed) }}>>
        llvm.mlir.global constant @name("{}\00")
        func.func @main() -> !T {{
          %name = llvm.mlir.addressof @name : !llvm.ptr
          %a = sparse_tensor.new %name : !llvm.ptr to !T
          return %a : !T
        }}"#,
        path.display()
    );
    let ir = &mut terrace::parse_str(&program).unwrap();
    let mut program = Program::compile(ir, "main", &terrace::pass_registry(), &Settings::default()).unwrap();
    assert_eq!(program.call(&[]).unwrap().results[0].bytes(), 524_288_i64.to_le_bytes());
}
