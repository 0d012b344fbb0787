// RUN: --affine-super-vectorize=virtual-vector-size=4
// RUN: "--affine-super-vectorize=virtual-vector-size=2,4 test-fastest-varying=1,0"
// RUN: "--affine-super-vectorize=virtual-vector-size=4 vectorize-reductions"

func.func @clamp(%a: memref<4x10xf32>, %limit: f32) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 10 {
      %x = affine.load %a[%i, %j] : memref<4x10xf32>
      %is_low = arith.cmpf olt, %x, %limit : f32
      %y = arith.select %is_low, %x, %limit : f32
      affine.store %y, %a[%i, %j] : memref<4x10xf32>
    }
  }
  return
}

func.func @recurrence(%a: memref<16xf32>) {
  affine.for %i = 1 to 16 {
    %x = affine.load %a[%i - 1] : memref<16xf32>
    affine.store %x, %a[%i] : memref<16xf32>
  }
  return
}

func.func @sum(%a: memref<16xf32>, %start: f32) -> f32 {
  %sum = affine.for %i = 0 to 16 iter_args(%old = %start) -> f32 {
    %x = affine.load %a[%i] : memref<16xf32>
    %new = arith.addf %old, %x : f32
    affine.yield %new : f32
  }
  return %sum : f32
}
