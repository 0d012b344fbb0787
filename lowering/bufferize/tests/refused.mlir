// RUN: --one-shot-bufferize=bufferize-function-boundaries --split-input-file --verify-diagnostics

func.func @f(%t: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{run --convert-elementwise-to-linalg first}}
  %0 = arith.addf %t, %t : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  // expected-error @+1 {{its old elements are needed later}}
  %0 = bufferization.materialize_in_destination %a in %b : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0, %b : tensor<4xf32>, tensor<4xf32>
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{if it is used as a value}}
  %0 = func.constant @f : (tensor<4xf32>) -> ()
  return
}

// -----

func.func @f(%t: tensor<0xf32>) -> tensor<f32> {
  // expected-error @+1 {{only sizes of 1 match a tensor of rank 0}}
  %0 = tensor.collapse_shape %t [] : tensor<0xf32> into tensor<f32>
  return %0 : tensor<f32>
}
