func.func @place(%id: index, %rows: index, %width: i32, %tile: i32) -> (index, i32, i32) {
  %row, %column, %lane = affine.delinearize_index %id into (%rows, 16, 4) : index, index, index
  %swapped = affine.linearize_index [%column, %row, %lane] by (16, %rows, 4) : index
  %eight = index.constant 8
  %group = index.ceildivu %swapped, %eight
  %offset = index.mul %group, %eight
  %last = index.minu %offset, %id
  %fits = index.cmp ult(%last, %rows)
  %narrow = index.casts %last : index to i32
  %tiles = arith.ceildivsi %width, %tile : i32
  %first = arith.floordivsi %narrow, %tile : i32
  %nothing = ub.poison : i32
  %chosen = scf.if %fits -> i32 {
    scf.yield %first : i32
  } else {
    scf.yield %nothing : i32
  }
  return %last, %tiles, %chosen : index, i32, i32
}
