// RUN: --one-shot-bufferize

func.func @build(%t: tensor<?xindex>, %n: index) -> tensor<?xindex> {
  %0 = tensor.from_elements %n, %n : tensor<2xindex>
  %1 = tensor.splat %n[%n] : tensor<?xindex>
  %2 = tensor.generate %n {
  ^bb0(%i: index):
    %element = tensor.extract %t[%i] : tensor<?xindex>
    tensor.yield %element : index
  } : tensor<?xindex>
  %3 = tensor.pad %0 low[1] high[%n] {
  ^bb0(%i: index):
    tensor.yield %n : index
  } : tensor<2xindex> to tensor<?xindex>
  %4 = tensor.concat dim(0) %1, %2, %3 : (tensor<?xindex>, tensor<?xindex>, tensor<?xindex>) -> tensor<?xindex>
  return %4 : tensor<?xindex>
}

func.func @empty_parts(%t: tensor<2xf32>, %none: tensor<0xf32>, %x: f32) -> (tensor<2xf32>, tensor<3xf32>) {
  %joined = tensor.concat dim(0) %t, %none : (tensor<2xf32>, tensor<0xf32>) -> tensor<2xf32>
  %padded = tensor.pad %none low[3] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<0xf32> to tensor<3xf32>
  return %joined, %padded : tensor<2xf32>, tensor<3xf32>
}
