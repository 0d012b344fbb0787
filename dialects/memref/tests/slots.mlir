// RUN: --sroa --mem2reg

func.func @pair(%x: f32) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pair = memref.alloca() : memref<1x2xf32>
  memref.store %x, %pair[%c0, %c1] : memref<1x2xf32>
  %unset = memref.load %pair[%c0, %c0] : memref<1x2xf32>
  %set = memref.load %pair[%c0, %c1] : memref<1x2xf32>
  return %unset, %set : f32, f32
}

func.func @stays_in_memory(%i: index, %x: f32, %list: memref<memref<f32>>) -> (f32, f32, f32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %pair = memref.alloca() : memref<2xf32>
  %anywhere = memref.load %pair[%i] : memref<2xf32>
  %short = memref.alloca() : memref<2xf32>
  %outside = memref.load %short[%c2] : memref<2xf32>
  %escaping = memref.alloca() : memref<f32>
  memref.store %escaping, %list[] : memref<memref<f32>>
  %overlapping = memref.alloca() : memref<3xf32, strided<[0]>>
  memref.store %x, %overlapping[%c0] : memref<3xf32, strided<[0]>>
  %same = memref.load %overlapping[%c2] : memref<3xf32, strided<[0]>>
  return %anywhere, %outside, %same : f32, f32, f32
}
