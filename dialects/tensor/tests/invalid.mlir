// RUN: --split-input-file --allow-unregistered-dialect --verify-diagnostics

func.func @f() {
  // expected-error @+1 {{needs 1 dynamic sizes, not 0}}
  %0 = tensor.empty() : tensor<?xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{does not have 1 elements}}
  %0 = tensor.from_elements %x : tensor<2xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{must take 1 arguments of type index}}
  %0 = tensor.generate {
  ^bb0(%i: i32):
    tensor.yield %x : f32
  } : tensor<2xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{yields index, which is no element of}}
  %0 = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @+1 {{needs 1 subscripts, not 0}}
  %0 = tensor.extract %t[] : tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @+1 {{cannot cast}}
  %0 = tensor.cast %t : tensor<2xf32> to tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @+1 {{cannot cast}}
  %0 = tensor.bitcast %t : tensor<2xf32> to tensor<2xi16>
  return
}

// -----

func.func @f(%t: tensor<4x5xf32>, %at: tensor<3x2xindex>) {
  // expected-error @+1 {{must increase}}
  %0 = tensor.gather %t[%at] gather_dims([1, 0]) : (tensor<4x5xf32>, tensor<3x2xindex>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<4x5xf32>, %at: tensor<3x1xindex>) {
  // expected-error @+1 {{pick a tensor<3x1x5xf32> or a tensor<3x5xf32>}}
  %0 = tensor.gather %t[%at] gather_dims([0]) : (tensor<4x5xf32>, tensor<3x1xindex>) -> tensor<3x4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %at: tensor<4x1xindex>) {
  // expected-error @+1 {{must promise with 'unique'}}
  %0 = tensor.scatter %t into %t[%at] scatter_dims([0]) : (tensor<4xf32>, tensor<4xf32>, tensor<4x1xindex>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4x4xf32>) {
  // expected-error @+1 {{but not that of tensor<2xf32>}}
  %0 = tensor.extract_slice %t[0, 0] [2, 2] [1, 1] : tensor<4x4xf32> to tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %s: tensor<1xf32>) {
  // expected-error @+1 {{the slice starts at 4 in dimension 0}}
  %0 = tensor.insert_slice %s into %t[4] [1] [1] : tensor<1xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{the slice reaches 18446744073709551614 in dimension 0}}
  %0 = tensor.extract_slice %t[0] [3] [9223372036854775807] : tensor<4xf32> to tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{must be directly inside the terminator of a parallel loop}}
  tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %x: f32) {
  // expected-error @+1 {{gives tensor<7xf32>, not tensor<?xf32>}}
  %0 = tensor.pad %t low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<?xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %b: tensor<2x4xf32>) {
  // expected-error @+1 {{dimension 1 of tensor<2x4xf32> must be 3}}
  %0 = tensor.concat dim(0) %a, %b : (tensor<2x3xf32>, tensor<2x4xf32>) -> tensor<4x?xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @+1 {{has no dimension -1}}
  %0 = tensor.concat dim(-1) %t : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<2x3xf32>, %shape: tensor<1xi32>) {
  // expected-error @+1 {{must have equally many elements}}
  %0 = tensor.reshape %t(%shape) : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<2x3xf32>) {
  // expected-error @+1 {{group 0 must list consecutive dimensions from 0}}
  %0 = tensor.collapse_shape %t [[1, 0]] : tensor<2x3xf32> into tensor<6xf32>
  return
}

// -----

func.func @f(%t: tensor<2x1xf32>) {
  // expected-error @+1 {{dimension 1 of tensor<2x1xf32> is in no group}}
  %0 = tensor.collapse_shape %t [[0]] : tensor<2x1xf32> into tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<?xf32>) {
  // expected-error @+1 {{do not make up dimension 0}}
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [2, 3] : tensor<?xf32> into tensor<2x3xf32>
  return
}
