// RUN:

func.func @tensors(%n: index, %t: tensor<?xf32> {bufferization.writable = false}, %m: memref<?xf32>) {
  %0 = bufferization.alloc_tensor(%n) size_hint=%n {memory_space = 1 : i64} : tensor<?xf32>
  %1 = bufferization.alloc_tensor() copy(%t) : tensor<?xf32>
  %2 = bufferization.materialize_in_destination %t in %0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.materialize_in_destination %2 in restrict writable %m : (tensor<?xf32>, memref<?xf32>) -> ()
  %3 = bufferization.to_tensor %m restrict writable : memref<?xf32> to tensor<?xf32>
  %4 = bufferization.to_buffer %3 read_only : tensor<?xf32> to memref<?xf32, strided<[?], offset: ?>>
  bufferization.dealloc_tensor %1 : tensor<?xf32>
  return
}

func.func @buffers(%m: memref<?xf32>, %c: i1) {
  %0 = bufferization.clone %m {bufferization.manual_deallocation} : memref<?xf32> to memref<?xf32>
  %1:2 = bufferization.dealloc (%0 : memref<?xf32>) if (%c) retain (%m, %0 : memref<?xf32>, memref<?xf32>)
  %2 = bufferization.dealloc retain (%m : memref<?xf32>)
  bufferization.dealloc
  return
}
