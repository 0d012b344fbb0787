// RUN: "--optimize-loops=stress=1 vector-bits=0"

// The sum is loaded and stored only if the loop runs, and the element before comes from the last iteration.
func.func @carried(%a: memref<2x?xf32>, %count: index) {
  affine.for %i = 1 to %count {
    %before = affine.load %a[0, %i - 1] : memref<2x?xf32>
    %old = affine.load %a[1, 0] : memref<2x?xf32>
    %new = arith.addf %old, %before : f32
    affine.store %new, %a[1, 0] : memref<2x?xf32>
    affine.store %old, %a[0, %i] : memref<2x?xf32>
  }
  return
}

// Here the loop may write over the sum, which therefore stays in memory.
func.func @overwritten(%a: memref<?xf32>, %count: index, %x: f32) {
  affine.for %i = 0 to %count step 2 {
    %old = affine.load %a[4] : memref<?xf32>
    %new = arith.addf %old, %x : f32
    affine.store %new, %a[4] : memref<?xf32>
    affine.store %x, %a[%i] : memref<?xf32>
  }
  return
}
