// RUN: --affine-parallelize='parallel-reductions remarks' --mlir-print-local-scope --verify-diagnostics

func.func @sums(%a: memref<16xi32>, %start: i32) -> (i32, i32) {
  %total = affine.for %i = 0 to 8 iter_args(%old = %start) -> i32 {
    %v = affine.load %a[%i * 2] : memref<16xi32>
    affine.store %v, %a[%i * 2 + 1] : memref<16xi32>
    %new = arith.addi %old, %v overflow<nsw> : i32
    affine.yield %new : i32
  }
  // expected-remark @+1 {{not parallelized: a loop carries a value}}
  %prefix = affine.for %i = 0 to 8 iter_args(%old = %start) -> i32 {
    %new = arith.addi %old, %start : i32
    affine.store %new, %a[%i] : memref<16xi32>
    affine.yield %new : i32
  }
  return %total, %prefix : i32, i32
}

func.func @overlapping_lanes(%a: memref<16xi32>, %v: vector<4xi32>) {
  affine.for %i = 0 to 4 {
    affine.vector_store %v, %a[%i * 4] : memref<16xi32>, vector<4xi32>
  }
  // expected-remark @+1 {{an output dependence of distance (1..3)}}
  affine.for %i = 0 to 8 {
    // expected-note @+2 {{runs first}}
    // expected-note @+1 {{after it}}
    affine.vector_store %v, %a[%i] : memref<16xi32>, vector<4xi32>
  }
  return
}

func.func @other_regions(%a: memref<16xi32>, %x: i32, %test: i1) {
  affine.for %i = 0 to 16 {
    %chosen = scf.execute_region -> i32 {
      scf.yield %x : i32
    }
    affine.store %chosen, %a[%i] : memref<16xi32>
  }
  // expected-remark @+1 {{effects other than affine loads, stores and allocations in affine.for and affine.if}}
  affine.for %i = 0 to 16 {
    scf.if %test {
      affine.store %x, %a[%i] : memref<16xi32>
    }
  }
  return
}
