module {
  func.func @making(%arg0: f32, %arg1: index) {
    %0 = tensor.empty(%arg1) : tensor<2x?xf32>
    %from_elements = tensor.from_elements %arg0, %arg0 : tensor<1x2xf32>
    %from_elements_0 = tensor.from_elements  : tensor<0xf32>
    %splat = tensor.splat %arg0 : tensor<4xf32>
    %splat_1 = tensor.splat %arg0[%arg1] : tensor<?xf32>
    %generated = tensor.generate %arg1 {
    ^bb0(%arg2: index):
      tensor.yield %arg2 : index
    } {note} : tensor<?xindex>
    return
  }
  func.func @elements(%arg0: tensor<4x?xf32>, %arg1: tensor<3x1xi32>, %arg2: index) {
    %dim = tensor.dim %arg0, %arg2 : tensor<4x?xf32>
    %rank = tensor.rank %arg0 : tensor<4x?xf32>
    %extracted = tensor.extract %arg0[%arg2, %arg2] : tensor<4x?xf32>
    %inserted = tensor.insert %extracted into %arg0[%arg2, %arg2] : tensor<4x?xf32>
    %gather = tensor.gather %arg0[%arg1] gather_dims([0]) : (tensor<4x?xf32>, tensor<3x1xi32>) -> tensor<3x?xf32>
    %scatter = tensor.scatter %gather into %arg0[%arg1] scatter_dims([0]) unique : (tensor<3x?xf32>, tensor<4x?xf32>, tensor<3x1xi32>) -> tensor<4x?xf32>
    return
  }
  func.func @slices(%arg0: tensor<4x?xf32>, %arg1: f32, %arg2: index) {
    %extracted_slice = tensor.extract_slice %arg0[%arg2, 0] [1, %arg2] [1, 2] : tensor<4x?xf32> to tensor<?xf32>
    %inserted_slice = tensor.insert_slice %extracted_slice into %arg0[3, %arg2] [1, %arg2] [1, %arg2] : tensor<?xf32> into tensor<4x?xf32>
    %padded = tensor.pad %extracted_slice nofold low[1] high[%arg2] {
    ^bb0(%arg3: index):
      tensor.yield %arg1 : f32
    } : tensor<?xf32> to tensor<?xf32>
    %concat = tensor.concat dim(0) %arg0, %inserted_slice : (tensor<4x?xf32>, tensor<4x?xf32>) -> tensor<8x?xf32>
    return
  }
  func.func @shapes(%arg0: tensor<4x?xf32>, %arg1: tensor<1x1xf32>, %arg2: tensor<?xindex>, %arg3: index) {
    %cast = tensor.cast %arg0 : tensor<4x?xf32> to tensor<*xf32>
    %0 = tensor.bitcast %arg0 : tensor<4x?xf32> to tensor<4x?xui32>
    %reshape = tensor.reshape %arg0(%arg2) : (tensor<4x?xf32>, tensor<?xindex>) -> tensor<*xf32>
    %expanded = tensor.expand_shape %arg0 [[0, 1], [2]] output_shape [2, 2, %arg3] : tensor<4x?xf32> into tensor<2x2x?xf32>
    %collapsed = tensor.collapse_shape %arg1 [] : tensor<1x1xf32> into tensor<f32>
    return
  }
}

