// RUN: --allow-unregistered-dialect --canonicalize

func.func @casts(%m: memref<4xf32>, %i: index) -> (memref<4xf32>) {
  %vague = memref.cast %m : memref<4xf32> to memref<?xf32>
  %x = memref.load %vague[%i] : memref<?xf32>
  memref.store %x, %vague[%i] : memref<?xf32>
  %back = memref.cast %vague : memref<?xf32> to memref<4xf32>
  %far = memref.memory_space_cast %back : memref<4xf32> to memref<4xf32, 1>
  %near = memref.memory_space_cast %far : memref<4xf32, 1> to memref<4xf32>
  %once = memref.assume_alignment %near, 16 : memref<4xf32>
  %twice = memref.assume_alignment %once, 16 : memref<4xf32>
  return %twice : memref<4xf32>
}

func.func @slice_constants(%m: memref<8x8xf32>) -> (memref<?xf32, strided<[?], offset: ?>>, memref<?xf32, strided<[?], offset: ?>>) {
  %cm1 = arith.constant -1 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  %0 = memref.subview %m[%c1, %c2] [1, %c3] [%c1, %c2] : memref<8x8xf32> to memref<?xf32, strided<[?], offset: ?>>
  %1 = memref.subview %m[%c9, 0] [1, %cm1] [1, %c0] : memref<8x8xf32> to memref<?xf32, strided<[?], offset: ?>>
  return %0, %1 : memref<?xf32, strided<[?], offset: ?>>, memref<?xf32, strided<[?], offset: ?>>
}

func.func @slice_of_cast(%m: memref<4x6xf32>) -> (memref<2xf32, strided<[?], offset: 1>>) {
  %vague = memref.cast %m : memref<4x6xf32> to memref<?x?xf32>
  %0 = memref.subview %vague[0, 1] [2, 1] [1, 1] : memref<?x?xf32> to memref<2xf32, strided<[?], offset: 1>>
  return %0 : memref<2xf32, strided<[?], offset: 1>>
}

func.func @whole_slices(%m: memref<4xf32>, %n: index) -> (memref<4xf32>, memref<4xf32, strided<[1]>>, memref<?xf32, strided<[1], offset: 1>>) {
  %0 = memref.subview %m[0] [4] [1] : memref<4xf32> to memref<4xf32>
  %1 = memref.subview %m[0] [4] [1] : memref<4xf32> to memref<4xf32, strided<[1]>>
  %part = memref.subview %m[1] [%n] [1] : memref<4xf32> to memref<?xf32, strided<[1], offset: 1>>
  %2 = memref.subview %part[0] [%n] [1] : memref<?xf32, strided<[1], offset: 1>> to memref<?xf32, strided<[1], offset: 1>>
  return %0, %1, %2 : memref<4xf32>, memref<4xf32, strided<[1]>>, memref<?xf32, strided<[1], offset: 1>>
}

func.func @metadata(%m: memref<4x?xf32>) -> (memref<4x?xf32, strided<[?, 1], offset: ?>>, memref<?xf32, strided<[1], offset: 1>>) {
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
      : memref<4x?xf32> -> memref<f32>, index, index, index, index, index
  %same = memref.reinterpret_cast %base to offset: [%offset], sizes: [4, %sizes#1], strides: [%strides#0, 1]
      : memref<f32> to memref<4x?xf32, strided<[?, 1], offset: ?>>
  %other = memref.reinterpret_cast %base to offset: [1], sizes: [%sizes#0], strides: [1]
      : memref<f32> to memref<?xf32, strided<[1], offset: 1>>
  return %same, %other : memref<4x?xf32, strided<[?, 1], offset: ?>>, memref<?xf32, strided<[1], offset: 1>>
}

func.func @reinterpretations(%m: memref<4xf32>) -> (memref<4xf32>) {
  %half = memref.subview %m[0] [2] [1] : memref<4xf32> to memref<2xf32>
  %0 = memref.reinterpret_cast %half to offset: [0], sizes: [4], strides: [1] : memref<2xf32> to memref<4xf32>
  return %0 : memref<4xf32>
}

func.func @reshapes(%m: memref<2x3x4xf32>) -> (memref<24xf32>, memref<2x3x4xf32>) {
  %rows = memref.collapse_shape %m [[0, 1], [2]] : memref<2x3x4xf32> into memref<6x4xf32>
  %0 = memref.collapse_shape %rows [[0, 1]] : memref<6x4xf32> into memref<24xf32>
  %1 = memref.expand_shape %rows [[0, 1], [2]] output_shape [2, 3, 4] : memref<6x4xf32> into memref<2x3x4xf32>
  return %0, %1 : memref<24xf32>, memref<2x3x4xf32>
}

func.func @reshapes_of_casts(%m: memref<6x4xf32>) -> (memref<?xf32>, memref<?x3x4xf32>) {
  %c2 = arith.constant 2 : index
  %vague = memref.cast %m : memref<6x4xf32> to memref<?x4xf32>
  %0 = memref.collapse_shape %vague [[0, 1]] : memref<?x4xf32> into memref<?xf32>
  %1 = memref.expand_shape %vague [[0, 1], [2]] output_shape [%c2, 3, 4] : memref<?x4xf32> into memref<?x3x4xf32>
  return %0, %1 : memref<?xf32>, memref<?x3x4xf32>
}

func.func @transposes(%m: memref<2x3x4xf32>) -> (memref<2x3x4xf32>, memref<4x3x2xf32, strided<[1, 4, 12]>>) {
  %once = memref.transpose %m (i, j, k) -> (j, k, i) : memref<2x3x4xf32> to memref<3x4x2xf32, strided<[4, 1, 12]>>
  %0 = memref.transpose %once (i, j, k) -> (k, i, j) : memref<3x4x2xf32, strided<[4, 1, 12]>> to memref<2x3x4xf32>
  %1 = memref.transpose %once (i, j, k) -> (j, i, k)
      : memref<3x4x2xf32, strided<[4, 1, 12]>> to memref<4x3x2xf32, strided<[1, 4, 12]>>
  return %0, %1 : memref<2x3x4xf32>, memref<4x3x2xf32, strided<[1, 4, 12]>>
}

func.func @bytes(%i: index) -> (memref<?xf32>, memref<64xi8>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %buffer = memref.alloc() : memref<64xi8>
  %vague = memref.cast %buffer : memref<64xi8> to memref<?xi8>
  %0 = memref.view %vague[%i][%c2] : memref<?xi8> to memref<?xf32>
  %1 = memref.view %buffer[%c0][] : memref<64xi8> to memref<64xi8>
  return %0, %1 : memref<?xf32>, memref<64xi8>
}
