// RUN: mlir-opt %s --emit-bytecode -o %t.mlirbc
// RUN: mlir-opt %t.mlirbc -convert-scf-to-cf -convert-to-llvm -reconcile-unrealized-casts -o %t.mlir
// RUN: mlir-translate -mlir-to-llvmir %t.mlir | FileCheck %s --check-prefix=LLVM
// RUN: mlir-runner %t.mlir -e main -entry-point-result=i32 | FileCheck %s

// LLVM: define i32 @main()
// LLVM: phi i32
// CHECK: 45
func.func @main() -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %ten = arith.constant 10 : i32
  %total = scf.for %i = %zero to %ten step %one iter_args(%sum = %zero) -> i32 : i32 {
    %next = arith.addi %sum, %i : i32
    scf.yield %next : i32
  }
  return %total : i32
}
