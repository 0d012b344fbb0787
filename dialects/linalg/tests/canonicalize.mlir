// RUN: --canonicalize

#id = affine_map<(i) -> (i)>

func.func @identities(%a: tensor<?xf32>, %b: tensor<?xf32>, %m: memref<4xf32>, %none: memref<0xf32>) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %0 = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%a : tensor<?xf32>) outs(%b : tensor<?xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<?xf32>
  %1 = linalg.broadcast ins(%a : tensor<?xf32>) outs(%b : tensor<?xf32>) dimensions = []
  %2 = linalg.transpose ins(%a : tensor<?xf32>) outs(%b : tensor<?xf32>) permutation = [0]
  linalg.copy ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
  linalg.exp ins(%none : memref<0xf32>) outs(%none : memref<0xf32>)
  return %0, %1, %2 : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
}

func.func @buffers(%m: memref<1x4xindex>) {
  %cast = memref.cast %m : memref<1x4xindex> to memref<?x?xindex>
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} outs(%cast : memref<?x?xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %sum = arith.addi %i, %j : index
    linalg.yield %sum : index
  }
  return
}

func.func @sizes(%a: tensor<3x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> (tensor<?x5xf32>, tensor<2x?xf32>) {
  %0 = linalg.matmul ins(%a, %b : tensor<3x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  %1 = tensor.cast %0 : tensor<?x?xf32> to tensor<?x5xf32>
  %2 = linalg.transpose ins(%b : tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) permutation = [1, 0]
  %3 = tensor.cast %2 : tensor<?x?xf32> to tensor<2x?xf32>
  return %1, %3 : tensor<?x5xf32>, tensor<2x?xf32>
}

func.func @users_of_fill(%x: f32, %t: tensor<2x?xf32>, %u: tensor<?x2xf32>, %i: index)
    -> (f32, tensor<?xf32>, tensor<2x1x?xf32>, tensor<4x?xf32>, tensor<3x?xf32>, tensor<?x2xf32>, tensor<2x?xf32>, tensor<2x?xf32>) {
  %fill = linalg.fill ins(%x : f32) outs(%t : tensor<2x?xf32>) -> tensor<2x?xf32>
  %0 = tensor.extract %fill[%i, %i] : tensor<2x?xf32>
  %1 = tensor.collapse_shape %fill [[0, 1]] : tensor<2x?xf32> into tensor<?xf32>
  %2 = tensor.expand_shape %fill [[0, 1], [2]] output_shape [2, 1, %i] : tensor<2x?xf32> into tensor<2x1x?xf32>
  %3 = tensor.concat dim(0) %fill, %fill : (tensor<2x?xf32>, tensor<2x?xf32>) -> tensor<4x?xf32>
  %4 = tensor.pad %fill low[1, %i] high[0, 2] {
  ^bb0(%r: index, %c: index):
    tensor.yield %x : f32
  } : tensor<2x?xf32> to tensor<3x?xf32>
  %5 = linalg.transpose ins(%fill : tensor<2x?xf32>) outs(%u : tensor<?x2xf32>) permutation = [1, 0]
  %6 = linalg.copy ins(%fill : tensor<2x?xf32>) outs(%t : tensor<2x?xf32>) -> tensor<2x?xf32>
  %7 = linalg.copy ins(%t : tensor<2x?xf32>) outs(%fill : tensor<2x?xf32>) -> tensor<2x?xf32>
  return %0, %1, %2, %3, %4, %5, %6, %7
    : f32, tensor<?xf32>, tensor<2x1x?xf32>, tensor<4x?xf32>, tensor<3x?xf32>, tensor<?x2xf32>, tensor<2x?xf32>, tensor<2x?xf32>
}

func.func @padding_into_fill(%x: f32, %part: tensor<2xf32>, %t: tensor<20xf32>, %at: index) -> (tensor<20xf32>, tensor<20xf32>) {
  %fill = linalg.fill ins(%x : f32) outs(%t : tensor<20xf32>) -> tensor<20xf32>
  %padded = tensor.pad %part low[3] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<6xf32>
  %0 = tensor.insert_slice %part into %fill[0] [2] [1] : tensor<2xf32> into tensor<20xf32>
  %1 = tensor.insert_slice %padded into %0[2] [6] [1] : tensor<6xf32> into tensor<20xf32>
  %2 = tensor.insert_slice %padded into %fill[%at] [6] [1] : tensor<6xf32> into tensor<20xf32>
  return %1, %2 : tensor<20xf32>, tensor<20xf32>
}

func.func @chains(%m: tensor<2x?xf32>, %a: tensor<2x4x?xf32>, %b: tensor<?x2x4xf32>, %c: tensor<4x?x2xf32>, %d: tensor<5x2x4x?xf32>)
    -> (tensor<4x?x2xf32>, tensor<?x2x4xf32>, tensor<5x2x4x?xf32>) {
  %0 = linalg.transpose ins(%a : tensor<2x4x?xf32>) outs(%b : tensor<?x2x4xf32>) permutation = [2, 0, 1]
  %1 = linalg.transpose ins(%0 : tensor<?x2x4xf32>) outs(%c : tensor<4x?x2xf32>) permutation = [2, 0, 1]
  %2 = linalg.broadcast ins(%m : tensor<2x?xf32>) outs(%a : tensor<2x4x?xf32>) dimensions = [1]
  %3 = linalg.transpose ins(%2 : tensor<2x4x?xf32>) outs(%b : tensor<?x2x4xf32>) permutation = [2, 0, 1]
  %4 = linalg.broadcast ins(%m : tensor<2x?xf32>) outs(%a : tensor<2x4x?xf32>) dimensions = [1]
  %5 = linalg.broadcast ins(%4 : tensor<2x4x?xf32>) outs(%d : tensor<5x2x4x?xf32>) dimensions = [0]
  return %1, %3, %5 : tensor<4x?x2xf32>, tensor<?x2x4xf32>, tensor<5x2x4x?xf32>
}

func.func @inverses(%t: tensor<6xf32>, %p: tensor<3x2xf32>, %x: f32) -> (tensor<6xf32>, tensor<3x2xf32>) {
  %0 = linalg.pack %t padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<6xf32> -> tensor<3x2xf32>
  %1 = linalg.unpack %0 outer_dims_perm = [0] inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<3x2xf32> -> tensor<6xf32>
  %2 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<3x2xf32> -> tensor<6xf32>
  %3 = linalg.pack %2 inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<6xf32> -> tensor<3x2xf32>
  return %1, %3 : tensor<6xf32>, tensor<3x2xf32>
}

func.func @uniform(%t: tensor<5xf32>, %p: tensor<3x2xf32>, %q: tensor<3x2xf32>, %x: f32) -> (tensor<3x2xf32>, tensor<5xf32>, tensor<3x2xf32>) {
  %one = arith.constant 1.0 : f32
  %ones = arith.constant dense<1.0> : tensor<5xf32>
  %0 = linalg.pack %ones padding_value(%one : f32) inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<5xf32> -> tensor<3x2xf32>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<3x2xf32> -> tensor<5xf32>
  %fill = linalg.fill ins(%x : f32) outs(%t : tensor<5xf32>) -> tensor<5xf32>
  %2 = linalg.pack %fill padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [2] into %q : tensor<5xf32> -> tensor<3x2xf32>
  return %0, %1, %2 : tensor<3x2xf32>, tensor<5xf32>, tensor<3x2xf32>
}

func.func @packed_sizes(%t: tensor<7x?xf32>, %u: tensor<?x?xf32>, %p: tensor<?x?x2xf32>, %q: tensor<?x7x2xf32>)
    -> (tensor<?x?x2xf32>, tensor<?x?xf32>, tensor<7x?xf32>) {
  %0 = linalg.pack %t outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %p : tensor<7x?xf32> -> tensor<?x?x2xf32>
  %1 = linalg.unpack %q outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %u : tensor<?x7x2xf32> -> tensor<?x?xf32>
  %two = arith.constant 2 : index
  %cast = tensor.cast %q : tensor<?x7x2xf32> to tensor<?x7x?xf32>
  %2 = linalg.unpack %cast outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [%two] into %t : tensor<?x7x?xf32> -> tensor<7x?xf32>
  return %0, %1, %2 : tensor<?x?x2xf32>, tensor<?x?xf32>, tensor<7x?xf32>
}

func.func @unpack_destination(%p: tensor<3x4xf32>, %t: tensor<12xf32>, %x: f32) -> tensor<9xf32> {
  %fill = linalg.fill ins(%x : f32) outs(%t : tensor<12xf32>) -> tensor<12xf32>
  %0 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %fill : tensor<3x4xf32> -> tensor<12xf32>
  %1 = tensor.extract_slice %0[0] [9] [1] : tensor<12xf32> to tensor<9xf32>
  return %1 : tensor<9xf32>
}

func.func @casts_of_operands(%a: tensor<2x3xf32>, %b: tensor<?x?xf32>) -> (tensor<?x?xf32>, tensor<?x?xf32>) {
  %cast = tensor.cast %a : tensor<2x3xf32> to tensor<?x?xf32>
  %0 = linalg.transpose ins(%cast : tensor<?x?xf32>) outs(%b : tensor<?x?xf32>) permutation = [1, 0]
  %1 = linalg.exp ins(%cast : tensor<?x?xf32>) outs(%b : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %0, %1 : tensor<?x?xf32>, tensor<?x?xf32>
}

func.func @identity_with_other_encoding(%t: tensor<8xf32>, %init: tensor<8xf32, "fast">) -> tensor<8xf32, "fast"> {
  %0 = linalg.broadcast ins(%t : tensor<8xf32>) outs(%init : tensor<8xf32, "fast">) dimensions = []
  return %0 : tensor<8xf32, "fast">
}

func.func @sizes_from_before_a_cast(%t: tensor<?x4xf32>, %init: tensor<2x?xf32>) -> tensor<2x?xf32> {
  %vague = tensor.cast %t : tensor<?x4xf32> to tensor<?x?xf32>
  %0 = linalg.exp ins(%vague : tensor<?x?xf32>) outs(%init : tensor<2x?xf32>) -> tensor<2x?xf32>
  return %0 : tensor<2x?xf32>
}
