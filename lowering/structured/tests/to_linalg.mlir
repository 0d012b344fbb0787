// RUN: --convert-tensor-to-linalg --convert-elementwise-to-linalg --linalg-generalize-named-ops

func.func @elementwise(%a: tensor<?xf32>, %b: tensor<?xf32>, %c: i1) -> tensor<?xi1> {
  %chosen = arith.select %c, %a, %b : tensor<?xf32>
  %less = arith.cmpf olt, %chosen, %b : tensor<?xf32>
  return %less : tensor<?xi1>
}

func.func @paddings(%t: tensor<?xindex>, %n: index) -> (tensor<?xindex>, tensor<?xindex>) {
  %uniform = tensor.pad %t low[%n] high[2] {
  ^bb0(%i: index):
    %nine = arith.constant 9 : index
    tensor.yield %nine : index
  } : tensor<?xindex> to tensor<?xindex>
  %counted = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex> to tensor<?xindex>
  return %uniform, %counted : tensor<?xindex>, tensor<?xindex>
}

func.func @named(%a: tensor<2x3xi8>, %x: tensor<3xi8>, %y: tensor<2xi32>) -> tensor<2xi32> {
  %r = linalg.matvec ins(%a, %x : tensor<2x3xi8>, tensor<3xi8>) outs(%y : tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

func.func @pad_nothing(%none: tensor<0xf32>, %x: f32) -> tensor<3xf32> {
  %padded = tensor.pad %none low[3] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<0xf32> to tensor<3xf32>
  return %padded : tensor<3xf32>
}
