// RUN: --canonicalize

#BSR = #sparse_tensor.encoding<{
  map = (i, j) -> (i floordiv 2 : dense, j floordiv 3 : compressed, i mod 2 : dense, j mod 3 : dense)
}>

// A block that reaches past the edge of the tensor is stored whole.
func.func @partial_block(%a: tensor<5x4xf32, #BSR>) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %three_blocks = sparse_tensor.lvl %a, %c0 : tensor<5x4xf32, #BSR>
  %three_columns = sparse_tensor.lvl %a, %c3 : tensor<5x4xf32, #BSR>
  return %three_blocks, %three_columns : index, index
}

// A written inverse is printed only if it cannot be inferred.
func.func private @inverses(
  tensor<?xf32, #sparse_tensor.encoding<{map = [n] {b, r} (i = b * n + r) -> (b = i floordiv n : compressed, r = i mod n : dense)}>>,
  tensor<?x?xf32, #sparse_tensor.encoding<{
    map = {b, c, r} (i = b * 2 + r, j = c) -> (b = i floordiv 2 : dense, c = j : compressed, r = i mod 2 : dense)
  }>>
)

!Columns = tensor<4x7xf32, #tensor.sparse<{
  sparseDimLevelType = ["compressed", "singleton"], sparseDimOrdering = affine_map<(i, j) -> (j, i)>,
  sparsePointerBitWidth = 32, sparseIndexBitWidth = 8
}>>
#Columns = #sparse_tensor.encoding<{
  map = (i, j) -> (j : compressed(nonunique), i : singleton), posWidth = 32, crdWidth = 8
}>
func.func @both_spellings(%a: !Columns, %dense: tensor<2xf32, #tensor.sparse<{}>>)
    -> (index, memref<?xi32>, !sparse_tensor.iter_space<#Columns, lvls = 0>) {
  %c0 = arith.constant 0 : index
  %seven = sparse_tensor.lvl %a, %c0 : !Columns
  %positions = sparse_tensor.positions %a {level = 0 : index} : !Columns to memref<?xi32>
  %space = sparse_tensor.extract_iteration_space %a lvls = 0 : !Columns -> !sparse_tensor.iter_space<#Columns, lvls = 0>
  return %seven, %positions, %space : index, memref<?xi32>, !sparse_tensor.iter_space<#Columns, lvls = 0>
}
