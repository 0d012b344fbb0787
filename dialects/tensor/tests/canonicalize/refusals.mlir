// RUN: --allow-unregistered-dialect --canonicalize

// Each of these is wrong only at run time, so it must stay valid.
func.func @contradictions(%t: tensor<4xf32>, %x: f32) -> (f32, tensor<?xf32>, tensor<?xf32>, tensor<?x2xf32>, tensor<5xf32>, tensor<?xf32>) {
  %cm9 = arith.constant -9 : index
  %cm3 = arith.constant -3 : index
  %cm1 = arith.constant -1 : index
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %list = tensor.from_elements %x, %x, %x, %x : tensor<2x2xf32>
  %0 = tensor.extract %list[%c0, %c2] : tensor<2x2xf32>
  %1 = tensor.empty(%cm3) : tensor<?xf32>
  %2 = tensor.extract_slice %t[2] [%c3] [1] : tensor<4xf32> to tensor<?xf32>
  %vague = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %3 = tensor.expand_shape %vague [[0, 1]] output_shape [%cm1, 2] : tensor<?xf32> into tensor<?x2xf32>
  %4 = tensor.pad %vague low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<5xf32>
  %5 = tensor.pad %t low[%cm9] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<?xf32>
  return %0, %1, %2, %3, %4, %5 : f32, tensor<?xf32>, tensor<?xf32>, tensor<?x2xf32>, tensor<5xf32>, tensor<?xf32>
}

func.func @huge_constant() -> (tensor<10000000000xindex>) {
  %c1 = arith.constant 1 : index
  %zeros = arith.constant dense<0> : tensor<10000000000xindex>
  %0 = tensor.insert %c1 into %zeros[%c1] : tensor<10000000000xindex>
  return %0 : tensor<10000000000xindex>
}

// The dimension that was dropped stays the one that is dropped.
func.func @rank_reduction(%t: tensor<8x8x8xf32>, %n: index) -> (tensor<?x?xf32>) {
  %c1 = arith.constant 1 : index
  %0 = tensor.extract_slice %t[0, 0, 0] [%c1, %n, 1] [1, 1, 1] : tensor<8x8x8xf32> to tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// What is cut off does not come back.
func.func @cutting(%t: tensor<4xf32>, %x: f32) -> (tensor<5xf32>) {
  %0 = tensor.pad %t low[1] high[-1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<4xf32>
  %1 = tensor.pad %0 low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<5xf32>
  return %1 : tensor<5xf32>
}

func.func @encoding_is_kept(%a: tensor<?x4xf32, "tag">, %b: tensor<3x?xf32, "tag">) -> (tensor<?x?xf32, "tag">) {
  %0 = tensor.concat dim(0) %a, %b : (tensor<?x4xf32, "tag">, tensor<3x?xf32, "tag">) -> tensor<?x?xf32, "tag">
  return %0 : tensor<?x?xf32, "tag">
}
