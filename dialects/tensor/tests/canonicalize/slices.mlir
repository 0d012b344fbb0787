// RUN: --allow-unregistered-dialect --canonicalize

func.func @constants(%t: tensor<8x8xf32>, %s: tensor<?xf32>) -> (tensor<?xf32>, tensor<8x8xf32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %0 = tensor.extract_slice %t[%c1, %c2] [1, %c3] [%c1, %c2] : tensor<8x8xf32> to tensor<?xf32>
  %1 = tensor.insert_slice %s into %t[%c1, 0] [%c3, 1] [%c2, 1] : tensor<?xf32> into tensor<8x8xf32>
  return %0, %1 : tensor<?xf32>, tensor<8x8xf32>
}

func.func @round_trips(%t: tensor<8xf32>, %s: tensor<2xf32>, %none: tensor<0xf32>, %i: index) -> (tensor<2xf32>, tensor<8xf32>, tensor<8xf32>) {
  %all = tensor.extract_slice %t[0] [8] [1] : tensor<8xf32> to tensor<8xf32>
  %once = tensor.insert_slice %s into %all[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %0 = tensor.extract_slice %once[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %old = tensor.extract_slice %t[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %1 = tensor.insert_slice %old into %once[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %2 = tensor.insert_slice %none into %t[%i] [0] [1] : tensor<0xf32> into tensor<8xf32>
  return %0, %1, %2 : tensor<2xf32>, tensor<8xf32>, tensor<8xf32>
}

func.func @casts(%t: tensor<8xf32>, %s: tensor<2xf32>, %n: index) -> (tensor<3xf32>, tensor<?xf32>) {
  %vague = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %part = tensor.extract_slice %vague[1] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  %0 = tensor.cast %part : tensor<?xf32> to tensor<3xf32>
  %source = tensor.cast %s : tensor<2xf32> to tensor<?xf32>
  %1 = tensor.insert_slice %source into %vague[1] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  return %0, %1 : tensor<3xf32>, tensor<?xf32>
}

func.func @splats(%at: tensor<3x1xindex>) -> (tensor<2xi8>, tensor<3xi8>) {
  %ones = arith.constant dense<1> : tensor<8xi8>
  %0 = tensor.extract_slice %ones[1] [2] [3] : tensor<8xi8> to tensor<2xi8>
  %1 = tensor.gather %ones[%at] gather_dims([0]) : (tensor<8xi8>, tensor<3x1xindex>) -> tensor<3xi8>
  return %0, %1 : tensor<2xi8>, tensor<3xi8>
}

func.func @needless_padding(%t: tensor<4xf32>, %x: f32) -> (tensor<?xf32>, tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %0 = tensor.pad %t low[%c0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<?xf32>
  %1 = tensor.pad %t nofold low[0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<4xf32>
  return %0, %1 : tensor<?xf32>, tensor<4xf32>
}

func.func @static_padding(%t: tensor<4xf32>, %x: f32, %n: index) -> (tensor<?xf32>, tensor<9xf32>) {
  %c1 = arith.constant 1 : index
  %vague = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %0 = tensor.pad %vague low[%c1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %padded = tensor.pad %t low[0] high[%n] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<?xf32>
  %1 = tensor.cast %padded : tensor<?xf32> to tensor<9xf32>
  return %0, %1 : tensor<?xf32>, tensor<9xf32>
}

func.func @padded_twice(%t: tensor<?xf32>, %x: f32, %n: index, %m: index) -> (tensor<?xf32>) {
  %once = tensor.pad %t low[%m] high[%n] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %0 = tensor.pad %once low[2] high[%m] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %0 : tensor<?xf32>
}

func.func @padded_tiles(%t: tensor<32x32xf32>, %rows: index, %columns: index, %below: index, %right: index) -> (tensor<8x4xf32>) {
  %zero = arith.constant 0.0 : f32
  %band = tensor.extract_slice %t[4, 0] [%rows, 32] [1, 1] : tensor<32x32xf32> to tensor<?x32xf32>
  %full = tensor.pad %band low[0, 0] high[%below, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<?x32xf32> to tensor<8x32xf32>
  %tile = tensor.extract_slice %full[0, 2] [8, %columns] [1, 1] : tensor<8x32xf32> to tensor<8x?xf32>
  %0 = tensor.pad %tile low[0, 0] high[0, %right] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<8x?xf32> to tensor<8x4xf32>
  return %0 : tensor<8x4xf32>
}
