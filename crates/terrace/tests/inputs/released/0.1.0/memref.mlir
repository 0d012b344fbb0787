module {
  memref.global "private" constant @table : memref<2xi32> = dense<[3, 5]> {alignment = 16 : i64}
  memref.global @scratch : memref<4xf32> = uninitialized
  memref.global "private" @external : memref<f64>
  func.func @allocations(%arg0: index, %arg1: f32) -> f32 {
    %alloc = memref.alloc(%arg0) {alignment = 64 : i64} : memref<?xf32>
    %alloc_0 = memref.alloc()[%arg0] : memref<4xf32, strided<[1], offset: ?>>
    %0 = memref.realloc %alloc(%arg0) : memref<?xf32> to memref<?xf32>
    %1 = memref.realloc %0 : memref<?xf32> to memref<8xf32>
    memref.dealloc %1 : memref<8xf32>
    %2 = memref.get_global @table : memref<2xi32>
    memref.alloca_scope  {
      %alloca = memref.alloca() : memref<f32, 3>
    } {note}
    %3 = memref.alloca_scope  -> (f32) {
      memref.alloca_scope.return %arg1 : f32
    }
    return %3 : f32
  }
  func.func @accesses(%arg0: memref<4x?xf32>, %arg1: memref<8xf32, 1>, %arg2: memref<1xi32>, %arg3: index) {
    %0 = memref.load %arg0[%arg3, %arg3] {nontemporal = true} : memref<4x?xf32>
    memref.store %0, %arg0[%arg3, %arg3] {alignment = 4 : i64} : memref<4x?xf32>
    memref.copy %arg0, %arg0 : memref<4x?xf32> to memref<4x?xf32>
    %1 = memref.atomic_rmw maximumf %0, %arg1[%arg3] : (f32, memref<8xf32, 1>) -> f32
    %2 = memref.generic_atomic_rmw %arg1[%arg3] : memref<8xf32, 1> {
    ^bb0(%arg4: f32):
      %3 = arith.addf %arg4, %arg4 : f32
      memref.atomic_yield %3 : f32
    } {note}
    memref.prefetch %arg1[%arg3], write, locality<2>, instr : memref<8xf32, 1>
    memref.prefetch %arg1[%arg3], read, locality<0>, data : memref<8xf32, 1>
    memref.dma_start %arg0[%arg3, %arg3], %arg1[%arg3], %arg3, %arg2[%arg3] : memref<4x?xf32>, memref<8xf32, 1>, memref<1xi32>
    memref.dma_start %arg1[%arg3], %arg0[%arg3, %arg3], %arg3, %arg2[%arg3], %arg3, %arg3 : memref<8xf32, 1>, memref<4x?xf32>, memref<1xi32>
    memref.dma_wait %arg2[%arg3], %arg3 : memref<1xi32>
    return
  }
  func.func @metadata(%arg0: memref<4x?xf32>, %arg1: memref<f32>, %arg2: index) {
    %dim = memref.dim {note} %arg0, %arg2 : memref<4x?xf32>
    %0 = memref.rank %arg0 : memref<4x?xf32>
    %intptr = memref.extract_aligned_pointer_as_index %arg0 : memref<4x?xf32> -> index
    %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<4x?xf32> -> memref<f32>, index, index, index, index, index
    %base_buffer_0, %offset_1 = memref.extract_strided_metadata %arg1 : memref<f32> -> memref<f32>, index
    %assume_align = memref.assume_alignment %arg0, 32 : memref<4x?xf32>
    %1:2 = memref.distinct_objects %arg0, %arg1 : memref<4x?xf32>, memref<f32>
    return
  }
  func.func @views(%arg0: memref<4x6xf32>, %arg1: memref<96xi8>, %arg2: memref<1xindex>, %arg3: index) {
    %cast = memref.cast %arg0 : memref<4x6xf32> to memref<*xf32>
    %memspacecast = memref.memory_space_cast %arg0 : memref<4x6xf32> to memref<4x6xf32, 2>
    %reinterpret_cast = memref.reinterpret_cast %cast to offset: [%arg3], sizes: [2, %arg3], strides: [%arg3, 1] : memref<*xf32> to memref<2x?xf32, strided<[?, 1], offset: ?>>
    %subview = memref.subview %arg0[0, 5] [2, 1] [2, 1] : memref<4x6xf32> to memref<2xf32, strided<[12], offset: 5>>
    %reshape = memref.reshape %arg0(%arg2) : (memref<4x6xf32>, memref<1xindex>) -> memref<24xf32>
    %expand_shape = memref.expand_shape %subview [[0, 1]] output_shape [2, 1] : memref<2xf32, strided<[12], offset: 5>> into memref<2x1xf32, strided<[12, 12], offset: 5>>
    %collapse_shape = memref.collapse_shape %arg0 [[0, 1]] : memref<4x6xf32> into memref<24xf32>
    %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<4x6xf32> to memref<6x4xf32, strided<[1, 6]>>
    %view = memref.view %arg1[%arg3][%arg3] : memref<96xi8> to memref<?x2xf32>
    return
  }
  func.func @unit_stride_is_the_identity(%arg0: memref<6xf32, strided<[1]>>) {
    %expand_shape = memref.expand_shape %arg0 [[0, 1]] output_shape [2, 3] : memref<6xf32, strided<[1]>> into memref<2x3xf32>
    return
  }
}

