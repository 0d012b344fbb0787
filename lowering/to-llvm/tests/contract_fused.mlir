// RUN: --convert-vector-to-llvm=vector-contract-lowering=outerproduct

func.func @matvec(%a: vector<2x2xf32>, %x: vector<2xf32>, %y: vector<2xf32>) -> vector<2xf32> {
  %0 = vector.contract {
    indexing_maps = [affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
    iterator_types = ["parallel", "reduction"]
  } %a, %x, %y : vector<2x2xf32>, vector<2xf32> into vector<2xf32>
  return %0 : vector<2xf32>
}
