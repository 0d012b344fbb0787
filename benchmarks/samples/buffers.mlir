func.func @window(%image: memref<64x64xf32>, %top: index, %i: index, %j: index) -> f32 {
  %part = memref.subview %image[%top, 8] [16, 16] [1, 2] : memref<64x64xf32> to memref<16x16xf32, strided<[64, 2], offset: ?>>
  %pixel = memref.load %part[%i, %j] : memref<16x16xf32, strided<[64, 2], offset: ?>>
  %flat = memref.collapse_shape %image [[0, 1]] : memref<64x64xf32> into memref<4096xf32>
  memref.store %pixel, %flat[%i] : memref<4096xf32>
  return %pixel : f32
}

func.func @append(%list: memref<?xf32>, %size: index, %x: f32) -> memref<?xf32> {
  %one = arith.constant 1 : index
  %larger = arith.addi %size, %one : index
  %grown = memref.realloc %list(%larger) : memref<?xf32> to memref<?xf32>
  memref.store %x, %grown[%size] : memref<?xf32>
  %copy = bufferization.clone %grown : memref<?xf32> to memref<?xf32>
  return %copy : memref<?xf32>
}

func.func @locals(%x: f32, %y: f32, %swaps: i1) -> f32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %pair = memref.alloca() : memref<2xf32>
  %best = memref.alloca() : memref<f32>
  memref.store %x, %pair[%zero] : memref<2xf32>
  memref.store %y, %pair[%one] : memref<2xf32>
  memref.store %x, %best[] : memref<f32>
  cf.cond_br %swaps, ^swap, ^exit
^swap:
  %other = memref.load %pair[%one] : memref<2xf32>
  memref.store %other, %best[] : memref<f32>
  cf.br ^exit
^exit:
  %result = memref.load %best[] : memref<f32>
  return %result : f32
}
