// RUN:

memref.global "private" constant @table : memref<2xi32> = dense<[3, 5]> {alignment = 16 : i64}
memref.global @scratch : memref<4xf32> = uninitialized
memref.global "private" @external : memref<f64>

func.func @allocations(%n: index, %x: f32) -> f32 {
  %heap = memref.alloc(%n) {alignment = 64 : i64} : memref<?xf32>
  %shifted = memref.alloc()[%n] : memref<4xf32, strided<[1], offset: ?>>
  %longer = memref.realloc %heap(%n) : memref<?xf32> to memref<?xf32>
  %fixed = memref.realloc %longer : memref<?xf32> to memref<8xf32>
  memref.dealloc %fixed : memref<8xf32>
  %table = memref.get_global @table : memref<2xi32>
  memref.alloca_scope {
    %stack = memref.alloca() : memref<f32, 3>
  } {note}
  %r = memref.alloca_scope -> f32 {
    memref.alloca_scope.return %x : f32
  }
  return %r : f32
}

func.func @accesses(%m: memref<4x?xf32>, %far: memref<8xf32, 1>, %tag: memref<1xi32>, %i: index) {
  %x = memref.load %m[%i, %i] {nontemporal = true} : memref<4x?xf32>
  memref.store %x, %m[%i, %i] {alignment = 4 : i64, nontemporal = false} : memref<4x?xf32>
  memref.copy %m, %m : memref<4x?xf32> to memref<4x?xf32>
  %old = memref.atomic_rmw maximumf %x, %far[%i] : (f32, memref<8xf32, 1>) -> f32
  %older = memref.generic_atomic_rmw %far[%i] : memref<8xf32, 1> {
  ^bb0(%current: f32):
    %twice = arith.addf %current, %current : f32
    memref.atomic_yield %twice : f32
  } {note}
  memref.prefetch %far[%i], write, locality<2>, instr : memref<8xf32, 1>
  memref.prefetch %far[%i], read, locality<0>, data : memref<8xf32, 1>
  memref.dma_start %m[%i, %i], %far[%i], %i, %tag[%i] : memref<4x?xf32>, memref<8xf32, 1>, memref<1xi32>
  memref.dma_start %far[%i], %m[%i, %i], %i, %tag[%i], %i, %i : memref<8xf32, 1>, memref<4x?xf32>, memref<1xi32>
  memref.dma_wait %tag[%i], %i : memref<1xi32>
  return
}

func.func @metadata(%m: memref<4x?xf32>, %scalar: memref<f32>, %i: index) {
  %size = memref.dim {note} %m, %i : memref<4x?xf32>
  %rank = memref.rank %m : memref<4x?xf32>
  %address = memref.extract_aligned_pointer_as_index %m : memref<4x?xf32> -> index
  %parts:6 = memref.extract_strided_metadata %m : memref<4x?xf32> -> memref<f32>, index, index, index, index, index
  %few:2 = memref.extract_strided_metadata %scalar : memref<f32> -> memref<f32>, index
  %aligned = memref.assume_alignment %m, 32 : memref<4x?xf32>
  %apart:2 = memref.distinct_objects %m, %scalar : memref<4x?xf32>, memref<f32>
  return
}

func.func @views(%m: memref<4x6xf32>, %bytes: memref<96xi8>, %shape: memref<1xindex>, %i: index) {
  %vague = memref.cast %m : memref<4x6xf32> to memref<*xf32>
  %far = memref.memory_space_cast %m : memref<4x6xf32> to memref<4x6xf32, 2>
  %new = memref.reinterpret_cast %vague to offset: [%i], sizes: [2, %i], strides: [%i, 1]
      : memref<*xf32> to memref<2x?xf32, strided<[?, 1], offset: ?>>
  %column = memref.subview %m[0, 5] [2, 1] [2, 1] : memref<4x6xf32> to memref<2xf32, strided<[12], offset: 5>>
  %flat = memref.reshape %m(%shape) : (memref<4x6xf32>, memref<1xindex>) -> memref<24xf32>
  %split = memref.expand_shape %column [[0, 1]] output_shape [2, 1]
      : memref<2xf32, strided<[12], offset: 5>> into memref<2x1xf32, strided<[12, 12], offset: 5>>
  %merged = memref.collapse_shape %m [[0, 1]] : memref<4x6xf32> into memref<24xf32>
  %turned = memref.transpose %m (row, column) -> (column, row) : memref<4x6xf32> to memref<6x4xf32, strided<[1, 6]>>
  %typed = memref.view %bytes[%i][%i] : memref<96xi8> to memref<?x2xf32>
  return
}

func.func @unit_stride_is_the_identity(%m: memref<6xf32, strided<[1]>>) {
  %split = memref.expand_shape %m [[0, 1]] output_shape [2, 3] : memref<6xf32, strided<[1]>> into memref<2x3xf32>
  return
}
