// The ops that tell stored entries from the others, and which entries a sparse result has.

!Dense = tensor<3x3xf32>
!Sparse = tensor<3x3xf32, #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>>
#map = {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}

// The shortest paths of two edges.
func.func @min_plus(%edges: !Sparse) -> !Sparse {
  %blank = tensor.empty() : !Sparse
  %paths = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } ins(%edges, %edges : !Sparse, !Sparse) outs(%blank : !Sparse) {
  ^bb0(%first: f32, %second: f32, %best: f32):
    %far = arith.constant 1000.0 : f32
    %length = sparse_tensor.binary %first, %second : f32, f32 to f32 overlap = {
    ^bb0(%x: f32, %y: f32):
      %sum = arith.addf %x, %y : f32
      sparse_tensor.yield %sum : f32
    } left = {} right = {}
    %shortest = sparse_tensor.reduce %length, %best, %far : f32 {
    ^bb0(%x: f32, %y: f32):
      %least = arith.minimumf %x, %y : f32
      sparse_tensor.yield %least : f32
    }
    linalg.yield %shortest : f32
  } -> !Sparse
  return %paths : !Sparse
}

func.func @complement(%edges: !Sparse) -> !Sparse {
  %blank = tensor.empty() : !Sparse
  %one = arith.constant 1.0 : f32
  %gaps = linalg.generic #map ins(%edges : !Sparse) outs(%blank : !Sparse) {
  ^bb0(%edge: f32, %out: f32):
    %gap = sparse_tensor.unary %edge : f32 to f32 present = {} absent = { sparse_tensor.yield %one : f32 }
    linalg.yield %gap : f32
  } -> !Sparse
  return %gaps : !Sparse
}

// Dropping entries of the output itself.
func.func @keep_long(%edges: !Sparse) -> !Sparse {
  %limit = arith.constant 2.5 : f32
  %long = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
    outs(%edges : !Sparse) {
  ^bb0(%edge: f32):
    %kept = sparse_tensor.select %edge : f32 {
    ^bb0(%x: f32):
      %is_long = arith.cmpf ogt, %x, %limit : f32
      sparse_tensor.yield %is_long : i1
    }
    linalg.yield %kept : f32
  } -> !Sparse
  return %long : !Sparse
}

func.func @main() {
  %dense = arith.constant dense<[[0.0, 1.0, 5.0], [2.0, 0.0, 3.0], [4.0, 0.0, 0.0]]> : !Dense
  %edges = sparse_tensor.convert %dense : !Dense to !Sparse
  %paths = call @min_plus(%edges) : (!Sparse) -> !Sparse
  sparse_tensor.print %paths : !Sparse
  %gaps = call @complement(%edges) : (!Sparse) -> !Sparse
  sparse_tensor.print %gaps : !Sparse
  %long = call @keep_long(%edges) : (!Sparse) -> !Sparse
  sparse_tensor.print %long : !Sparse

  // An entry that is not stored is a zero that even infinity leaves so.
  %blank = tensor.empty() : !Sparse
  %infinite = arith.constant dense<0x7F800000> : !Dense
  %product = linalg.mul ins(%long, %infinite : !Sparse, !Dense) outs(%blank : !Sparse) -> !Sparse
  sparse_tensor.print %product : !Sparse
  // An op that makes something of zero fills the result.
  %powers = linalg.exp ins(%gaps : !Sparse) outs(%blank : !Sparse) -> !Sparse
  %count = sparse_tensor.number_of_entries %powers : !Sparse
  vector.print %count : index
  return
}
