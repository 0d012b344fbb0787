// RUN: --linalg-fuse-elementwise-ops

#same = affine_map<(i, j) -> (i, j)>
#flip = affine_map<(i, j) -> (j, i)>
#row = affine_map<(i, j) -> (i)>
#line = affine_map<(i) -> (i)>

func.func @into_a_reduction(%a: tensor<4x?xindex>, %t: tensor<?x4xindex>, %sums: tensor<?xindex>) -> tensor<?xindex> {
  %p = linalg.generic {indexing_maps = [#same, #flip], iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<4x?xindex>) outs(%t : tensor<?x4xindex>) {
  ^bb0(%x: index, %o: index):
    %i = linalg.index 0 : index
    %y = arith.muli %x, %i : index
    linalg.yield %y : index
  } -> tensor<?x4xindex>
  %r = linalg.generic {indexing_maps = [#same, #row], iterator_types = ["parallel", "reduction"]}
      ins(%p : tensor<?x4xindex>) outs(%sums : tensor<?xindex>) {
  ^bb0(%x: index, %o: index):
    %y = arith.addi %x, %o : index
    linalg.yield %y : index
  } -> tensor<?xindex>
  return %r : tensor<?xindex>
}

// Fused, each element of %b would be added to once for each column.
func.func @updated_then_broadcast(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4x3xf32> {
  %p = linalg.generic {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
      ins(%a : tensor<4xf32>) outs(%b : tensor<4xf32>) {
  ^bb0(%x: f32, %o: f32):
    %y = arith.addf %x, %o : f32
    linalg.yield %y : f32
  } -> tensor<4xf32>
  %e = tensor.empty() : tensor<4x3xf32>
  %r = linalg.generic {indexing_maps = [#row, #same], iterator_types = ["parallel", "parallel"]}
      ins(%p : tensor<4xf32>) outs(%e : tensor<4x3xf32>) {
  ^bb0(%x: f32, %o: f32):
    linalg.yield %x : f32
  } -> tensor<4x3xf32>
  return %r : tensor<4x3xf32>
}

// The rest of %t is part of the result.
func.func @diagonal(%a: tensor<4xf32>, %t: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %r = linalg.generic {indexing_maps = [#line, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<4xf32>) outs(%t : tensor<4x4xf32>) {
  ^bb0(%x: f32, %o: f32):
    linalg.yield %x : f32
  } -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}

func.func @known_and_repeated_inputs(%a: tensor<4xf32>, %v: f32) -> tensor<4xf32> {
  %two = arith.constant dense<2.0> : tensor<4xf32>
  %filled = linalg.fill ins(%v : f32) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  %r:2 = linalg.generic {indexing_maps = [#line, #line, #line, #line, #line, #line], iterator_types = ["parallel"]}
      ins(%a, %two, %filled, %a : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>)
      outs(%a, %a : tensor<4xf32>, tensor<4xf32>) {
  ^bb0(%w: f32, %x: f32, %y: f32, %z: f32, %o: f32, %unused: f32):
    %p = arith.mulf %w, %x : f32
    %q = arith.subf %y, %z : f32
    %s = arith.addf %p, %q : f32
    %t = arith.addf %unused, %w : f32
    linalg.yield %s, %t : f32, f32
  } -> (tensor<4xf32>, tensor<4xf32>)
  return %r#0 : tensor<4xf32>
}

func.func @between_reshapes(%a: tensor<2x3xindex>) -> tensor<2x3xindex> {
  %flat = tensor.collapse_shape %a [[0, 1]] : tensor<2x3xindex> into tensor<6xindex>
  %e = tensor.empty() : tensor<6xindex>
  %r = linalg.generic {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
      ins(%flat : tensor<6xindex>) outs(%e : tensor<6xindex>) {
  ^bb0(%x: index, %o: index):
    %i = linalg.index 0 : index
    %y = arith.addi %x, %i : index
    linalg.yield %y : index
  } -> tensor<6xindex>
  %back = tensor.expand_shape %r [[0, 1]] output_shape [2, 3] : tensor<6xindex> into tensor<2x3xindex>
  return %back : tensor<2x3xindex>
}

func.func @padding_between_reshapes(%a: tensor<2x3x4xf32>, %v: f32) -> tensor<6x2x3xf32> {
  %flat = tensor.collapse_shape %a [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %padded = tensor.pad %flat low[0, 1] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %v : f32
  } : tensor<6x4xf32> to tensor<6x6xf32>
  %split = tensor.expand_shape %padded [[0], [1, 2]] output_shape [6, 2, 3] : tensor<6x6xf32> into tensor<6x2x3xf32>
  return %split : tensor<6x2x3xf32>
}

func.func @transposed_constant(%t: tensor<3x1x2xi8>) -> tensor<3x1x2xi8> {
  %c = arith.constant dense<[[[1, 2, 3]], [[4, 5, 6]]]> : tensor<2x1x3xi8>
  %r = linalg.transpose ins(%c : tensor<2x1x3xi8>) outs(%t : tensor<3x1x2xi8>) permutation = [2, 1, 0]
  return %r : tensor<3x1x2xi8>
}

// Fused, the store would happen once for each column.
func.func @side_effect(%a: tensor<4xf32>, %log: memref<f32>) -> tensor<4x3xf32> {
  %t = tensor.empty() : tensor<4xf32>
  %p = linalg.generic {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
      ins(%a : tensor<4xf32>) outs(%t : tensor<4xf32>) {
  ^bb0(%x: f32, %o: f32):
    memref.store %x, %log[] : memref<f32>
    linalg.yield %x : f32
  } -> tensor<4xf32>
  %e = tensor.empty() : tensor<4x3xf32>
  %r = linalg.generic {indexing_maps = [#row, #same], iterator_types = ["parallel", "parallel"]}
      ins(%p : tensor<4xf32>) outs(%e : tensor<4x3xf32>) {
  ^bb0(%x: f32, %o: f32):
    linalg.yield %x : f32
  } -> tensor<4x3xf32>
  return %r : tensor<4x3xf32>
}
