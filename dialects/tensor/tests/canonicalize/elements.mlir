// RUN: --allow-unregistered-dialect --canonicalize

func.func @constants(%i: index) -> (tensor<2xindex>, tensor<3xf32>, f32, index, i8) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %one = arith.constant 1.0 : f32
  %list = tensor.from_elements %c1, %c2 : tensor<2xindex>
  %ones = tensor.splat %one : tensor<3xf32>
  %same = tensor.insert %one into %ones[%i] : tensor<3xf32>
  %any = tensor.extract %ones[%i] : tensor<3xf32>
  %second = tensor.extract %list[%c1] : tensor<2xindex>
  %sparse = arith.constant sparse<[[1]], [7]> : tensor<4xi8>
  %absent = tensor.extract %sparse[%c2] : tensor<4xi8>
  return %list, %same, %any, %second, %absent : tensor<2xindex>, tensor<3xf32>, f32, index, i8
}

func.func @complex_constants() -> (tensor<2xcomplex<f32>>, complex<f32>) {
  %c1 = arith.constant 1 : index
  %z = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  %pair = tensor.from_elements %z, %z : tensor<2xcomplex<f32>>
  %table = arith.constant dense<[(3.0, 4.0), (5.0, 6.0)]> : tensor<2xcomplex<f32>>
  %last = tensor.extract %table[%c1] : tensor<2xcomplex<f32>>
  return %pair, %last : tensor<2xcomplex<f32>>, complex<f32>
}

func.func @known_elements(%x: f32, %y: f32, %t: tensor<2xf32>, %ints: tensor<2xi32>, %i: index) -> (f32, f32, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %list = tensor.from_elements %x, %x, %y, %x : tensor<2x2xf32>
  %0 = tensor.extract %list[%c1, %c0] : tensor<2x2xf32>
  %changed = tensor.insert %x into %t[%c1] : tensor<2xf32>
  %1 = tensor.extract %changed[%c1] : tensor<2xf32>
  %indices = arith.index_cast %ints : tensor<2xi32> to tensor<2xindex>
  %2 = tensor.extract %indices[%i] : tensor<2xindex>
  return %0, %1, %2 : f32, f32, index
}

func.func @generated(%i: index) -> (tensor<?xindex>, index) {
  %c5 = arith.constant 5 : index
  %squares = tensor.generate %c5 {
  ^bb0(%at: index):
    %square = arith.muli %at, %at : index
    tensor.yield %square : index
  } : tensor<?xindex>
  %one = tensor.extract %squares[%i] : tensor<?xindex>
  return %squares, %one : tensor<?xindex>, index
}

func.func @sizes(%n: index, %t: tensor<?xf32>, %shape: tensor<2xi32>, %x: f32) -> (index, index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %empty = tensor.empty(%c3, %n) : tensor<?x?xf32>
  %0 = tensor.dim %empty, %c0 : tensor<?x?xf32>
  %1 = tensor.dim %empty, %c1 : tensor<?x?xf32>
  %changed = tensor.insert %x into %t[%n] : tensor<?xf32>
  %2 = tensor.dim %changed, %c0 : tensor<?xf32>
  %part = tensor.extract_slice %t[0] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  %3 = tensor.dim %part, %c0 : tensor<?xf32>
  %new = tensor.reshape %t(%shape) : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %4 = tensor.dim %new, %n : tensor<?x?xf32>
  %5 = tensor.rank %new : tensor<?x?xf32>
  return %0, %1, %2, %3, %4, %5 : index, index, index, index, index, index
}

func.func @casts(%t: tensor<?x?xi32>, %four: tensor<4xf32>, %x: f32, %n: index) -> (tensor<?x3xi32>, tensor<?x?xi32>, tensor<4xf32>, tensor<?xf32>) {
  %unranked = tensor.cast %t : tensor<?x?xi32> to tensor<*xi32>
  %0 = tensor.cast %unranked : tensor<*xi32> to tensor<2x?xi32>
  %1 = tensor.cast %0 : tensor<2x?xi32> to tensor<?x3xi32>
  %floats = tensor.bitcast %t : tensor<?x?xi32> to tensor<?x?xf32>
  %2 = tensor.bitcast %floats : tensor<?x?xf32> to tensor<?x?xi32>
  %empty = tensor.empty(%n) : tensor<?xf32>
  %3 = tensor.cast %empty : tensor<?xf32> to tensor<4xf32>
  %vague = tensor.cast %four : tensor<4xf32> to tensor<?xf32>
  %4 = tensor.insert %x into %vague[%n] : tensor<?xf32>
  return %1, %2, %3, %4 : tensor<?x3xi32>, tensor<?x?xi32>, tensor<4xf32>, tensor<?xf32>
}

func.func @concatenations(%a: tensor<2x?xf32>, %b: tensor<3x4xf32>) -> (tensor<?x?xf32>, tensor<?x4xf32>) {
  %0 = tensor.concat dim(0) %a, %b : (tensor<2x?xf32>, tensor<3x4xf32>) -> tensor<?x?xf32>
  %1 = tensor.concat dim(1) %b : (tensor<3x4xf32>) -> tensor<?x4xf32>
  return %0, %1 : tensor<?x?xf32>, tensor<?x4xf32>
}

func.func @sizes_along_a_chain(%t: tensor<?xf32>, %x: f32, %i: index) -> (index, index) {
  %once = tensor.insert %x into %t[%i] : tensor<?xf32>
  %twice = tensor.insert %x into %once[%i] : tensor<?xf32>
  %0 = tensor.dim %twice, %i : tensor<?xf32>
  %thrice = tensor.insert %x into %twice[%i] : tensor<?xf32>
  %1 = tensor.dim %thrice, %i : tensor<?xf32>
  return %0, %1 : index, index
}
