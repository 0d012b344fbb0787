// RUN: mlir-opt %s -split-input-file -verify-diagnostics
// RUN: not mlir-opt %s 2>&1 | FileCheck %s

func.func @caller() {
  // CHECK: invalid.mlir:[[@LINE+2]]:3: error:
  // expected-error @below {{missing}}
  call @missing() : () -> ()
  return
}
