// RUN: --convert-vector-to-scf=lower-tensors --cse

func.func @contiguous_rows(%m: memref<?x?xf32>, %i: index, %pad: f32, %mask: vector<2x4xi1>) {
  %v = vector.transfer_read %m[%i, %i], %pad, %mask : memref<?x?xf32>, vector<2x4xf32>
  vector.transfer_write %v, %m[%i, %i] {in_bounds = [true, true]} : vector<2x4xf32>, memref<?x?xf32>
  return
}

func.func @transposed(%m: memref<8x?xf32>, %i: index, %v: vector<2x3xf32>, %mask: vector<3x2xi1>) {
  vector.transfer_write %v, %m[%i, %i], %mask
    {in_bounds = [true, false], permutation_map = affine_map<(a, b) -> (b, a)>} : vector<2x3xf32>, memref<8x?xf32>
  return
}

func.func @broadcast_is_read_once(%m: memref<?xf32>, %i: index, %pad: f32) -> vector<2x[4]xf32> {
  %v = vector.transfer_read %m[%i], %pad
    {in_bounds = [false, true], permutation_map = affine_map<(a) -> (a, 0)>} : memref<?xf32>, vector<2x[4]xf32>
  return %v : vector<2x[4]xf32>
}

func.func @strided_and_scalable(%m: memref<?xf32, strided<[2]>>, %i: index, %pad: f32) -> vector<[4]xf32> {
  %v = vector.transfer_read %m[%i], %pad : memref<?xf32, strided<[2]>>, vector<[4]xf32>
  return %v : vector<[4]xf32>
}

func.func @bits_take_a_byte_each(%m: memref<8xi1>, %i: index, %v: vector<4xi1>) {
  vector.transfer_write %v, %m[%i] {in_bounds = [true]} : vector<4xi1>, memref<8xi1>
  return
}

func.func @rank_0(%m: memref<f32>, %pad: f32) {
  %v = vector.transfer_read %m[], %pad : memref<f32>, vector<f32>
  vector.transfer_write %v, %m[] : vector<f32>, memref<f32>
  return
}

func.func @vector_elements(%m: memref<?xvector<4xf32>>, %i: index, %pad: vector<4xf32>) -> vector<2x4xf32> {
  %v = vector.transfer_read %m[%i], %pad : memref<?xvector<4xf32>>, vector<2x4xf32>
  return %v : vector<2x4xf32>
}

func.func @passthru(%m: memref<?xf32>, %i: index, %pad: f32, %mask: vector<4xi1>, %old: vector<4xf32>) -> vector<4xf32> {
  %v = vector.mask %mask, %old {
    vector.transfer_read %m[%i], %pad : memref<?xf32>, vector<4xf32>
  } : vector<4xi1> -> vector<4xf32>
  return %v : vector<4xf32>
}

func.func @tensor(%t: tensor<?x4xf32>, %i: index, %v: vector<2x4xf32>) -> tensor<?x4xf32> {
  %new = vector.transfer_write %v, %t[%i, %i] : vector<2x4xf32>, tensor<?x4xf32>
  return %new : tensor<?x4xf32>
}

func.func @left_alone(%m: memref<?x?xf32>, %i: index, %row: vector<4xf32>, %tall: vector<[2]x4xf32>) {
  vector.transfer_write %row, %m[%i, %i] : vector<4xf32>, memref<?x?xf32>
  vector.transfer_write %tall, %m[%i, %i] : vector<[2]x4xf32>, memref<?x?xf32>
  return
}

func.func @print(%v: vector<2x3xi4>, %one: vector<f32>) {
  vector.print %v : vector<2x3xi4>
  vector.print %one : vector<f32> punctuation <comma>
  return
}
