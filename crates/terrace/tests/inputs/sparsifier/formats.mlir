// Kernels on the formats that random data does not fit, and on operands that are used again.

#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
#TwoOfFour = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j floordiv 4 : dense, j mod 4 : structured[2, 4]) }>
#Batches = #sparse_tensor.encoding<{ map = (i, j) -> (i : batch, j : compressed) }>
#Odd = #sparse_tensor.encoding<{
  map = (i : #sparse_tensor<slice(0, 4, 1)>, j : #sparse_tensor<slice(1, 2, 2)>) -> (i : dense, j : compressed)
}>
!Matrix = tensor<4x4xi32>
!Sparse = tensor<4x4xi32, #CSR>
#all = affine_map<(i, j) -> (i, j)>

func.func @print(%matrix: !Matrix) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %elements = vector.transfer_read %matrix[%c0, %c0], %zero : !Matrix, vector<4x4xi32>
  vector.print %elements : vector<4x4xi32>
  return
}

func.func @main() {
  %zeros = arith.constant dense<0> : !Matrix
  %dense = arith.constant dense<[[1, 0, 0, 2], [0, 0, 0, 0], [0, 3, 0, 0], [4, 5, 0, 0]]> : !Matrix
  %csr = sparse_tensor.convert %dense : !Matrix to !Sparse
  %pairs = sparse_tensor.convert %dense : !Matrix to tensor<4x4xi32, #TwoOfFour>
  %batches = sparse_tensor.convert %dense : !Matrix to tensor<4x4xi32, #Batches>

  // The square, and the squares of the elements.
  %square = linalg.matmul ins(%pairs, %batches : tensor<4x4xi32, #TwoOfFour>, tensor<4x4xi32, #Batches>)
    outs(%zeros : !Matrix) -> !Matrix
  call @print(%square) : (!Matrix) -> ()
  %squares = linalg.mul ins(%pairs, %csr : tensor<4x4xi32, #TwoOfFour>, !Sparse) outs(%zeros : !Matrix) -> !Matrix
  call @print(%squares) : (!Matrix) -> ()

  // Columns 1 and 3, times rows 0 and 1 of the square.
  %odd = tensor.extract_slice %csr[0, 1] [4, 2] [1, 2] : !Sparse to tensor<4x2xi32, #Odd>
  %top = tensor.extract_slice %square[0, 0] [2, 4] [1, 1] : !Matrix to tensor<2x4xi32>
  %product = linalg.matmul ins(%odd, %top : tensor<4x2xi32, #Odd>, tensor<2x4xi32>) outs(%zeros : !Matrix) -> !Matrix
  call @print(%product) : (!Matrix) -> ()

  // The output is also an input.
  %cube = linalg.matmul ins(%csr, %square : !Sparse, !Matrix) outs(%square : !Matrix) -> !Matrix
  call @print(%cube) : (!Matrix) -> ()

  // An input is overwritten before the kernel runs.
  %seven = arith.constant 7 : i32
  %sevens = linalg.fill ins(%seven : i32) outs(%cube : !Matrix) -> !Matrix
  %shifted = linalg.matmul ins(%csr, %cube : !Sparse, !Matrix) outs(%sevens : !Matrix) -> !Matrix
  call @print(%shifted) : (!Matrix) -> ()

  // An update in place leaves the original as it was.
  %doubled = linalg.generic {indexing_maps = [#all], iterator_types = ["parallel", "parallel"]} outs(%csr : !Sparse) {
  ^bb0(%x: i32):
    %twice = arith.addi %x, %x : i32
    linalg.yield %twice : i32
  } -> !Sparse
  sparse_tensor.print %doubled : !Sparse

  // A sparse product adds to what its output holds.
  %sum = linalg.matmul ins(%csr, %csr : !Sparse, !Sparse) outs(%csr : !Sparse) -> !Sparse
  sparse_tensor.print %sum : !Sparse

  // Two results, one of which slides along a diagonal.
  %none = arith.constant dense<0> : tensor<7xi32>
  %negated, %diagonals = linalg.generic {
    indexing_maps = [#all, #all, affine_map<(i, j) -> (i + j)>], iterator_types = ["reduction", "reduction"]
  } ins(%csr : !Sparse) outs(%zeros, %none : !Matrix, tensor<7xi32>) {
  ^bb0(%x: i32, %old: i32, %total: i32):
    %difference = arith.subi %old, %x : i32
    %next = arith.addi %total, %x : i32
    linalg.yield %difference, %next : i32, i32
  } -> (!Matrix, tensor<7xi32>)
  call @print(%negated) : (!Matrix) -> ()
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %totals = vector.transfer_read %diagonals[%c0], %zero : tensor<7xi32>, vector<7xi32>
  vector.print %totals : vector<7xi32>
  return
}
