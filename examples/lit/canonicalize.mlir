// RUN: mlir-opt %s -canonicalize -cse -split-input-file | FileCheck %s
// RUN: mlir-opt %s -pass-pipeline='builtin.module(func.func(canonicalize,cse))' -split-input-file | FileCheck %s

// CHECK-LABEL: func.func @constants
// CHECK-NEXT:    %[[SUM:.*]] = arith.constant 7 : i32
// CHECK-NEXT:    return %[[SUM]]
func.func @constants() -> i32 {
  %three = arith.constant 3 : i32
  %four = arith.constant 4 : i32
  %sum = arith.addi %three, %four : i32
  return %sum : i32
}

// -----

// CHECK-LABEL: func.func @repeated
// CHECK-SAME:    (%[[X:.*]]: f32)
// CHECK:         %[[SQUARE:.*]] = arith.mulf %[[X]], %[[X]]
// CHECK-NOT:     arith.mulf
// CHECK:         return %[[SQUARE]], %[[SQUARE]]
func.func @repeated(%x: f32) -> (f32, f32) {
  %first = arith.mulf %x, %x : f32
  %second = arith.mulf %x, %x : f32
  return %first, %second : f32, f32
}
