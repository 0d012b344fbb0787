// RUN: --allow-unregistered-dialect --canonicalize

// Each of these contradicts itself only at run time, so it must stay valid.
func.func @contradictions(%four: memref<4xf32>, %five: memref<5xf32>) -> (memref<5xf32>, memref<5xf32>, memref<?x2xf32>, memref<?xf32>) {
  %cm1 = arith.constant -1 : index
  %c3 = arith.constant 3 : index
  %vague = memref.cast %four : memref<4xf32> to memref<?xf32>
  memref.copy %vague, %five : memref<?xf32> to memref<5xf32>
  %0 = memref.cast %vague : memref<?xf32> to memref<5xf32>
  %1 = memref.subview %vague[0] [5] [1] : memref<?xf32> to memref<5xf32>
  %2 = memref.expand_shape %vague [[0, 1]] output_shape [%c3, 2] : memref<?xf32> into memref<?x2xf32>
  %3 = memref.reinterpret_cast %four to offset: [0], sizes: [%cm1], strides: [1] : memref<4xf32> to memref<?xf32>
  return %0, %1, %2, %3 : memref<5xf32>, memref<5xf32>, memref<?x2xf32>, memref<?xf32>
}

// Equal types do not make equal strides.
func.func @new_stride(%m: memref<4xf32, strided<[?]>>, %stride: index) -> (memref<4xf32, strided<[?]>>) {
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [%stride]
      : memref<4xf32, strided<[?]>> to memref<4xf32, strided<[?]>>
  return %0 : memref<4xf32, strided<[?]>>
}
