// RUN: --split-input-file --verify-diagnostics

func.func @f(%v: memref<4xf32>) {
  // expected-error @below {{has 1 operands but 2 indexing maps}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
    outs(%v : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%v: memref<4xf32>) {
  // expected-error @below {{cannot have symbols}}
  linalg.generic {indexing_maps = [affine_map<(i)[n] -> (i)>], iterator_types = ["parallel"]}
    outs(%v : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%v: memref<4xf32>) {
  // expected-error @below {{nothing gives the size of loop 0}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>], iterator_types = ["parallel"]}
    outs(%v : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%v: memref<4xf32>, %w: memref<5xf32>) {
  // expected-error @below {{dimension 0 of operand 1 has size 4, but its loop d0 runs 5 times}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
    ins(%w : memref<5xf32>) outs(%v : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%v: memref<4xf32>, %w: memref<5xf32>) {
  // expected-error @below {{its subscript d0 + 2 reaches 5}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i + 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
    ins(%w : memref<5xf32>) outs(%v : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%v: memref<4xf32>, %w: memref<5xf32>) {
  // expected-error @below {{overflows or divides by zero}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 0)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
    ins(%w : memref<5xf32>) outs(%v : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%v: memref<4xf32>, %w: memref<5xf32>) {
  // expected-error @below {{argument 0 of its body is i8}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
    ins(%w : memref<5xf32>) outs(%v : memref<4xf32>) {
  ^bb0(%y: i8, %x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%v: memref<4xf32>, %t: tensor<4xf32>) {
  // expected-error @below {{cannot mix tensors and memrefs}}
  linalg.copy ins(%t : tensor<4xf32>) outs(%v : memref<4xf32>)
  return
}

// -----

func.func @f(%v: memref<4xf32>) {
  // expected-error @below {{not "window"}}
  linalg.generic {indexing_maps = [], iterator_types = ["window"]} outs(%v : memref<4xf32>) {}
  return
}

// -----

func.func @f(%v: memref<4xf32>) {
  linalg.map outs(%v : memref<4xf32>) (%x: f32) {
    // expected-error @below {{asks for loop 1, but the op around it has 1 loops}}
    %i = linalg.index 1 : index
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%v: memref<4xf32>, %n: i32) {
  linalg.map outs(%v : memref<4xf32>) (%x: f32) {
    // expected-error @below {{value 0 is i32, but its init holds f32}}
    linalg.yield %n : i32
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{must be directly inside a structured op}}
  %i = linalg.index 0 : index
  return
}

// -----

func.func @f(%v: memref<4xf32>) {
  // expected-error @below {{its body is the unknown op 'arith.plus'}}
  linalg.map { arith.plus } ins(%v : memref<4xf32>) outs(%v : memref<4xf32>)
  return
}

// -----

func.func @f(%v: memref<4xf32>, %w: memref<5xf32>) {
  // expected-error @below {{must have the same shape}}
  linalg.map { math.exp } ins(%w : memref<5xf32>) outs(%v : memref<4xf32>)
  return
}

// -----

func.func @f(%m: memref<4x5xf32>, %v: memref<4xf32>) {
  // expected-error @below {{calls for the shape [5]}}
  linalg.reduce { arith.addf } ins(%m : memref<4x5xf32>) outs(%v : memref<4xf32>) dimensions = [0]
  return
}

// -----

func.func @f(%m: memref<4x5xf32>, %v: memref<4xf32>) {
  // expected-error @below {{has no dimension -1}}
  linalg.reduce { arith.addf } ins(%m : memref<4x5xf32>) outs(%v : memref<4xf32>) dimensions = [-1]
  return
}

// -----

func.func @f(%m: memref<4x5xf32>) {
  // expected-error @below {{[1, 1] is not a permutation}}
  linalg.transpose ins(%m : memref<4x5xf32>) outs(%m : memref<4x5xf32>) permutation = [1, 1]
  return
}

// -----

func.func @f(%v: memref<4xf32>, %c: memref<4x2x2xf32>) {
  // expected-error @below {{calls for the shape [4, 2]}}
  linalg.broadcast ins(%v : memref<4xf32>) outs(%c : memref<4x2x2xf32>) dimensions = [1, 1]
  return
}

// -----

func.func @f(%v: memref<4xf32>, %x: f64) {
  // expected-error @below {{cannot fill memref<4xf32> with f64}}
  linalg.fill ins(%x : f64) outs(%v : memref<4xf32>)
  return
}

// -----

func.func @f(%v: memref<4xf32>, %h: memref<4xf16>) {
  // expected-error @below {{computes f32, but its output holds f16}}
  linalg.exp ins(%v : memref<4xf32>) outs(%h : memref<4xf16>)
  return
}

// -----

func.func @f(%v: memref<4xf32>) {
  // expected-error @below {{'max_unsigned' is not defined on f32}}
  linalg.elementwise kind=#linalg.elementwise_kind<max_unsigned> ins(%v, %v : memref<4xf32>, memref<4xf32>) outs(%v : memref<4xf32>)
  return
}

// -----

func.func @f(%b: memref<4xbf16>, %h: memref<4xf16>) {
  // expected-error @below {{cannot convert bf16 to f16}}
  linalg.copy ins(%b : memref<4xbf16>) outs(%h : memref<4xf16>)
  return
}

// -----

func.func @f(%v: memref<4xf32>) {
  // expected-error @below {{has no attribute 'linalg.tiled'}}
  linalg.exp {linalg.tiled} ins(%v : memref<4xf32>) outs(%v : memref<4xf32>)
  return
}

// -----

func.func @f(%c: memref<?x?x?xf32>) {
  // expected-error @below {{'strides' must be a list of 1 numbers}}
  linalg.conv_1d_nwc_wcf {strides = dense<1> : tensor<2xi64>} ins(%c, %c : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%c : memref<?x?x?xf32>)
  return
}

// -----

func.func @f(%c: memref<?x?x?xf32>) {
  // expected-error @below {{none of its 'dilations' can be 0}}
  linalg.conv_1d_nwc_wcf {dilations = dense<0> : tensor<1xi64>} ins(%c, %c : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%c : memref<?x?x?xf32>)
  return
}

// -----

func.func @f(%s: memref<4x4xf32>) {
  // expected-error @below {{may only transpose the matrix}}
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
    ins(%s, %s : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  return
}

// -----

func.func @f(%s: memref<4x4xf32>) {
  // expected-error @below {{needs 3 indexing maps, not 1}}
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>]
    ins(%s, %s : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  return
}

// -----

func.func @f(%s: memref<4x4xf32>) {
  // expected-error @below {{loop d2 must be a subscript of the output, or of both inputs}}
  linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (m, n)>, affine_map<(m, n, k) -> (m, n)>]
    ins(%s, %s : memref<4x4xf32>, memref<4x4xf32>) outs(%s : memref<4x4xf32>)
  return
}

// -----

func.func @f(%v: memref<4xf32>, %s: memref<f32>) {
  // expected-error @below {{must add the product of its inputs}}
  "linalg.dot"(%v, %v, %s) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %sum: f32):
    %0 = arith.addf %x, %sum : f32
    linalg.yield %0 : f32
  }) : (memref<4xf32>, memref<4xf32>, memref<f32>) -> ()
  return
}

// -----

func.func @f(%t: tensor<10xf32>, %p: tensor<3x4xf32>) {
  // expected-error @below {{needs a 'padding_value'}}
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<10xf32> -> tensor<3x4xf32>
  return
}

// -----

func.func @f(%t: tensor<10xf32>, %p: tensor<5x?xf32>) {
  // expected-error @below {{gives the shape [5, 2]}}
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<10xf32> -> tensor<5x?xf32>
  return
}

// -----

func.func @f(%t: tensor<10xf32>, %p: tensor<?x0xf32>) {
  // expected-error @below {{must be positive}}
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [0] into %p : tensor<10xf32> -> tensor<?x0xf32>
  return
}

// -----

func.func @f(%t: tensor<10xf32>, %p: tensor<10x1x1xf32>) {
  // expected-error @below {{lists dimension 0 twice}}
  %0 = linalg.pack %t inner_dims_pos = [0, 0] inner_tiles = [1, 1] into %p : tensor<10xf32> -> tensor<10x1x1xf32>
  return
}

// -----

func.func @f(%v: memref<4xf32>) {
  // expected-error @below {{has no dimension 1}}
  linalg.softmax dimension(1) ins(%v : memref<4xf32>) outs(%v : memref<4xf32>)
  return
}

// -----

func.func @f(%f: tensor<2x3x3x5xf32>, %o: tensor<4x4x5x2xf32>) {
  // expected-error @below {{must have the shape [6, 6, 5, 2]}}
  %0 = linalg.winograd_filter_transform fmr(F_4_3) ins(%f : tensor<2x3x3x5xf32>) outs(%o : tensor<4x4x5x2xf32>) -> tensor<4x4x5x2xf32>
  return
}
