// RUN: --split-input-file --verify-diagnostics

func.func @f(%d: tensor<4x6xf32>) {
  // expected-error @+1 {{a sparse tensor}}
  sparse_tensor.print %d : tensor<4x6xf32>
  return
}

// -----

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @f(%a: tensor<4x6xf32, #CSR>) {
  // expected-error @+1 {{there is no level 2}}
  %0 = sparse_tensor.positions %a {level = 2 : index} : tensor<4x6xf32, #CSR> to memref<?xindex>
  return
}

// -----

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @f(%a: tensor<4x6xf32, #CSR>) {
  // expected-error @+1 {{memref<?xf32>}}
  %0 = sparse_tensor.values %a : tensor<4x6xf32, #CSR> to memref<?xf64>
  return
}

// -----

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @f(%a: tensor<4x6xf32, #CSR>) {
  // expected-error @+1 {{no singleton level}}
  %0 = sparse_tensor.coordinates_buffer %a : tensor<4x6xf32, #CSR> to memref<?xindex>
  return
}

// -----

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @f(%p: tensor<5xindex>, %v: tensor<5xf32>) {
  // expected-error @+1 {{has 2 arrays of positions and coordinates, but 1}}
  %0 = sparse_tensor.assemble (%p), %v : (tensor<5xindex>), tensor<5xf32> to tensor<4x6xf32, #CSR>
  return
}

// -----

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @f(%a: tensor<4x6xf32, #CSR>) {
  // expected-error @+1 {{dimension 1 of the result}}
  %0 = sparse_tensor.convert %a : tensor<4x6xf32, #CSR> to tensor<4x7xf32>
  return
}

// -----

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @f(%a: tensor<4x6xf32, #CSR>) {
  // expected-error @+1 {{cannot change the sizes}}
  %0 = sparse_tensor.reinterpret_map %a : tensor<4x6xf32, #CSR> to tensor<6x4xf32, #CSR>
  return
}

// -----

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @f(%a: tensor<4x6xf32, #CSR>) {
  // expected-error @+1 {{needs COO tensors}}
  %0 = sparse_tensor.reorder_coo quick_sort %a : tensor<4x6xf32, #CSR> to tensor<4x6xf32, #CSR>
  return
}

// -----

func.func @f(%d: tensor<4x6xf32>) {
  // expected-error @+1 {{must be 8, but is 9}}
  %0 = sparse_tensor.concatenate %d, %d {dimension = 0 : index} : tensor<4x6xf32>, tensor<4x6xf32> to tensor<9x6xf32>
  return
}

// -----

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @f(%n: index) {
  // expected-error @+1 {{turns 2 coordinates into 2}}
  %0 = sparse_tensor.crd_translate dim_to_lvl [%n] as #CSR : index
  return
}

// -----

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @f(%s: !sparse_tensor.storage_specifier<#CSR>) {
  // expected-error @+1 {{'lvl_sz' needs a level}}
  %0 = sparse_tensor.storage_specifier.get %s lvl_sz : !sparse_tensor.storage_specifier<#CSR>
  return
}

// -----

func.func @f(%n: index, %m: memref<?xindex>) {
  // expected-error @+1 {{'ny' cannot be negative}}
  sparse_tensor.sort quick_sort %n, %m {perm_map = affine_map<(i) -> (i)>, ny = -1 : index} : memref<?xindex>
  return
}

// -----

func.func @f(%x: f32, %n: index) {
  // expected-error @+1 {{gives index, but the result is f32}}
  %0 = sparse_tensor.binary %n, %x : index, f32 to f32 overlap = {} left = identity right = {}
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{one value for all entries}}
  %0 = sparse_tensor.unary %x : f32 to f32 present = {} absent = { sparse_tensor.yield %x : f32 }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{must yield (i1), but yields (f32)}}
  %0 = sparse_tensor.select %x : f32 { ^bb0(%e: f32): sparse_tensor.yield %e : f32 }
  return
}

// -----

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @f(%a: tensor<4x6xf32, #CSR>) {
  // expected-error @+1 {{must take (index, index, f32)}}
  sparse_tensor.foreach in %a : tensor<4x6xf32, #CSR> do { ^bb0(%e: f32): }
  return
}

// -----

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @f(%a: tensor<4x6xf32, #CSR>) {
  // expected-error @+1 {{the tensor has only 2}}
  %0 = sparse_tensor.extract_iteration_space %a lvls = 0 to 3 : tensor<4x6xf32, #CSR> -> !sparse_tensor.iter_space<#CSR, lvls = 0 to 3>
  return
}

// -----

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @f(%rows: !sparse_tensor.iter_space<#CSR, lvls = 0>) {
  // expected-error @+1 {{a coordinate past}}
  sparse_tensor.iterate %it in %rows at(_, %j) : !sparse_tensor.iter_space<#CSR, lvls = 0> {}
  return
}

// -----

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @f(%rows: !sparse_tensor.iter_space<#CSR, lvls = 0>) {
  // expected-error @+1 {{repeats an earlier one}}
  sparse_tensor.coiterate (%rows) : (!sparse_tensor.iter_space<#CSR, lvls = 0>) case %it {} case %it {}
  return
}

// -----

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @f(%rows: !sparse_tensor.iter_space<#CSR, lvls = 0>) {
  // expected-error @+1 {{at least one case}}
  sparse_tensor.coiterate (%rows) : (!sparse_tensor.iter_space<#CSR, lvls = 0>)
  return
}
