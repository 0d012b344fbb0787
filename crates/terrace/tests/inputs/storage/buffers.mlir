// Growing and sorting plain buffers, and the numbers of a specifier.
#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
!Specifier = !sparse_tensor.storage_specifier<#CSR>

memref.global "private" @records : memref<12xi32> = dense<[1, 5, 10, -1, 2, 20, 3, 2, 30, 1, 5, 40]>

func.func private @count(%specifier: !Specifier) -> index {
  %count = sparse_tensor.storage_specifier.get %specifier crd_mem_sz at 1 : !Specifier
  return %count : index
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %one = arith.constant 1.0 : f32
  %two = arith.constant 2.0 : f32
  %small = memref.alloc(%c1) : memref<?xf32>
  %full, %size = sparse_tensor.push_back inbounds %c0, %small, %one : index, memref<?xf32>, f32
  %grown, %count = sparse_tensor.push_back %size, %full, %two, %c3 : index, memref<?xf32>, f32, index
  %records = memref.get_global @records : memref<12xi32>
  sparse_tensor.sort insertion_sort_stable %count, %records jointly %grown {perm_map = affine_map<(a, b) -> (b, a)>, ny = 1 : index}
    : memref<12xi32> jointly memref<?xf32>
  %keys = vector.load %records[%c0] : memref<12xi32>, vector<12xi32>
  %companions = vector.load %grown[%c0] : memref<?xf32>, vector<4xf32>
  vector.print %keys : vector<12xi32>
  vector.print %companions : vector<4xf32>
  memref.dealloc %grown : memref<?xf32>

  %zeros = sparse_tensor.storage_specifier.init : !Specifier
  %set = sparse_tensor.storage_specifier.set %zeros crd_mem_sz at 1 with %count : !Specifier
  %read = call @count(%set) : (!Specifier) -> index
  vector.print %read : index
  return
}
