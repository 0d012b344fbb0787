// RUN: --split-input-file --verify-diagnostics

// expected-error @+1 {{no key 'order'}}
!bad = tensor<2x2xf32, #tensor.sparse<{order = 1}>>

// -----

// expected-error @+1 {{an array of 2 strings}}
!bad = tensor<2x2xf32, #tensor.sparse<{sparseDimLevelType = ["dense"]}>>

// -----

// expected-error @+1 {{must be an array of strings}}
!bad = tensor<2x2xf32, #tensor.sparse<{sparseDimLevelType = 2}>>

// -----

// expected-error @+1 {{but has "batch"}}
!bad = tensor<2x2xf32, #tensor.sparse<{sparseDimLevelType = ["batch", "dense"]}>>

// -----

// expected-error @+1 {{must be a permutation affine map, but}}
!bad = tensor<2x2xf32, #tensor.sparse<{sparseDimOrdering = affine_map<(i, j) -> (j, j)>}>>

// -----

// expected-error @+1 {{a permutation affine map of 2 dimensions}}
!bad = tensor<2x2xf32, #tensor.sparse<{sparseDimOrdering = affine_map<(i, j, k) -> (k, j, i)>}>>

// -----

// expected-error @+1 {{must be a width of 0, 8, 16, 32 or 64 bits, but is 12}}
!bad = tensor<2x2xf32, #tensor.sparse<{sparseIndexBitWidth = 12}>>
