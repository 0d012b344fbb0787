// RUN: --canonicalize

#Sparse = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>

// Each operand folds to a constant that its op refuses.
func.func @folded(%tensor: tensor<?xf32, #Sparse>, %buffer: memref<4xindex>, %n: index) -> (index, index) {
  %four = arith.constant 4 : index
  %zero = arith.subi %n, %n : index
  %eight = arith.addi %four, %four : index
  %size = sparse_tensor.lvl %tensor, %eight : tensor<?xf32, #Sparse>
  %grown, %used = sparse_tensor.push_back %n, %buffer, %n, %zero : index, memref<4xindex>, index, index
  sparse_tensor.sort quick_sort %eight, %buffer {perm_map = affine_map<(i) -> (i)>} : memref<4xindex>
  return %size, %used : index, index
}
