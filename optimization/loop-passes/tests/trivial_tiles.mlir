// RUN: --affine-loop-tile='tile-size=1 remarks' --mlir-print-local-scope --verify-diagnostics

// Larger tiles would change which store is the last.
func.func @keeps_the_order(%cell: memref<index>) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      affine.store %j, %cell[] : memref<index>
    }
  }
  return
}

func.func @diagonals(%a: memref<16xindex>) {
  // expected-remark @+1 {{not tiled: that would break an output dependence}}
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      // expected-note @+2 {{runs first}}
      // expected-note @+1 {{after it}}
      affine.store %j, %a[%i + %j] : memref<16xindex>
    }
  }
  return
}
