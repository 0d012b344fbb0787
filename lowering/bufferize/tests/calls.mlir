// RUN: --one-shot-bufferize=bufferize-function-boundaries

func.func @caller(%t: tensor<2xf32>, %i: index, %x: f32) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  call @look(%t) : (tensor<2xf32>) -> ()
  // Only the first of these needs a copy.
  %0 = call @set(%t, %i, %x) : (tensor<2xf32>, index, f32) -> tensor<2xf32>
  %1 = call @set(%t, %i, %x) : (tensor<2xf32>, index, f32) -> tensor<2xf32>
  %table = call @table() : () -> tensor<2xf32>
  %2 = tensor.insert %x into %table[%i] : tensor<2xf32>
  return %0, %1, %2 : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}

func.func private @look(tensor<2xf32> {bufferization.access = "read"})

func.func @set(%t: tensor<2xf32>, %i: index, %x: f32) -> tensor<2xf32> {
  %0 = tensor.insert %x into %t[%i] : tensor<2xf32>
  return %0 : tensor<2xf32>
}

func.func @table() -> tensor<2xf32> {
  %0 = arith.constant dense<1.0> : tensor<2xf32>
  return %0 : tensor<2xf32>
}

func.func @recursive(%t: tensor<2xf32>, %c: i1) -> tensor<2xf32> {
  %0 = scf.if %c -> tensor<2xf32> {
    %1 = func.call @recursive(%t, %c) : (tensor<2xf32>, i1) -> tensor<2xf32>
    scf.yield %1 : tensor<2xf32>
  } else {
    %1 = arith.constant dense<1.0> : tensor<2xf32>
    scf.yield %1 : tensor<2xf32>
  }
  return %0 : tensor<2xf32>
}
