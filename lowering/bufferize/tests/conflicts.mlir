// RUN: --one-shot-bufferize='bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map'

// Each function here needs exactly one copy.

func.func @read_after_write(%t: tensor<4xf32>, %i: index, %x: f32) -> (tensor<4xf32>, f32) {
  %0 = tensor.insert %x into %t[%i] : tensor<4xf32>
  %1 = tensor.extract %t[%i] : tensor<4xf32>
  return %0, %1 : tensor<4xf32>, f32
}

func.func @constant(%i: index, %x: f32) -> tensor<2xf32> {
  %0 = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %1 = tensor.insert %x into %0[%i] : tensor<2xf32>
  return %1 : tensor<2xf32>
}

func.func @read_in_next_iteration(%t: tensor<4xf32>, %n: index, %x: f32) {
  scf.for %i = %n to %n step %n {
    %0 = tensor.insert %x into %t[%i] : tensor<4xf32>
    %1 = tensor.extract %0[%n] : tensor<4xf32>
    vector.print %1 : f32
  }
  return
}

func.func @only_the_row(%t: tensor<8x8xf32>, %i: index, %x: f32) -> (tensor<8x8xf32>, f32) {
  %row = tensor.extract_slice %t[%i, 0] [1, 8] [1, 1] : tensor<8x8xf32> to tensor<8xf32>
  %0 = tensor.insert %x into %t[%i, %i] : tensor<8x8xf32>
  %1 = tensor.extract %row[%i] : tensor<8xf32>
  return %0, %1 : tensor<8x8xf32>, f32
}

func.func @matmul_onto_input(%t: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %0 = linalg.matmul ins(%t, %t : tensor<4x4xf32>, tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %0 : tensor<4x4xf32>
}

func.func @writes_only_the_diagonal(%t: tensor<4x4xf32> {bufferization.writable = false}, %x: f32) -> tensor<4x4xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(d) -> (d, d)>], iterator_types = ["parallel"]} outs(%t : tensor<4x4xf32>) {
  ^bb0(%old: f32):
    linalg.yield %x : f32
  } -> tensor<4x4xf32>
  return %0 : tensor<4x4xf32>
}

func.func @gaps_between_rows(%t: tensor<4x4xf32>, %i: index) -> f32 {
  %0 = tensor.extract_slice %t[0, 0] [2, 2] [1, 1] : tensor<4x4xf32> to tensor<2x2xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  %2 = tensor.extract %1[%i] : tensor<4xf32>
  return %2 : f32
}

func.func @layout_hidden_by_rank(%t: tensor<*xf32>, %shape: tensor<1xindex>, %n: index) -> tensor<2x2xf32> {
  %0 = tensor.reshape %t(%shape) : (tensor<*xf32>, tensor<1xindex>) -> tensor<4xf32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [%n, 2] : tensor<4xf32> into tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}
