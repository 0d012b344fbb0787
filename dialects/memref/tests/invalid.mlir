// RUN: --split-input-file --allow-unregistered-dialect --verify-diagnostics

func.func @f() {
  // expected-error @+1 {{needs 1 dynamic sizes, not 0}}
  %0 = memref.alloc() : memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs 1 symbols, not 0}}
  %0 = memref.alloca() : memref<2xf32, strided<[?]>>
  return
}

// -----

// expected-error @+1 {{must be inside a function}}
%0 = memref.alloca() : memref<2xf32>

// -----

func.func @f(%m: memref<2xf32, strided<[2]>>) {
  // expected-error @+1 {{must have the identity layout}}
  %0 = memref.realloc %m : memref<2xf32, strided<[2]>> to memref<4xf32>
  return
}

// -----

// expected-error @+1 {{must be a memref of static shape}}
memref.global @g : memref<?xf32>

// -----

// expected-error @+1 {{does not have the shape of}}
"memref.global"() <{sym_name = "g", type = memref<3xi8>, initial_value = dense<1> : tensor<2xi8>}> : () -> ()

// -----

memref.global @table : memref<2xf32>
// expected-error @+1 {{there is no memref.global 'tabel'; did you mean 'table'?}}
%0 = memref.get_global @tabel : memref<2xf32>

// -----

memref.global @table : memref<2xf32>
// expected-error @+1 {{has type memref<2xf32>, not memref<3xf32>}}
%0 = memref.get_global @table : memref<3xf32>

// -----

func.func @f(%m: memref<2x2xf32>, %i: index) {
  // expected-error @+1 {{needs 2 subscripts, not 1}}
  %0 = memref.load %m[%i] : memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<i32>, %x: i32) {
  // expected-error @+1 {{'addf' does not apply to i32}}
  %0 = memref.atomic_rmw addf %x, %m[] : (i32, memref<i32>) -> i32
  return
}

// -----

func.func @f(%m: memref<i32>) {
  %0 = memref.generic_atomic_rmw %m[] : memref<i32> {
  ^bb0(%old: i32):
    // expected-error @+1 {{may touch memory}}
    %new = memref.load %m[] : memref<i32>
    memref.atomic_yield %new : i32
  }
  return
}

// -----

func.func @f(%m: memref<i32>, %x: f32) {
  %0 = memref.generic_atomic_rmw %m[] : memref<i32> {
  ^bb0(%old: i32):
    // expected-error @+1 {{the new element must be i32}}
    memref.atomic_yield %x : f32
  }
  return
}

// -----

func.func @f(%m: memref<i32>) {
  // expected-error @+1 {{expected 'read' or 'write'}}
  memref.prefetch %m[], peek, locality<0>, data : memref<i32>
  return
}

// -----

func.func @f(%m: memref<2xi32>, %i: index) {
  // expected-error @+1 {{must follow its source}}
  memref.dma_start %m[], %m[%i], %i, %m[%i] : memref<2xi32>, memref<2xi32>, memref<2xi32>
  return
}

// -----

func.func @f(%m: memref<i32>) {
  // expected-error @+1 {{must be a power of two}}
  %0 = memref.assume_alignment %m, 12 : memref<i32>
  return
}

// -----

func.func @f(%m: memref<4xf32, strided<[2]>>) {
  // expected-error @+1 {{cannot cast}}
  %0 = memref.cast %m : memref<4xf32, strided<[2]>> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{cannot cast}}
  %0 = memref.memory_space_cast %m : memref<4xf32> to memref<?xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{stride 0 must be the constant 1}}
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [2] : memref<4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{must have the offset and strides of the slice}}
  %0 = memref.subview %m[1] [2] [1] : memref<4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<1x4x2xf32>) {
  // expected-error @+1 {{must have the offset and strides of the slice}}
  %0 = memref.subview %m[0, 0, 0] [1, 4, 1] [1, 1, 1] : memref<1x4x2xf32> to memref<1x4xf32, strided<[2, 1]>>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{the slice reaches 4 in dimension 0}}
  %0 = memref.subview %m[0] [3] [2] : memref<4xf32> to memref<3xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %shape: memref<?xindex>) {
  // expected-error @+1 {{needs a shape of length 1}}
  %0 = memref.reshape %m(%shape) : (memref<4xf32>, memref<?xindex>) -> memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<2x2xf32, strided<[4, 1]>>) {
  // expected-error @+1 {{must be contiguous in memory}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<2x2xf32, strided<[4, 1]>> into memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @+1 {{must have one element}}
  %0 = memref.expand_shape %m [] output_shape [2] : memref<f32> into memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<2x3xf32>) {
  // expected-error @+1 {{is no permutation}}
  %0 = memref.transpose %m (i, j) -> (i, i) : memref<2x3xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<8xi8, 1>, %i: index) {
  // expected-error @+1 {{must be in the same memory space}}
  %0 = memref.view %m[%i][] : memref<8xi8, 1> to memref<2xf32>
  return
}
