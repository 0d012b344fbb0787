// RUN: --canonicalize

// The sum folds to the counter, which affine.apply cannot multiply by itself.
func.func @square(%m: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 4 {
    %same = arith.addi %i, %c0 : index
    %square = affine.apply affine_map<()[a] -> (a * a)>()[%same]
    affine.store %square, %m[%i] : memref<?xindex>
  }
  return
}
