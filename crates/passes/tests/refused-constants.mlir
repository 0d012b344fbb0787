// RUN: --sccp
// RUN: --mem2reg
// RUN: --inline=default-pipeline=
// RUN: --canonicalize

// In each function a pass finds that the step is 0, which it cannot be if it is written as a constant.
func.func @folded(%n: index, %buffer: memref<?xindex>) {
  %zero = arith.constant 0 : index
  %step = arith.muli %n, %zero : index
  scf.parallel (%i) = (%zero) to (%n) step (%step) {
    memref.store %i, %buffer[%i] : memref<?xindex>
  }
  return
}

func.func @loaded(%n: index, %buffer: memref<?xindex>) {
  %zero = arith.constant 0 : index
  %slot = memref.alloca() : memref<index>
  memref.store %zero, %slot[] : memref<index>
  %step = memref.load %slot[] : memref<index>
  scf.parallel (%i) = (%zero) to (%n) step (%step) {
    memref.store %i, %buffer[%i] : memref<?xindex>
  }
  return
}

func.func private @fill(%n: index, %step: index, %buffer: memref<?xindex>) {
  scf.parallel (%i) = (%step) to (%n) step (%step) {
    memref.store %i, %buffer[%i] : memref<?xindex>
  }
  return
}

func.func @passed(%n: index, %buffer: memref<?xindex>) {
  %zero = arith.constant 0 : index
  call @fill(%n, %zero, %buffer) : (index, index, memref<?xindex>) -> ()
  return
}
