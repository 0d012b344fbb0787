// RUN: --convert-arith-to-llvm --finalize-memref-to-llvm

// The bound is a symbol only while its buffer and its dimension can be seen.
func.func @size_as_bound(%n: index) {
  %first = arith.constant 0 : index
  affine.for %i = 0 to 4 {
    %m = memref.alloc(%n) : memref<?xf32>
    %size = memref.dim %m, %first : memref<?xf32>
    affine.for %j = 0 to %size {
    }
  }
  return
}

func.func @absent_entries(%x: f32) -> f32 {
  %0 = sparse_tensor.unary %x : f32 to f32 present = {} absent = {
    %one = arith.constant 1.0 : f32
    sparse_tensor.yield %one : f32
  }
  return %0 : f32
}
