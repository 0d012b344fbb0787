//! `--checked`.

use std::path::Path;

use super::run;

/// The values that each case may use. `%i` comes from the command line.
const START: &str = "func.func @main(%i: index) {
  %0 = arith.constant 0 : index
  %4 = arith.constant 4 : index
  %x = arith.constant 1.0 : f32
  %v = arith.constant dense<1.0> : vector<4xf32>
  %w = arith.constant dense<1.0> : vector<2x4xf32>
  %two = vector.constant_mask [2] : vector<4xi1>
  %row = vector.constant_mask [4, 1] : vector<4x2xi1>
  %steps = arith.constant dense<[0, 2, 90, 90]> : vector<4xi32>
  %m = memref.alloc(%4) : memref<?x4xf32>
  %n = memref.alloc(%i) : memref<?x4xf32>
  %bytes = memref.alloc() : memref<16xi8>
  %t = tensor.splat %x[%4] : tensor<?xf32>
  %u = tensor.splat %x[%i] : tensor<?xf32>
";

/// An op, and the last `%i` for which it is right.
const CASES: [(&str, i64); 24] = [
    ("%r = memref.load %m[%i, %0] : memref<?x4xf32>", 3),
    ("memref.store %x, %m[%0, %i] : memref<?x4xf32>", 3),
    ("%r = memref.atomic_rmw addf %x, %m[%i, %0] : (f32, memref<?x4xf32>) -> f32", 3),
    ("%r = affine.load %m[symbol(%i) * 2 + 1, 0] : memref<?x4xf32>", 1),
    ("affine.vector_store %v, %m[0, symbol(%i)] : memref<?x4xf32>, vector<4xf32>", 0),
    ("%r = tensor.extract %t[%i] : tensor<?xf32>", 3),
    ("%r = tensor.insert %x into %t[%i] : tensor<?xf32>", 3),
    ("%r = tensor.extract_slice %t[1] [%i] [2] : tensor<?xf32> to tensor<?xf32>", 2),
    ("%r = tensor.insert_slice %u into %t[0] [%4] [1] : tensor<?xf32> into tensor<?xf32>", 4),
    ("%r = tensor.cast %u : tensor<?xf32> to tensor<2xf32>", 2),
    ("%r = memref.dim %m, %i : memref<?x4xf32>", 1),
    (
        "%r = memref.subview %m[%i, 0] [2, 4] [1, 1] : memref<?x4xf32> to memref<2x4xf32, strided<[4, 1], offset: ?>>",
        2,
    ),
    (
        "%r = memref.reinterpret_cast %m to offset: [0], sizes: [%i], strides: [5] : memref<?x4xf32> to memref<?xf32, strided<[5]>>",
        4,
    ),
    ("%r = memref.view %bytes[%4][%i] : memref<16xi8> to memref<?xf32>", 3),
    ("memref.copy %m, %n : memref<?x4xf32> to memref<?x4xf32>", 4),
    ("%r = vector.load %m[%i, %0] : memref<?x4xf32>, vector<2x4xf32>", 2),
    ("vector.maskedstore %m[%0, %i], %two, %v : memref<?x4xf32>, vector<4xi1>, vector<4xf32>", 2),
    ("vector.compressstore %m[%0, %i], %two, %v : memref<?x4xf32>, vector<4xi1>, vector<4xf32>", 2),
    (
        "%r = vector.gather %t[%i][%steps], %two, %v : tensor<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>",
        1,
    ),
    ("%r = vector.transfer_read %m[%i, %4], %x : memref<?x4xf32>, vector<4xf32>", 3),
    (
        "vector.transfer_write %w, %m[%0, %i], %row {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (j, i)>} : vector<2x4xf32>, memref<?x4xf32>",
        3,
    ),
    ("%r = vector.extract %v[%i] : f32 from vector<4xf32>", 3),
    ("%d = arith.subi %4, %i : index  %r = arith.divui %4, %d : index", 3),
    (
        "%c = arith.cmpi eq, %i, %4 : index  scf.if %c { memref.dealloc %m : memref<?x4xf32> }  memref.store %x, %m[%0, %0] : memref<?x4xf32>",
        3,
    ),
];

#[test]
fn stops_at_the_first_place_that_is_wrong() {
    for (op, last) in CASES {
        let program = format!("{START}  {op}\n  vector.print %i : index\n  return\n}}");
        let run = |index| run(Path::new("."), &format!("--checked --input={index}"), &program);
        assert_eq!(run(last), (0, format!("{last}\n"), String::new()), "{op}");
        let (status, output, messages) = run(last + 1);
        let is_located =
            messages.starts_with("<stdin>:15:") && messages.contains(": error: assertion failed: ");
        assert!(status == 1 && output.is_empty() && is_located, "{op}: {messages}");
    }
}

#[test]
fn names_the_op_and_the_dimension() {
    let program = "func.func @main(%i: index) {
      %m = memref.alloca() : memref<2x2xindex>
      vector.print %i : index
      affine.store %i, %m[1, symbol(%i)] : memref<2x2xindex>
      return
    }";
    let (status, output, messages) = run(Path::new("."), "--checked --input=-1", program);
    assert_eq!((status, &*output), (1, "18446744073709551615\n"));
    assert_eq!(
        messages,
        "<stdin>:4:7: error: assertion failed: affine.store: out of bounds in dimension 1\n"
    );
}
