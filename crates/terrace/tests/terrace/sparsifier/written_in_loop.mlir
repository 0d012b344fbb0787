!CSC = tensor<2x2xi64, #sparse_tensor.encoding<{ map = (i, j) -> (j : dense, i : compressed) }>>

// The one entry is 1 in the first round, and 2 in the other 299.
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rounds = arith.constant 300 : index
  %two = arith.constant 2 : i64
  %dense = arith.constant dense<[[0, 1], [0, 0]]> : tensor<2x2xi64>
  %x = arith.constant dense<1> : tensor<2xi64>
  %zeros = arith.constant dense<0> : tensor<2xi64>
  %a = sparse_tensor.convert %dense : tensor<2x2xi64> to !CSC
  %values = sparse_tensor.values %a : !CSC to memref<?xi64>
  %y = scf.for %round = %c0 to %rounds step %c1 iter_args(%sums = %zeros) -> tensor<2xi64> {
    %next = linalg.matvec ins(%a, %x : !CSC, tensor<2xi64>) outs(%sums : tensor<2xi64>) -> tensor<2xi64>
    memref.store %two, %values[%c0] : memref<?xi64>
    scf.yield %next : tensor<2xi64>
  }
  %sum = tensor.extract %y[%c0] : tensor<2xi64>
  return %sum : i64
}
