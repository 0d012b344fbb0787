// RUN: --outline-linalg-kernels=runtime --canonicalize

#all = affine_map<(n, c, h, w) -> (n, c, h, w)>
#channel = affine_map<(n, c, h, w) -> (c)>
#scale = {indexing_maps = [#channel, #all], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}

// Both ops share a function, which has one loop for the channels and one for the rest.
func.func @shared(%x: memref<1x128x7x7xf32>, %y: memref<1x128x7x7xf32>, %factors: memref<128xf32>) {
  linalg.generic #scale ins(%factors : memref<128xf32>) outs(%x : memref<1x128x7x7xf32>) {
  ^body(%a: f32, %b: f32):
    %product = arith.mulf %a, %b : f32
    linalg.yield %product : f32
  }
  linalg.generic #scale ins(%factors : memref<128xf32>) outs(%y : memref<1x128x7x7xf32>) {
  ^body(%a: f32, %b: f32):
    %product = arith.mulf %a, %b : f32
    linalg.yield %product : f32
  }
  return
}

// The runtime takes the fill and the convolution, but not the product, whose flags allow nothing.
func.func @products(%x: memref<8x131xf64>, %w: memref<4x8x3xf64>, %y: memref<4x64xf64>, %m: memref<16x16xf64>) {
  %zero = arith.constant 0.0 : f64
  linalg.fill ins(%zero : f64) outs(%y : memref<4x64xf64>)
  linalg.generic {
    indexing_maps = [
      affine_map<(f, i, c, k) -> (c, i * 2 + k + 1)>, affine_map<(f, i, c, k) -> (f, c, k)>, affine_map<(f, i, c, k) -> (f, i)>
    ],
    iterator_types = ["parallel", "parallel", "reduction", "reduction"]
  } ins(%x, %w : memref<8x131xf64>, memref<4x8x3xf64>) outs(%y : memref<4x64xf64>) {
  ^body(%a: f64, %b: f64, %total: f64):
    %product = arith.mulf %a, %b fastmath<contract> : f64
    %sum = arith.addf %product, %total fastmath<reassoc, contract> : f64
    linalg.yield %sum : f64
  }
  linalg.matmul ins(%m, %m : memref<16x16xf64>, memref<16x16xf64>) outs(%m : memref<16x16xf64>)
  return
}
