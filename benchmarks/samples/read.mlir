!Matrix = tensor<?x?xf64, #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>>

func.func private @getTensorFilename(index) -> !llvm.ptr

// Prints how many entries the matrix in TENSOR0 has, and the first of them.
func.func @main() {
  %zero = arith.constant 0 : index
  %file = call @getTensorFilename(%zero) : (index) -> !llvm.ptr
  %matrix = sparse_tensor.new %file : !llvm.ptr to !Matrix
  %count = sparse_tensor.number_of_entries %matrix : !Matrix
  %values = sparse_tensor.values %matrix : !Matrix to memref<?xf64>
  %first = memref.load %values[%zero] : memref<?xf64>
  vector.print %count : index
  vector.print %first : f64
  return
}

func.func @length(%array: memref<?xf64>) -> index {
  %zero = arith.constant 0 : index
  %length = memref.dim %array, %zero : memref<?xf64>
  return %length : index
}
