// RUN: --outline-threaded-loops

// Constants are copied, other values are passed, and the inner loop stays a loop.
func.func @fill(%buffer: memref<?x8xf32>, %value: f32, %from: index, %to: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  scf.parallel (%i) = (%from) to (%to) step (%c3) {
    scf.parallel (%j) = (%c0) to (%c8) step (%c1) {
      memref.store %value, %buffer[%i, %j] : memref<?x8xf32>
    } {terrace.threaded}
  } {terrace.threaded}
  return
}

func.func @left_alone(%buffer: memref<8x8xf32>, %value: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
    memref.store %value, %buffer[%i, %i] : memref<8x8xf32>
  }
  scf.parallel (%i, %j) = (%c0, %c0) to (%c8, %c8) step (%c1, %c1) {
    memref.store %value, %buffer[%i, %j] : memref<8x8xf32>
  } {terrace.threaded}
  return
}
