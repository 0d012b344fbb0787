// RUN: --split-input-file --convert-to-llvm

memref.global "private" constant @table : memref<2x2xui8> = dense<[[1, 2], [3, 255]]> {alignment = 16}
memref.global @count : memref<index> = dense<7>
memref.global @scratch : memref<8xf32> = uninitialized
memref.global "private" @elsewhere : memref<2xf32>

func.func @read_table(%i: index) -> ui8 {
  %table = memref.get_global @table : memref<2x2xui8>
  %entry = memref.load %table[%i, %i] {nontemporal = true} : memref<2x2xui8>
  return %entry : ui8
}

// -----

// No descriptor is built for a buffer that stays in its function.
func.func @buffers(%n: index, %v: vector<8xf32>) {
  %heap = memref.alloc(%n) : memref<3x?xvector<8xf32>>
  memref.store %v, %heap[%n, %n] : memref<3x?xvector<8xf32>>
  memref.alloca_scope {
    %stack = memref.alloca(%n) : memref<3x?xvector<8xf32>>
    memref.copy %heap, %stack : memref<3x?xvector<8xf32>> to memref<3x?xvector<8xf32>>
  }
  memref.dealloc %heap : memref<3x?xvector<8xf32>>
  return
}

// -----

func.func @views(%bytes: memref<?xi8>, %n: index) -> (f32, index) {
  %view = memref.view %bytes[%n][%n] : memref<?xi8> to memref<2x?xf32>
  %turned = memref.transpose %view (i, j) -> (j, i) : memref<2x?xf32> to memref<?x2xf32, strided<[1, ?]>>
  %size = memref.dim %turned, %n : memref<?x2xf32, strided<[1, ?]>>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %turned
    : memref<?x2xf32, strided<[1, ?]>> -> memref<f32>, index, index, index, index, index
  %backwards = memref.reinterpret_cast %base to offset: [%strides#1], sizes: [2], strides: [-1]
    : memref<f32> to memref<2xf32, strided<[-1], offset: ?>>
  %element = memref.load %backwards[%n] : memref<2xf32, strided<[-1], offset: ?>>
  return %element, %size : f32, index
}

// -----

func.func @unranked(%m: memref<*xf32>, %shape: memref<?xi32>, %i: index) -> index {
  %reshaped = memref.reshape %m(%shape) : (memref<*xf32>, memref<?xi32>) -> memref<*xf32>
  memref.copy %m, %reshaped : memref<*xf32> to memref<*xf32>
  %far = memref.memory_space_cast %reshaped : memref<*xf32> to memref<*xf32, 1>
  %size = memref.dim %far, %i : memref<*xf32, 1>
  return %size : index
}

// -----

func.func @atomics(%m: memref<f32>, %x: f32) -> f32 {
  %aligned = memref.assume_alignment %m, 16 : memref<f32>
  %before = memref.atomic_rmw maxnumf %x, %aligned[] : (f32, memref<f32>) -> f32
  %after = memref.atomic_rmw mulf %before, %m[] : (f32, memref<f32>) -> f32
  return %after : f32
}
