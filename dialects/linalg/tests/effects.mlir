// RUN: --loop-invariant-code-motion --cse

// Ops on tensors leave the loop and merge. Those on buffers, and a pack whose tiles may not fit, stay.
func.func @f(%t: tensor<4xf32>, %p: tensor<?x?xf32>, %m: memref<4xf32>, %x: f32, %n: index)
    -> (tensor<4xf32>, tensor<4xf32>, tensor<?x?xf32>) {
  %results:3 = scf.for %i = %n to %n step %n iter_args(%a = %t, %b = %t, %c = %p) -> (tensor<4xf32>, tensor<4xf32>, tensor<?x?xf32>) {
    %0 = linalg.exp ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
    %1 = linalg.exp ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
    %2 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [%n] into %p : tensor<4xf32> -> tensor<?x?xf32>
    linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
    linalg.softmax dimension(0) ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
    scf.yield %0, %1, %2 : tensor<4xf32>, tensor<4xf32>, tensor<?x?xf32>
  }
  return %results#0, %results#1, %results#2 : tensor<4xf32>, tensor<4xf32>, tensor<?x?xf32>
}
