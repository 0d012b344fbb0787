// RUN: --optimize-loops

func.func private @source() -> memref<?xf64>

// A copy gets two vectors and a scalar remainder. The later allocation needs no check, although it escapes.
func.func @copy(%count: index) -> memref<?xf64> {
  %from = call @source() : () -> memref<?xf64>
  %to = memref.alloc(%count) : memref<?xf64>
  affine.for %i = 0 to %count {
    %x = affine.load %from[%i] : memref<?xf64>
    affine.store %x, %to[%i] : memref<?xf64>
  }
  return %to : memref<?xf64>
}

func.func private @view_of(memref<4000xf64>) -> memref<4000xf64>

// What a call gives after the allocation may be that allocation.
func.func @earlier_allocation() {
  %to = memref.alloc() : memref<4000xf64>
  %from = call @view_of(%to) : (memref<4000xf64>) -> memref<4000xf64>
  affine.for %i = 0 to 4000 {
    %x = affine.load %from[%i] : memref<4000xf64>
    affine.store %x, %to[%i] : memref<4000xf64>
  }
  return
}
