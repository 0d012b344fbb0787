// RUN: --affine-loop-fusion='remarks fast-mem-space=3 local-buf-threshold=1' --mlir-print-local-scope --verify-diagnostics

!m = memref<32x32xf32>

func.func @transposed_temporary(%a: !m, %b: !m) {
  %t = memref.alloc() : !m
  affine.for %i = 0 to 32 {
    affine.for %j = 0 to 32 {
      %v = affine.load %a[%i, %j] : !m
      affine.store %v, %t[%i, %j] : !m
    }
  }
  affine.for %i = 0 to 32 {
    affine.for %j = 0 to 32 {
      %v = affine.load %t[%j, %i] : !m
      affine.store %v, %b[%i, %j] : !m
    }
  }
  memref.dealloc %t : !m
  return
}

func.func @delayed(%a: !m, %b: !m, %x: f32) {
  affine.for %i = 0 to 32 {
    affine.store %x, %a[0, %i] : !m
  }
  affine.for %i = 0 to 31 {
    %v = affine.load %a[0, %i] : !m
    %w = affine.load %a[0, %i + 1] : !m
    %sum = arith.addf %v, %w : f32
    affine.store %sum, %b[0, %i] : !m
  }
  return
}

func.func @siblings(%a: !m, %b: !m, %c: !m, %n: index) {
  affine.for %i = 0 to %n {
    %v = affine.load %a[0, %i] : !m
    affine.store %v, %b[0, %i] : !m
  }
  affine.for %i = 0 to %n {
    %v = affine.load %a[0, %i] : !m
    affine.store %v, %c[0, %i] : !m
  }
  return
}

func.func @reversed(%a: !m, %b: !m, %x: f32) {
  affine.for %i = 0 to 32 {
    // expected-note @+1 {{runs first}}
    affine.store %x, %a[0, %i] : !m
  }
  // expected-remark @+1 {{not fused with an earlier loop: that would break a flow dependence}}
  affine.for %i = 0 to 32 {
    // expected-note @+1 {{after it}}
    %v = affine.load %a[0, 31 - %i] : !m
    affine.store %v, %b[0, %i] : !m
  }
  return
}
