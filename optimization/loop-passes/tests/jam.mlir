// RUN: --affine-loop-unroll-jam='unroll-jam-factor=2 remarks' --mlir-print-local-scope --verify-diagnostics

func.func @row_sums(%a: memref<5x8xf32>, %sums: memref<5xf32>, %zero: f32) {
  affine.for %i = 0 to 5 {
    %sum = affine.for %j = 0 to 8 iter_args(%old = %zero) -> f32 {
      %v = affine.load %a[%i, %j] : memref<5x8xf32>
      %new = arith.addf %old, %v : f32
      affine.yield %new : f32
    }
    affine.store %sum, %sums[%i] : memref<5xf32>
  }
  return
}

func.func @prints() {
  // expected-remark @+1 {{a dependence on an op that may touch any memory}}
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      // expected-note @+2 {{runs first}}
      // expected-note @+1 {{after it}}
      vector.print %j : index
    }
  }
  return
}
