!Vector = tensor<?xf64, #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>>
#each = affine_map<(i) -> (i)>

module {
  // MLIR's --sparsification takes only ops whose loops are marked as sorted.
  func.func @dot(%x: !Vector, %y: !Vector, %start: tensor<f64>) -> tensor<f64> {
    %sum = linalg.generic {indexing_maps = [#each, #each, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
        ins(%x, %y : !Vector, !Vector) outs(%start : tensor<f64>) attrs = {sorted = true} {
    ^bb0(%left: f64, %right: f64, %old: f64):
      %product = arith.mulf %left, %right : f64
      %new = arith.addf %old, %product : f64
      linalg.yield %new : f64
    } -> tensor<f64>
    return %sum : tensor<f64>
  }
}
