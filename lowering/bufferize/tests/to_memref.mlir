// RUN: --convert-bufferization-to-memref

func.func @clones(%a: memref<?xf32, strided<[?]>>, %b: memref<*xf32>) -> (memref<?xf32, strided<[?]>>, memref<*xf32>) {
  %0 = bufferization.clone %a : memref<?xf32, strided<[?]>> to memref<?xf32, strided<[?]>>
  %1 = bufferization.clone %b : memref<*xf32> to memref<*xf32>
  return %0, %1 : memref<?xf32, strided<[?]>>, memref<*xf32>
}

func.func @dealloc(%a: memref<4xf32>, %b: memref<4xf32>, %kept: memref<4xf32>, %c: i1) -> i1 {
  %0 = bufferization.dealloc (%a, %b : memref<4xf32>, memref<4xf32>) if (%c, %c) retain (%kept : memref<4xf32>)
  return %0 : i1
}
