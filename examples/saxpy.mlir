// terrace opt --inline --canonicalize --cse examples/saxpy.mlir
func.func private @fma(%a: f32, %x: f32, %y: f32) -> f32 {
  %product = arith.mulf %a, %x : f32
  %sum = arith.addf %product, %y : f32
  return %sum : f32
}

// y[i + 1] += 2 * x[i + 1], written with the clutter that a front end leaves.
func.func @saxpy(%x: memref<?xf32>, %y: memref<?xf32>, %n: index) {
  affine.for %i = 0 to %n {
    %one = arith.constant 1.0 : f32
    %two = arith.addf %one, %one : f32
    %next = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)
    %xi = affine.load %x[%next] : memref<?xf32>
    %yi = affine.load %y[%next] : memref<?xf32>
    %new = func.call @fma(%two, %xi, %yi) : (f32, f32, f32) -> f32
    affine.store %new, %y[%next] : memref<?xf32>
  }
  return
}
