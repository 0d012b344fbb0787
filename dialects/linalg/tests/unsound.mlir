// RUN: --canonicalize

// Rewrites that look right and are not. MLIR 22 makes each of them.

// The inside starts at 1 + 3 * 2.
func.func @strided_padding(%x: f32, %part: tensor<2xf32>, %t: tensor<20xf32>) -> tensor<20xf32> {
  %fill = linalg.fill ins(%x : f32) outs(%t : tensor<20xf32>) -> tensor<20xf32>
  %padded = tensor.pad %part low[3] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<6xf32>
  %0 = tensor.insert_slice %padded into %fill[1] [6] [2] : tensor<6xf32> into tensor<20xf32>
  return %0 : tensor<20xf32>
}

// The copy stays unsigned.
func.func @copy_over_fill(%bytes: tensor<4xi8>, %t: tensor<4xi32>, %x: i32) -> tensor<4xi32> {
  %fill = linalg.fill ins(%x : i32) outs(%t : tensor<4xi32>) -> tensor<4xi32>
  %0 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%bytes : tensor<4xi8>) outs(%fill : tensor<4xi32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// The last element is %x, so the result is no splat.
func.func @unknown_padding(%p: tensor<3x2xf32>, %x: f32) -> tensor<3x2xf32> {
  %ones = arith.constant dense<1.0> : tensor<5xf32>
  %0 = linalg.pack %ones padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<5xf32> -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}

// Only the diagonal is copied.
func.func @diagonal(%a: tensor<4x4xf32>, %b: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<4x4xf32>) outs(%b : tensor<4x4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<4x4xf32>
  return %0 : tensor<4x4xf32>
}

// An unpack cannot drop rows that it does not tile.
func.func @slice_of_untiled(%p: tensor<4x3x2xf32>, %t: tensor<4x6xf32>) -> tensor<1x6xf32> {
  %0 = linalg.unpack %p inner_dims_pos = [1] inner_tiles = [2] into %t : tensor<4x3x2xf32> -> tensor<4x6xf32>
  %1 = tensor.extract_slice %0[0, 0] [1, 6] [1, 1] : tensor<4x6xf32> to tensor<1x6xf32>
  return %1 : tensor<1x6xf32>
}

// What the padding cuts off must not be inserted.
func.func @cutting_pad_into_fill(%t: tensor<4xf32>, %init: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
  %cut = tensor.pad %t low[-1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<4xf32>
  %filled = linalg.fill ins(%x : f32) outs(%init : tensor<8xf32>) -> tensor<8xf32>
  %0 = tensor.insert_slice %cut into %filled[2] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %0 : tensor<8xf32>
}
