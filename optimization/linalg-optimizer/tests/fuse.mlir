// RUN: --linalg-decompose-softmax --optimize-linalg

#id = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

// The transposition becomes a map of the product. The bias and the negation fuse, and work in place.
func.func @layer(%x: tensor<32x64xf32>, %w: tensor<16x64xf32>, %bias: tensor<32x16xf32>) -> tensor<32x16xf32> {
  %zero = arith.constant 0.0 : f32
  %wide = tensor.empty() : tensor<64x16xf32>
  %t = linalg.transpose ins(%w : tensor<16x64xf32>) outs(%wide : tensor<64x16xf32>) permutation = [1, 0]
  %empty = tensor.empty() : tensor<32x16xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<32x16xf32>) -> tensor<32x16xf32>
  %y = linalg.matmul ins(%x, %t : tensor<32x64xf32>, tensor<64x16xf32>) outs(%zeros : tensor<32x16xf32>) -> tensor<32x16xf32>
  %z = linalg.add ins(%y, %bias : tensor<32x16xf32>, tensor<32x16xf32>) outs(%empty : tensor<32x16xf32>) -> tensor<32x16xf32>
  %n = linalg.negf ins(%z : tensor<32x16xf32>) outs(%empty : tensor<32x16xf32>) -> tensor<32x16xf32>
  return %n : tensor<32x16xf32>
}

// Fused, each root would be taken once for every column.
func.func @broadcast(%x: tensor<4x8xf32>, %scale: tensor<4xf32>) -> tensor<4x8xf32> {
  %short = tensor.empty() : tensor<4xf32>
  %root = linalg.sqrt ins(%scale : tensor<4xf32>) outs(%short : tensor<4xf32>) -> tensor<4xf32>
  %empty = tensor.empty() : tensor<4x8xf32>
  %y = linalg.generic {indexing_maps = [#id, #row, #id], iterator_types = ["parallel", "parallel"]}
      ins(%x, %root : tensor<4x8xf32>, tensor<4xf32>) outs(%empty : tensor<4x8xf32>) {
  ^body(%a: f32, %b: f32, %unused: f32):
    %quotient = arith.divf %a, %b : f32
    linalg.yield %quotient : f32
  } -> tensor<4x8xf32>
  return %y : tensor<4x8xf32>
}

// A small op keeps the order of its sums and the library's functions.
func.func @small(%x: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %empty = tensor.empty() : tensor<4x8xf32>
  %y = linalg.softmax dimension(1) ins(%x : tensor<4x8xf32>) outs(%empty : tensor<4x8xf32>) -> tensor<4x8xf32>
  return %y : tensor<4x8xf32>
}
