func.func @column_sums(%rows: memref<?x?xf32>, %i: index, %height: index, %sums: vector<8xf32>) -> vector<8xf32> {
  %zero = arith.constant 0.0 : f32
  %mask = vector.create_mask %height, %height : vector<4x8xi1>
  %block = vector.mask %mask {
    vector.transfer_read %rows[%i, %i], %zero : memref<?x?xf32>, vector<4x8xf32>
  } : vector<4x8xi1> -> vector<4x8xf32>
  %more = vector.multi_reduction <add>, %block, %sums [0] : vector<4x8xf32> to vector<8xf32>
  return %more : vector<8xf32>
}
