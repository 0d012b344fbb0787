// RUN: --fold-memref-alias-ops

func.func @elements(%m: memref<?x12xf32>, %i: index, %j: index) {
  %rows = memref.subview %m[2, 0] [4, 12] [1, 1] : memref<?x12xf32> to memref<4x12xf32, strided<[12, 1], offset: 24>>
  %row = memref.subview %rows[%i, 1] [1, 4] [1, 3] : memref<4x12xf32, strided<[12, 1], offset: 24>> to memref<4xf32, strided<[3], offset: ?>>
  %x = memref.load %row[%j] : memref<4xf32, strided<[3], offset: ?>>
  %split = memref.expand_shape %m [[0], [1, 2]] output_shape [%i, 3, 4] : memref<?x12xf32> into memref<?x3x4xf32>
  memref.store %x, %split[%i, %j, %i] : memref<?x3x4xf32>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x12xf32> into memref<?xf32>
  memref.store %x, %flat[%j] : memref<?xf32>
  return
}

func.func @two_subviews(%m: memref<16xf32>, %i: index) -> memref<2xf32, strided<[1], offset: ?>> {
  %outer = memref.subview %m[%i] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: ?>>
  %inner = memref.subview %outer[3] [2] [1] : memref<8xf32, strided<[1], offset: ?>> to memref<2xf32, strided<[1], offset: ?>>
  return %inner : memref<2xf32, strided<[1], offset: ?>>
}

// Only the transfer that stays in bounds can do without the view.
func.func @transfers(%m: memref<8x8xf32>, %i: index, %x: f32) -> (vector<4xf32>, vector<4xf32>) {
  %column = memref.subview %m[0, 2] [6, 1] [1, 1] : memref<8x8xf32> to memref<6xf32, strided<[8], offset: 2>>
  %inside = vector.transfer_read %column[%i], %x {in_bounds = [true]} : memref<6xf32, strided<[8], offset: 2>>, vector<4xf32>
  %padded = vector.transfer_read %column[%i], %x : memref<6xf32, strided<[8], offset: 2>>, vector<4xf32>
  return %inside, %padded : vector<4xf32>, vector<4xf32>
}

// The rows of the second vector are not neighbours in the source.
func.func @vectors(%m: memref<8x8xf32>, %i: index) -> (vector<4xf32>, vector<2x4xf32>) {
  %even = memref.subview %m[0, 0] [4, 8] [2, 1] : memref<8x8xf32> to memref<4x8xf32, strided<[16, 1]>>
  %row = vector.load %even[%i, %i] : memref<4x8xf32, strided<[16, 1]>>, vector<4xf32>
  %rows = vector.load %even[%i, %i] : memref<4x8xf32, strided<[16, 1]>>, vector<2x4xf32>
  return %row, %rows : vector<4xf32>, vector<2x4xf32>
}
