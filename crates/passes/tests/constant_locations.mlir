// RUN: --allow-unregistered-dialect --canonicalize --mlir-print-debuginfo --mlir-print-local-scope

// A constant keeps its location, unless it leaves its block or stands for several.
func.func @f() {
  "demo.first"() : () -> ()
  %kept = arith.constant 1 : i32
  %merged = arith.constant 2 : i32
  %again = arith.constant 2 : i32
  scf.execute_region {
    %hoisted = arith.constant 3 : i32
    "demo.use"(%kept, %merged, %again, %hoisted) : (i32, i32, i32, i32) -> ()
    scf.yield
  }
  return
}
