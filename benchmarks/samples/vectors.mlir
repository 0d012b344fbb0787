func.func @tile(%from: memref<?x?xf32>, %to: memref<?x?xf32>, %i: index, %j: index, %weights: vector<8xf32>) -> f32 {
  %zero = arith.constant 0.0 : f32
  %block = vector.transfer_read %from[%i, %j], %zero : memref<?x?xf32>, vector<4x8xf32>
  %row = vector.extract %block[1] : vector<8xf32> from vector<4x8xf32>
  %shift = vector.broadcast %zero : f32 to vector<8xf32>
  %weighted = vector.fma %row, %weights, %shift : vector<8xf32>
  %mixed = vector.shuffle %weighted, %row [0, 8, 1, 9, 2, 10, 3, 11] : vector<8xf32>, vector<8xf32>
  %changed = vector.insert %mixed, %block[2] : vector<8xf32> into vector<4x8xf32>
  vector.transfer_write %changed, %to[%i, %j] {in_bounds = [true, true]} : vector<4x8xf32>, memref<?x?xf32>
  vector.store %weighted, %to[%j, %i] : memref<?x?xf32>, vector<8xf32>
  %sum = vector.reduction <add>, %mixed : vector<8xf32> into f32
  return %sum : f32
}
