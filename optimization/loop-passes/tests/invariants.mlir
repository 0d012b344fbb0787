// RUN: --affine-loop-invariant-code-motion=remarks --mlir-print-local-scope --verify-diagnostics

func.func @scale(%a: memref<8xi32>, %s: memref<i32>, %x: i32, %n: index) {
  affine.for %i = 0 to 8 {
    %v = affine.load %s[] : memref<i32>
    %q = arith.divsi %x, %v : i32
    affine.store %q, %a[%i] : memref<8xi32>
  }
  affine.for %i = 0 to %n {
    %square = arith.muli %x, %x : i32
    // expected-remark @+1 {{not hoisted: the loop may have no iterations}}
    %share = affine.apply affine_map<()[s] -> (8 floordiv s)>()[%n]
    // expected-remark @+1 {{not hoisted: the loop may have no iterations}}
    affine.store %square, %s[] : memref<i32>
  }
  affine.for %i = 0 to 8 {
    // expected-remark @+2 {{not hoisted: that would break a flow dependence}}
    // expected-note @+1 {{after it}}
    %v = affine.load %a[0] : memref<8xi32>
    // expected-note @+1 {{runs first}}
    memref.store %v, %a[%i] : memref<8xi32>
  }
  return
}
