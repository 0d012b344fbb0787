// RUN: --split-input-file --verify-diagnostics

// expected-error @+1 {{needs 1 dynamic sizes, not 0}}
%0 = bufferization.alloc_tensor() : tensor<?xf32>

// -----

func.func @f(%t: tensor<?xf32>, %n: index) {
  // expected-error @+1 {{takes its sizes from the original}}
  %0 = bufferization.alloc_tensor(%n) copy(%t) : tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %m: memref<4xf32>) {
  // expected-error @+1 {{must be 'writable'}}
  bufferization.materialize_in_destination %t in %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{must have the same shape}}
  %0 = bufferization.to_tensor %m : memref<4xf32> to tensor<?xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %c: i1) {
  // expected-error @+1 {{needs a condition for each of its 1 buffers, but has 2}}
  bufferization.dealloc (%m : memref<4xf32>) if (%c, %c)
  return
}

// -----

// expected-error @+1 {{needs a function with a body}}
func.func private @f(tensor<4xf32> {bufferization.writable = true})

// -----

// expected-error @+1 {{only for ops that allocate or free}}
%0 = arith.constant {bufferization.manual_deallocation} 1 : i32
