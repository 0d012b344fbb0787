//! Threaded loops under `terrace run`.

use crate::command::{feed, terrace, text};

/// Sums the squares of 5, 8, ... 998, each of which must be below `%limit`.
const SQUARES: &str = r#"func.func @main(%limit: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %size = arith.constant 1000 : index
  %squares = memref.alloc(%size) : memref<?xindex>
  scf.parallel (%i) = (%c5) to (%size) step (%c3) {
    %is_below = arith.cmpi slt, %i, %limit : index
    cf.assert %is_below, "too large"
    %square = arith.muli %i, %i : index
    memref.store %square, %squares[%i] : memref<?xindex>
  } {terrace.threaded}
  %total = scf.for %i = %c5 to %size step %c3 iter_args(%sum = %c0) -> index {
    %square = memref.load %squares[%i] : memref<?xindex>
    %next = arith.addi %sum, %square : index
    scf.yield %next : index
  }
  return %total : index
}"#;

#[test]
fn the_result_does_not_depend_on_the_thread_count() {
    let total: u64 = (5..1000u64).step_by(3).map(|number| number * number).sum();
    for threads in ["--threads=1", "--threads=2", "--threads=7"] {
        let output = feed(&mut terrace(&["run", "--input=1000", threads]), SQUARES);
        assert_eq!(text(&output.stdout), format!("{total}\n"));
    }
}

#[test]
fn assertions_that_fail_on_several_threads_are_reported_once() {
    let output = feed(&mut terrace(&["run", "--input=500", "--threads=4"]), SQUARES);
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(text(&output.stderr), "<stdin>:10:5: error: assertion failed: too large\n");
}
