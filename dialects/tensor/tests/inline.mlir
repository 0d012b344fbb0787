// RUN: --inline=default-pipeline=

func.func private @each_op(%t: tensor<?xf32>, %x: f32, %n: index) -> f32 {
  %rank = tensor.rank %t : tensor<?xf32>
  %size = tensor.dim %t, %n : tensor<?xf32>
  %empty = tensor.empty(%size) : tensor<?xf32>
  %splat = tensor.splat %x[%rank] : tensor<?xf32>
  %made = tensor.generate %n {
  ^bb0(%i: index):
    %element = tensor.extract %t[%i] : tensor<?xf32>
    tensor.yield %element : f32
  } : tensor<?xf32>
  %padded = tensor.pad %made low[1] high[%n] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %joined = tensor.concat dim(0) %padded, %splat : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %slice = tensor.extract_slice %joined[1] [%n] [2] : tensor<?xf32> to tensor<?xf32>
  %filled = tensor.insert_slice %slice into %empty[0] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  %at = tensor.from_elements %n : tensor<1xindex>
  %rows = tensor.expand_shape %at [[0, 1]] output_shape [1, 1] : tensor<1xindex> into tensor<1x1xindex>
  %shape = tensor.collapse_shape %rows [[0, 1]] : tensor<1x1xindex> into tensor<1xindex>
  %picked = tensor.gather %filled[%rows] gather_dims([0]) : (tensor<?xf32>, tensor<1x1xindex>) -> tensor<1xf32>
  %placed = tensor.scatter %picked into %t[%rows] scatter_dims([0]) unique
    : (tensor<1xf32>, tensor<?xf32>, tensor<1x1xindex>) -> tensor<?xf32>
  %reshaped = tensor.reshape %placed(%shape) : (tensor<?xf32>, tensor<1xindex>) -> tensor<?xf32>
  %bits = tensor.bitcast %reshaped : tensor<?xf32> to tensor<?xi32>
  %known = tensor.cast %reshaped : tensor<?xf32> to tensor<4xf32>
  %changed = tensor.insert %x into %known[%n] : tensor<4xf32>
  %result = tensor.extract %changed[%rank] : tensor<4xf32>
  return %result : f32
}

func.func @into_nested_regions(%t: tensor<?xf32>, %x: f32, %n: index) -> tensor<?xf32> {
  %last = affine.for %j = 0 to 4 iter_args(%carried = %t) -> tensor<?xf32> {
    %next = tensor.generate %n {
    ^bb0(%i: index):
      %element = func.call @each_op(%carried, %x, %i) : (tensor<?xf32>, f32, index) -> f32
      tensor.yield %element : f32
    } : tensor<?xf32>
    affine.yield %next : tensor<?xf32>
  }
  return %last : tensor<?xf32>
}
