// RUN: --mem2reg

// The loaded value turns out to be the counter, which cannot be a symbol.
func.func @promoted(%buffer: memref<?xindex>) {
  affine.for %i = 0 to 10 {
    %slot = memref.alloca() : memref<index>
    memref.store %i, %slot[] : memref<index>
    %loaded = memref.load %slot[] : memref<index>
    %square = affine.apply affine_map<()[s0] -> (s0 * s0)>()[%loaded]
    memref.store %square, %buffer[%i] : memref<?xindex>
  }
  return
}
