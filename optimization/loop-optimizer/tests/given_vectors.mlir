// RUN: --optimize-loops=stress=1

// The lanes of this vector are not iterations, so the loop stays as it is.
func.func @lanes(%v: vector<4xf32>, %out: memref<64xf32>) {
  affine.for %i = 0 to 64 {
    %sum = vector.reduction <add>, %v : vector<4xf32> into f32
    affine.store %sum, %out[%i] : memref<64xf32>
  }
  return
}
