// RUN: --canonicalize --split-input-file

func.func @known_masks(%m: memref<?xf32>, %i: index, %v: vector<4xf32>, %at: vector<4xi32>) -> (vector<4xf32>, vector<4xf32>) {
  %all = vector.constant_mask [4] : vector<4xi1>
  %none = vector.constant_mask [0] : vector<4xi1>
  %0 = vector.expandload %m[%i], %all, %v : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %1 = vector.gather %m[%i][%at], %none, %v : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %m[%i], %all, %v : memref<?xf32>, vector<4xi1>, vector<4xf32>
  vector.compressstore %m[%i], %none, %v : memref<?xf32>, vector<4xi1>, vector<4xf32>
  vector.transfer_write %v, %m[%i], %all : vector<4xf32>, memref<?xf32>
  return %0, %1 : vector<4xf32>, vector<4xf32>
}

// -----

func.func @consecutive(%m: memref<8xf32>, %i: index, %v: vector<4xf32>, %mask: vector<4xi1>) -> vector<4xf32> {
  %step = vector.step : vector<4xindex>
  %list = arith.constant dense<[0, 1, 2, 3]> : vector<4xi32>
  %cast = memref.cast %m : memref<8xf32> to memref<?xf32>
  %0 = vector.gather %cast[%i][%step], %mask, %v : memref<?xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %m[%i][%list], %mask, %v : memref<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  return %0 : vector<4xf32>
}

// -----

func.func @alignment(%m: memref<8xf32>, %i: index, %v: vector<4xf32>) -> vector<4xf32> {
  %all = vector.constant_mask [4] : vector<4xi1>
  %0 = vector.maskedload %m[%i], %all, %v {alignment = 16} : memref<8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return %0 : vector<4xf32>
}

// -----

func.func @forwarding(%t: tensor<8xf32>, %v: vector<4xf32>, %w: vector<4xf32>, %pad: f32) -> (vector<4xf32>, vector<4xf32>, tensor<8xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %a = vector.transfer_write %v, %t[%c0] : vector<4xf32>, tensor<8xf32>
  %b = vector.transfer_write %w, %a[%c4] : vector<4xf32>, tensor<8xf32>
  %0 = vector.transfer_read %b[%c0], %pad : tensor<8xf32>, vector<4xf32>
  %1 = vector.transfer_read %b[%c2], %pad : tensor<8xf32>, vector<4xf32>
  %2 = vector.transfer_write %1, %b[%c2] : vector<4xf32>, tensor<8xf32>
  return %0, %1, %2 : vector<4xf32>, vector<4xf32>, tensor<8xf32>
}

// -----

func.func @overwritten(%t: tensor<8xf32>, %v: vector<4xf32>, %w: vector<4xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %a = vector.transfer_write %v, %t[%c0] : vector<4xf32>, tensor<8xf32>
  %b = vector.transfer_write %v, %a[%c4] : vector<4xf32>, tensor<8xf32>
  %c = vector.transfer_write %w, %b[%c0] : vector<4xf32>, tensor<8xf32>
  return %c : tensor<8xf32>
}

// -----

func.func @transposed_read(%t: tensor<2x4xf32>, %v: vector<2x4xf32>, %pad: f32) -> (vector<4x2xf32>, vector<4x3x2x5xf32>) {
  %c0 = arith.constant 0 : index
  %a = vector.transfer_write %v, %t[%c0, %c0] : vector<2x4xf32>, tensor<2x4xf32>
  %0 = vector.transfer_read %a[%c0, %c0], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : tensor<2x4xf32>, vector<4x2xf32>
  %1 = vector.transfer_read %a[%c0, %c0], %pad {permutation_map = affine_map<(i, j) -> (j, 0, i, 0)>} : tensor<2x4xf32>, vector<4x3x2x5xf32>
  return %0, %1 : vector<4x2xf32>, vector<4x3x2x5xf32>
}

// -----

func.func @write_into_slice(%t: tensor<4xf32>, %dest: tensor<16xf32>, %v: vector<4xf32>, %i: index, %n: index) -> tensor<16xf32> {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_write %v, %t[%c0] : vector<4xf32>, tensor<4xf32>
  %1 = tensor.extract_slice %0[0] [%n] [1] : tensor<4xf32> to tensor<?xf32>
  %2 = tensor.insert_slice %1 into %dest[%i] [%n] [1] : tensor<?xf32> into tensor<16xf32>
  return %2 : tensor<16xf32>
}
