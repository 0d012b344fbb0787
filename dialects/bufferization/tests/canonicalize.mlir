// RUN: --canonicalize

func.func @round_trips(%t: tensor<4xf32>, %m: memref<4xf32>) -> (tensor<4xf32>, memref<4xf32, strided<[?], offset: ?>>) {
  %0 = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  %1 = bufferization.to_tensor %0 : memref<4xf32> to tensor<4xf32>
  %2 = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %3 = bufferization.to_buffer %2 : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  return %1, %3 : tensor<4xf32>, memref<4xf32, strided<[?], offset: ?>>
}

func.func @layout_needs_copy(%m: memref<?xf32, strided<[?]>>) -> memref<?xf32> {
  %0 = bufferization.to_tensor %m : memref<?xf32, strided<[?]>> to tensor<?xf32>
  %1 = bufferization.to_buffer %0 : tensor<?xf32> to memref<?xf32>
  return %1 : memref<?xf32>
}

func.func @loads(%t: tensor<4xf32>, %i: index) -> (f32, f32, index) {
  %cast = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %0 = bufferization.to_buffer %cast read_only : tensor<?xf32> to memref<?xf32>
  %1 = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  %2 = memref.load %0[%i] : memref<?xf32>
  %3 = memref.load %1[%i] : memref<4xf32>
  %4 = memref.dim %0, %i : memref<?xf32>
  return %2, %3, %4 : f32, f32, index
}

func.func @sizes(%n: index) -> (tensor<?x?xf32>, index) {
  %c1 = arith.constant 1 : index
  %0 = bufferization.alloc_tensor(%c1, %n) : tensor<?x?xf32>
  %1 = tensor.dim %0, %c1 : tensor<?x?xf32>
  return %0, %1 : tensor<?x?xf32>, index
}

func.func @clone(%m: memref<4xf32>) -> memref<4xf32> {
  %0 = bufferization.clone %m : memref<4xf32> to memref<4xf32>
  memref.dealloc %m : memref<4xf32>
  return %0 : memref<4xf32>
}

func.func @dealloc(%m: memref<4xf32>, %r: memref<4xf32>, %a: i1, %b: i1) -> (i1, i1) {
  %false = arith.constant false
  %unused = memref.alloc() : memref<4xf32>
  %0:2 = bufferization.dealloc (%m, %m, %r, %unused : memref<4xf32>, memref<4xf32>, memref<4xf32>, memref<4xf32>)
    if (%a, %b, %false, %a) retain (%r, %r : memref<4xf32>, memref<4xf32>)
  return %0#0, %0#1 : i1, i1
}

func.func @load_after_store(%t: tensor<4xf32>, %i: index, %x: f32) -> f32 {
  %0 = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  memref.store %x, %0[%i] : memref<4xf32>
  %1 = memref.load %0[%i] : memref<4xf32>
  return %1 : f32
}
