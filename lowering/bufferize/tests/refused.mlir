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
