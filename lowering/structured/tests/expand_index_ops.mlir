// RUN: --affine-expand-index-ops

func.func @round_trip(%i: index, %n: index) -> index {
  %row, %column = affine.delinearize_index %i into (8, %n) : index, index
  %j = affine.linearize_index disjoint [%column, %row] by (%n, 8) : index
  return %j : index
}
