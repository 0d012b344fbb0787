// RUN: --sparsification --canonicalize --cse

!Vector = tensor<?xf64, #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>>
!Matrix = tensor<?x?xf64, #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>>

// A row of the result stays in vectors while the entries of a row go by.
func.func @sums_in_registers(%a: !Matrix, %x: tensor<?x4xf64>, %y: tensor<?x4xf64>) -> tensor<?x4xf64> {
  %product = linalg.matmul ins(%a, %x : !Matrix, tensor<?x4xf64>) outs(%y : tensor<?x4xf64>) -> tensor<?x4xf64>
  return %product : tensor<?x4xf64>
}

// A product has one point in its lattice, and so one loop.
func.func @intersection(%x: !Vector, %y: !Vector, %start: tensor<f64>) -> tensor<f64> {
  %sum = linalg.dot ins(%x, %y : !Vector, !Vector) outs(%start : tensor<f64>) -> tensor<f64>
  return %sum : tensor<f64>
}

// The result shares its positions and coordinates with the input.
func.func @same_pattern(%x: !Vector) -> !Vector {
  %roots = linalg.sqrt ins(%x : !Vector) outs(%x : !Vector) -> !Vector
  return %roots : !Vector
}

// No point can be skipped.
func.func @side_effect(%x: !Vector) -> !Vector {
  %same = linalg.map ins(%x : !Vector) outs(%x : !Vector) (%element: f64, %out: f64) {
    vector.print %element : f64
    linalg.yield %element : f64
  }
  return %same : !Vector
}
