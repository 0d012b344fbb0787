// RUN: --canonicalize

#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
#same = affine_map<(i, j) -> (i, j)>
#copy = {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}

func.func @becomes_a_conversion(%from: tensor<4x8xf32>, %to: tensor<4x8xf32, #CSR>) -> tensor<4x8xf32, #CSR> {
  %copy = linalg.generic #copy ins(%from : tensor<4x8xf32>) outs(%to : tensor<4x8xf32, #CSR>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  } -> tensor<4x8xf32, #CSR>
  return %copy : tensor<4x8xf32, #CSR>
}

// A conversion cannot make a size static, so a cast comes first.
func.func @refines_a_size(%from: tensor<?x8xf32, #CSR>, %to: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %copy = linalg.generic #copy ins(%from : tensor<?x8xf32, #CSR>) outs(%to : tensor<4x8xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  } -> tensor<4x8xf32>
  return %copy : tensor<4x8xf32>
}
