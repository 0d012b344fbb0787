// RUN: --canonicalize --allow-unregistered-dialect --split-input-file

// In a graph region, such as a module, an op may use its own result. Rewriting must leave that alone.

%i = "toy.make"() : () -> tensor<2x2xf32>
%0 = linalg.copy ins(%0 : tensor<2x2xf32>) outs(%0 : tensor<2x2xf32>) -> tensor<2x2xf32>
"toy.use"(%0) : (tensor<2x2xf32>) -> ()

// -----

%i = "toy.make"() : () -> tensor<2x2x2xf32>
%0 = linalg.transpose ins(%0 : tensor<2x2x2xf32>) outs(%i : tensor<2x2x2xf32>) permutation = [1, 2, 0]
"toy.use"(%0) : (tensor<2x2x2xf32>) -> ()

// -----

%i = "toy.make"() : () -> tensor<2xf32>
%0 = linalg.broadcast ins(%0 : tensor<2xf32>) outs(%i : tensor<2xf32>) dimensions = []
"toy.use"(%0) : (tensor<2xf32>) -> ()

// -----

%x = "toy.make"() : () -> f32
%i = "toy.make"() : () -> tensor<2xf32>
%0 = linalg.fill ins(%x : f32) outs(%0 : tensor<2xf32>) -> tensor<2xf32>
%1 = linalg.copy ins(%i : tensor<2xf32>) outs(%0 : tensor<2xf32>) -> tensor<2xf32>
%2 = tensor.expand_shape %0 [[0, 1]] output_shape [1, 2] : tensor<2xf32> into tensor<1x2xf32>
"toy.use"(%1, %2) : (tensor<2xf32>, tensor<1x2xf32>) -> ()

// -----

%c = arith.constant 0 : index
%i = "toy.make"() : () -> tensor<2xf32>
%0 = linalg.fill ins(%x : f32) outs(%i : tensor<2xf32>) -> tensor<2xf32>
%x = tensor.extract %0[%c] : tensor<2xf32>
"toy.use"(%x) : (f32) -> ()

// -----

%i = "toy.make"() : () -> tensor<2xf32>
%j = "toy.make"() : () -> tensor<1x2xf32>
%0 = linalg.pack %1 inner_dims_pos = [0] inner_tiles = [2] into %j : tensor<2xf32> -> tensor<1x2xf32>
%1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [2] into %i : tensor<1x2xf32> -> tensor<2xf32>
"toy.use"(%1) : (tensor<2xf32>) -> ()

// -----

// Without the cast, the sizes would contradict each other in plain sight.
func.func @f(%a: memref<5xf32>, %d: memref<4xf32>) {
  %c = memref.cast %a : memref<5xf32> to memref<?xf32>
  linalg.exp ins(%c : memref<?xf32>) outs(%d : memref<4xf32>)
  linalg.softmax dimension(0) ins(%c : memref<?xf32>) outs(%d : memref<4xf32>)
  return
}

// -----

// The tile turns out to be 0, so the caller must never get here.
func.func @tile_of_nothing(%t: tensor<8xf32>, %d: tensor<?x?xf32>, %n: index) -> tensor<?x?xf32> {
  %tile = arith.subi %n, %n : index
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [%tile] into %d : tensor<8xf32> -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// -----

func.func @padding_past_the_end(%t: tensor<?xf32>, %d: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %padded = tensor.pad %t low[4] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<4xf32>
  %wide = tensor.empty() : tensor<6xf32>
  %filled = linalg.fill ins(%x : f32) outs(%wide : tensor<6xf32>) -> tensor<6xf32>
  %0 = tensor.insert_slice %padded into %filled[2] [4] [1] : tensor<4xf32> into tensor<6xf32>
  "toy.use"(%0) : (tensor<6xf32>) -> ()
  return %d : tensor<4xf32>
}
