// RUN: --split-input-file --verify-diagnostics

func.func @f(%m: memref<?xf32>) {
  // expected-note @below {{this operand}}
  affine.for %i = 0 to 4 {
    // expected-error @below {{a symbol must be}}
    %0 = affine.load %m[%i + symbol(%i)] : memref<?xf32>
  }
  return
}

// -----

func.func @f(%m: memref<?xf32>) {
  // expected-note @below {{this operand}}
  affine.for %i = 0 to 4 {
    // expected-error @below {{a symbol must be}}
    %0 = affine.load %m[symbol(%i) + %i] : memref<?xf32>
  }
  return
}

// -----

func.func @f() {
  // expected-note @below {{this operand}}
  affine.for %i = 0 to 4 {
    // expected-error @below {{a symbol must be}}
    %0 = affine.apply affine_map<()[s] -> (s + 1)>()[%i]
  }
  return
}

// -----

func.func @f() {
  // expected-note @below {{this operand}}
  affine.for %i = 0 to 4 {
    // expected-error @below {{a symbol must be}}
    affine.for %j = 0 to %i {}
  }
  return
}

// -----

func.func @f(%m: memref<?xf32>, %x: f32) {
  affine.for %i = 0 to 4 {
    // expected-note @below {{this operand}}
    %0 = arith.muli %i, %i : index
    // expected-error @below {{a dimension must be}}
    affine.store %x, %m[%0] : memref<?xf32>
  }
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index) {
  // expected-error @below {{needs 1 subscripts, but is given 2}}
  %0 = affine.load %m[0, %n] : memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<?xf32>) {
  // expected-error @below {{needs a ranked memref}}
  %0 = affine.load %m[0] : tensor<?xf32>
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index) {
  // expected-error @below {{both sides of '*'}}
  %0 = affine.load %m[%n * %n] : memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<?xf32>) {
  // expected-error @below {{must have the same element type}}
  %0 = affine.vector_load %m[0] : memref<?xf32>, vector<4xi32>
  return
}

// -----

func.func @f(%m: memref<?xf32>) {
  // expected-error @below {{expected 'read' or 'write'}}
  affine.prefetch %m[0], both, locality<0>, data : memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index) {
  // expected-error @below {{needs an affine map in its attribute 'tag_map'}}
  "affine.dma_wait"(%m, %n) : (memref<?xf32>, index) -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{needs 1 dimensions, but is given 0}}
  %0 = affine.apply affine_map<(d) -> (d)>()[%n]
  return
}

// -----

func.func @f() {
  // expected-error @below {{its map needs at least one result}}
  %0 = affine.min affine_map<() -> ()>()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{must be positive, but one is 0}}
  %0:2 = affine.delinearize_index %n into (0) : index, index
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{goes with 1 or 2 indices, not 3}}
  %0 = affine.linearize_index [%n, %n, %n] by (2) : index
  return
}

// -----

func.func @f() {
  // expected-error @below {{it needs 'min' before it}}
  affine.for %i = 0 to affine_map<() -> (1, 2)>() {}
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{the step must be an integer constant}}
  affine.for %i = 0 to 4 step %n {}
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{yields 0 values}}
  %0 = affine.for %i = 0 to 4 iter_args(%a = %x) -> f32 {}
  return
}

// -----

func.func @f() {
  // expected-error @below {{has 1 induction variables, but 2 steps}}
  affine.parallel (%i) = (0) to (4) step (1, 1) {}
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{cannot reduce values of type f32}}
  %0 = affine.parallel (%i) = (0) to (4) reduce ("addi") -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f() {
  // expected-note @below {{first used}}
  %0 = arith.addi %i, %i : index
  // expected-error @below {{is used before the region}}
  affine.for %i = 0 to 4 {}
  return
}
