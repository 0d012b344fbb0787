// RUN: --optimize-loops=stress=1

// Anybody may call this with buffers that overlap, so the original stays behind a check.
func.func @open(%from: memref<8xf32>, %to: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %x = affine.load %from[%i] : memref<8xf32>
    affine.store %x, %to[%i] : memref<8xf32>
  }
  return
}

// The only call proves that these do not.
func.func private @proved(%from: memref<8xf32>, %to: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %x = affine.load %from[7 - %i] : memref<8xf32>
    affine.store %x, %to[%i] : memref<8xf32>
  }
  return
}

func.func @caller(%from: memref<8xf32>) -> memref<8xf32> {
  %to = memref.alloc() : memref<8xf32>
  call @proved(%from, %to) : (memref<8xf32>, memref<8xf32>) -> ()
  return %to : memref<8xf32>
}
