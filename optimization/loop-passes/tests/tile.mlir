// RUN: --affine-loop-tile='tile-sizes=4,8 separate remarks' --mlir-print-local-scope --verify-diagnostics

!m = memref<64x64xf32>

func.func @copy(%a: !m, %b: !m, %n: index) {
  affine.for %i = 0 to 64 {
    affine.for %j = 0 to %n {
      %v = affine.load %a[%j, %i] : !m
      affine.store %v, %b[%i, %j] : !m
    }
  }
  return
}

func.func @skewed(%a: !m) {
  // expected-remark @+1 {{not tiled: that would break a flow dependence of distance (1, -1)}}
  affine.for %i = 1 to 64 {
    affine.for %j = 0 to 63 {
      // expected-note @+1 {{this must run after it}}
      %v = affine.load %a[%i - 1, %j + 1] : !m
      // expected-note @+1 {{this runs first}}
      affine.store %v, %a[%i, %j] : !m
    }
  }
  return
}

func.func private @called_with_one_buffer(%a: !m, %b: !m) {
  // expected-remark @+1 {{between buffers that may overlap}}
  affine.for %i = 0 to 64 {
    affine.for %j = 0 to 64 {
      // expected-note @+1 {{}}
      %v = affine.load %a[%j, %i] : !m
      // expected-note @+1 {{}}
      affine.store %v, %b[%i, %j] : !m
    }
  }
  return
}

func.func @caller(%a: !m) {
  call @called_with_one_buffer(%a, %a) : (!m, !m) -> ()
  return
}
