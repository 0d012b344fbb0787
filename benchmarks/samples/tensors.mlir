func.func @padded_residual(%x: tensor<30x62xf32>, %skip: tensor<32x64xf32>, %gain: tensor<32x64xf32>) -> tensor<32x64xf32> {
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[1, 1] high[1, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<30x62xf32> to tensor<32x64xf32>
  %scaled = arith.mulf %padded, %gain : tensor<32x64xf32>
  %sum = arith.addf %scaled, %skip : tensor<32x64xf32>
  %result = math.tanh %sum : tensor<32x64xf32>
  return %result : tensor<32x64xf32>
}
