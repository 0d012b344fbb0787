// RUN: --allow-unregistered-dialect --canonicalize

func.func @expanded_twice(%t: tensor<?xf32>, %n: index, %m: index) -> (tensor<?x2x3xf32>, tensor<?xf32>) {
  %once = tensor.expand_shape %t [[0, 1]] output_shape [%n, 6] : tensor<?xf32> into tensor<?x6xf32>
  %0 = tensor.expand_shape %once [[0], [1, 2]] output_shape [%n, 2, 3] : tensor<?x6xf32> into tensor<?x2x3xf32>
  %1 = tensor.collapse_shape %once [[0, 1]] : tensor<?x6xf32> into tensor<?xf32>
  return %0, %1 : tensor<?x2x3xf32>, tensor<?xf32>
}

func.func @collapse_of_expansion(%t: tensor<?x6xf32>, %n: index, %m: index) -> (tensor<5x?x6xf32>, tensor<?xf32>, tensor<?x?xf32>) {
  %parts = tensor.expand_shape %t [[0, 1, 2, 3], [4]] output_shape [5, %n, %m, 2, 6] : tensor<?x6xf32> into tensor<5x?x?x2x6xf32>
  %0 = tensor.collapse_shape %parts [[0], [1, 2, 3], [4]] : tensor<5x?x?x2x6xf32> into tensor<5x?x6xf32>
  %1 = tensor.collapse_shape %parts [[0, 1, 2, 3, 4]] : tensor<5x?x?x2x6xf32> into tensor<?xf32>
  %2 = tensor.collapse_shape %parts [[0, 1], [2, 3, 4]] : tensor<5x?x?x2x6xf32> into tensor<?x?xf32>
  return %0, %1, %2 : tensor<5x?x6xf32>, tensor<?xf32>, tensor<?x?xf32>
}

func.func @expansion_of_collapse(%t: tensor<?x2x3x1xf32>, %n: index) -> (tensor<?x6xf32>, tensor<?x3xf32>, tensor<?x2xf32>, tensor<?x7x2x3x1xf32>) {
  %flat = tensor.collapse_shape %t [[0, 1, 2, 3]] : tensor<?x2x3x1xf32> into tensor<?xf32>
  %0 = tensor.expand_shape %flat [[0, 1]] output_shape [%n, 6] : tensor<?xf32> into tensor<?x6xf32>
  %1 = tensor.expand_shape %flat [[0, 1]] output_shape [%n, 3] : tensor<?xf32> into tensor<?x3xf32>
  %2 = tensor.expand_shape %flat [[0, 1]] output_shape [%n, 2] : tensor<?xf32> into tensor<?x2xf32>
  %3 = tensor.expand_shape %flat [[0, 1, 2, 3, 4]] output_shape [%n, 7, 2, 3, 1] : tensor<?xf32> into tensor<?x7x2x3x1xf32>
  return %0, %1, %2, %3 : tensor<?x6xf32>, tensor<?x3xf32>, tensor<?x2xf32>, tensor<?x7x2x3x1xf32>
}

func.func @through_rank_zero(%t: tensor<1x1x1xf32>) -> (tensor<1x1xf32>) {
  %scalar = tensor.collapse_shape %t [] : tensor<1x1x1xf32> into tensor<f32>
  %0 = tensor.expand_shape %scalar [] output_shape [1, 1] : tensor<f32> into tensor<1x1xf32>
  return %0 : tensor<1x1xf32>
}

func.func @made_in_the_new_shape(%x: i8, %y: i8) -> (tensor<2x2xi8>, tensor<4xi8>, tensor<1x2xi8>) {
  %table = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi8>
  %0 = tensor.expand_shape %table [[0, 1]] output_shape [2, 2] : tensor<4xi8> into tensor<2x2xi8>
  %splat = tensor.splat %x : tensor<2x2xi8>
  %1 = tensor.collapse_shape %splat [[0, 1]] : tensor<2x2xi8> into tensor<4xi8>
  %list = tensor.from_elements %x, %y : tensor<2xi8>
  %2 = tensor.expand_shape %list [[0, 1]] output_shape [1, 2] : tensor<2xi8> into tensor<1x2xi8>
  return %0, %1, %2 : tensor<2x2xi8>, tensor<4xi8>, tensor<1x2xi8>
}

func.func @casts(%t: tensor<6x4xf32>) -> (tensor<?xf32>, tensor<?x3x4xf32>) {
  %c2 = arith.constant 2 : index
  %vague = tensor.cast %t : tensor<6x4xf32> to tensor<?x4xf32>
  %0 = tensor.collapse_shape %vague [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %1 = tensor.expand_shape %vague [[0, 1], [2]] output_shape [%c2, 3, 4] : tensor<?x4xf32> into tensor<?x3x4xf32>
  return %0, %1 : tensor<?xf32>, tensor<?x3x4xf32>
}

func.func @own_shape(%t: tensor<?x4xf32>, %flat: tensor<1xindex>) -> (tensor<?x4xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %rows = tensor.dim %t, %c0 : tensor<?x4xf32>
  %shape = tensor.from_elements %rows, %c4 : tensor<2xindex>
  %once = tensor.reshape %t(%flat) : (tensor<?x4xf32>, tensor<1xindex>) -> tensor<?xf32>
  %0 = tensor.reshape %once(%shape) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x4xf32>
  return %0 : tensor<?x4xf32>
}
