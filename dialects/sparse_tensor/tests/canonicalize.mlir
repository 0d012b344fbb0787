// RUN: --canonicalize

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
#COO = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
#BSR = #sparse_tensor.encoding<{
  map = (i, j) -> (i floordiv 2 : dense, j floordiv 3 : compressed, i mod 2 : dense, j mod 3 : dense)
}>
#Rotated = #sparse_tensor.encoding<{map = (i, j, k) -> (k : dense, i : dense, j : compressed)}>
#Levels = #sparse_tensor.encoding<{map = (a, b, c, d) -> (a : dense, b : compressed, c : dense, d : dense)}>

func.func @same_tensors(%a: tensor<4x6xf32, #COO>, %b: tensor<4x6xf32, #BSR>)
    -> (tensor<4x6xf32, #COO>, tensor<4x6xf32, #CSR>, tensor<4x6xf32, #BSR>) {
  %0 = sparse_tensor.convert %a : tensor<4x6xf32, #COO> to tensor<4x6xf32, #COO>
  %1 = sparse_tensor.reorder_coo quick_sort %0 : tensor<4x6xf32, #COO> to tensor<4x6xf32, #COO>
  %2 = sparse_tensor.convert %1 : tensor<4x6xf32, #COO> to tensor<4x6xf32, #CSR>
  %3 = sparse_tensor.reinterpret_map %b : tensor<4x6xf32, #BSR> to tensor<2x2x2x3xf32, #Levels>
  %4 = sparse_tensor.reinterpret_map %3 : tensor<2x2x2x3xf32, #Levels> to tensor<4x6xf32, #BSR>
  return %1, %2, %4 : tensor<4x6xf32, #COO>, tensor<4x6xf32, #CSR>, tensor<4x6xf32, #BSR>
}

func.func @level_sizes(%a: tensor<?x9xf32, #BSR>) -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %0 = sparse_tensor.lvl %a, %c0 : tensor<?x9xf32, #BSR>
  %1 = sparse_tensor.lvl %a, %c1 : tensor<?x9xf32, #BSR>
  %2 = sparse_tensor.lvl %a, %c2 : tensor<?x9xf32, #BSR>
  return %0, %1, %2 : index, index, index
}

func.func @coordinates(%i: index, %j: index, %k: index) -> (index, index, index, index) {
  %l:3 = sparse_tensor.crd_translate dim_to_lvl [%i, %j, %k] as #Rotated : index, index, index
  %d:3 = sparse_tensor.crd_translate lvl_to_dim [%i, %j, %k] as #Rotated : index, index, index
  %b:4 = sparse_tensor.crd_translate dim_to_lvl [%i, %j] as #BSR : index, index, index, index
  %back:2 = sparse_tensor.crd_translate lvl_to_dim [%b#0, %b#1, %b#2, %b#3] as #BSR : index, index
  %mixed:2 = sparse_tensor.crd_translate lvl_to_dim [%b#1, %b#0, %b#2, %b#3] as #BSR : index, index
  return %l#0, %d#0, %back#1, %mixed#0 : index, index, index, index
}

!Specifier = !sparse_tensor.storage_specifier<#CSR>
func.func @specifiers(%s: !Specifier, %m: index, %n: index) -> (index, index) {
  %0 = sparse_tensor.storage_specifier.set %s lvl_sz at 0 with %m : !Specifier
  %1 = sparse_tensor.storage_specifier.set %0 lvl_sz at 1 with %n : !Specifier
  %2 = sparse_tensor.storage_specifier.get %1 lvl_sz at 0 : !Specifier
  %3 = sparse_tensor.storage_specifier.get %1 val_mem_sz : !Specifier
  return %2, %3 : index, index
}

!Entries = !sparse_tensor.iter_space<#COO, lvls = 0 to 2>
func.func @unused_coordinates(%entries: !Entries, %n: index) -> index {
  %r = sparse_tensor.iterate %it in %entries at(%i, %j) iter_args(%last = %n) : !Entries -> index {
    sparse_tensor.yield %j : index
  }
  return %r : index
}
