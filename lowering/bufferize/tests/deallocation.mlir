// RUN: --buffer-deallocation-pipeline

func.func @after_last_use(%i: index) -> f32 {
  %0 = memref.alloc() : memref<4xf32>
  %1 = memref.cast %0 : memref<4xf32> to memref<?xf32>
  %2 = memref.load %1[%i] : memref<?xf32>
  %3 = arith.addf %2, %2 : f32
  return %3 : f32
}

func.func @returns_argument_or_new(%m: memref<4xf32>, %c: i1) -> memref<4xf32> {
  %0 = memref.alloc() : memref<4xf32>
  %1 = arith.select %c, %0, %m : memref<4xf32>
  return %1 : memref<4xf32>
}

func.func @new_buffer_each_iteration(%m: memref<4xf32>, %n: index) {
  %0 = scf.for %i = %n to %n step %n iter_args(%old = %m) -> memref<4xf32> {
    %new = memref.alloc() : memref<4xf32>
    memref.copy %old, %new : memref<4xf32> to memref<4xf32>
    scf.yield %new : memref<4xf32>
  }
  return
}

func.func @loop_of_branches(%m: memref<4xf32>, %c: i1) {
  cf.br ^loop
^loop:
  %0 = memref.alloc() : memref<4xf32>
  cf.cond_br %c, ^loop, ^exit
^exit:
  memref.copy %0, %m : memref<4xf32> to memref<4xf32>
  return
}

func.func private @pair() -> (memref<4xf32>, memref<4xf32>)

func.func @results_may_be_one_buffer() {
  %0:2 = call @pair() : () -> (memref<4xf32>, memref<4xf32>)
  return
}

func.func @grows(%m: memref<4xf32>, %n: index) {
  %0 = memref.realloc %m(%n) : memref<4xf32> to memref<?xf32>
  return
}

func.func @manual() {
  %0 = memref.alloc() {bufferization.manual_deallocation} : memref<4xf32>
  memref.dealloc %0 {bufferization.manual_deallocation} : memref<4xf32>
  return
}

// The caller frees a copy, which must have the gaps that the type says.
func.func @returns_view(%m: memref<?x2x3xf32, strided<[?, 8, -1], offset: ?>>)
    -> memref<?x2x3xf32, strided<[?, 8, -1], offset: ?>> {
  return %m : memref<?x2x3xf32, strided<[?, 8, -1], offset: ?>>
}
