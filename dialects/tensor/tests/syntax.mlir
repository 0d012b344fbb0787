// RUN:

func.func @making(%x: f32, %n: index) {
  %empty = tensor.empty(%n) : tensor<2x?xf32>
  %list = tensor.from_elements %x, %x : tensor<1x2xf32>
  %none = tensor.from_elements : tensor<0xf32>
  %fixed = tensor.splat %x : tensor<4xf32>
  %sized = tensor.splat %x[%n] : tensor<?xf32>
  %counting = tensor.generate %n {
  ^bb0(%i: index):
    tensor.yield %i : index
  } {note} : tensor<?xindex>
  return
}

func.func @elements(%t: tensor<4x?xf32>, %at: tensor<3x1xi32>, %i: index) {
  %size = tensor.dim %t, %i : tensor<4x?xf32>
  %rank = tensor.rank %t : tensor<4x?xf32>
  %x = tensor.extract %t[%i, %i] : tensor<4x?xf32>
  %changed = tensor.insert %x into %t[%i, %i] : tensor<4x?xf32>
  %rows = tensor.gather %t[%at] gather_dims([0]) : (tensor<4x?xf32>, tensor<3x1xi32>) -> tensor<3x?xf32>
  %back = tensor.scatter %rows into %t[%at] scatter_dims([0]) unique
      : (tensor<3x?xf32>, tensor<4x?xf32>, tensor<3x1xi32>) -> tensor<4x?xf32>
  return
}

func.func @slices(%t: tensor<4x?xf32>, %x: f32, %i: index) {
  %row = tensor.extract_slice %t[%i, 0] [1, %i] [1, 2] : tensor<4x?xf32> to tensor<?xf32>
  %back = tensor.insert_slice %row into %t[3, %i] [1, %i] [1, %i] : tensor<?xf32> into tensor<4x?xf32>
  %wider = tensor.pad %row nofold low[1] high[%i] {
  ^bb0(%at: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %both = tensor.concat dim(0) %t, %back : (tensor<4x?xf32>, tensor<4x?xf32>) -> tensor<8x?xf32>
  return
}

func.func @shapes(%t: tensor<4x?xf32>, %one: tensor<1x1xf32>, %shape: tensor<?xindex>, %n: index) {
  %vague = tensor.cast %t : tensor<4x?xf32> to tensor<*xf32>
  %bits = tensor.bitcast %t : tensor<4x?xf32> to tensor<4x?xui32>
  %any = tensor.reshape %t(%shape) : (tensor<4x?xf32>, tensor<?xindex>) -> tensor<*xf32>
  %split = tensor.expand_shape %t [[0, 1], [2]] output_shape [2, 2, %n] : tensor<4x?xf32> into tensor<2x2x?xf32>
  %scalar = tensor.collapse_shape %one [] : tensor<1x1xf32> into tensor<f32>
  return
}
