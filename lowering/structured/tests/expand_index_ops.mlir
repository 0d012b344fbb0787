// RUN: --affine-expand-index-ops

func.func @round_trip(%i: index, %n: index) -> index {
  %row, %column = affine.delinearize_index %i into (8, %n) : index, index
  %j = affine.linearize_index disjoint [%column, %row] by (%n, 8) : index
  return %j : index
}

// Only an affine op can compute a subscript from an induction variable.
func.func @subscripts(%m: memref<?x?xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to 64 {
    %varying:2 = affine.delinearize_index %i into (8) : index, index
    %fixed = affine.linearize_index [%n, %n] by (8) : index
    affine.store %x, %m[%varying#1, %fixed] : memref<?x?xf32>
    %digits:2 = affine.delinearize_index %n into (8) : index, index
    affine.store %x, %m[%digits#0, %digits#1] : memref<?x?xf32>
  }
  return
}
