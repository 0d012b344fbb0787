// RUN: --lower-vector-multi-reduction=lowering-strategy=inner-reduction

func.func @middle(%a: vector<2x2x1xf32>, %acc: vector<2x1xf32>, %mask: vector<2x2x1xi1>) -> vector<2x1xf32> {
  %0 = vector.mask %mask {
    vector.multi_reduction <add>, %a, %acc [1] : vector<2x2x1xf32> to vector<2x1xf32>
  } : vector<2x2x1xi1> -> vector<2x1xf32>
  return %0 : vector<2x1xf32>
}

func.func @all(%a: vector<2x[4]xi32>, %acc: i32) -> i32 {
  %0 = vector.multi_reduction <maxsi>, %a, %acc [0, 1] : vector<2x[4]xi32> to i32
  return %0 : i32
}

func.func @along_scalable(%a: vector<2x[4]xi32>, %acc: vector<2xi32>) -> vector<2xi32> {
  %0 = vector.multi_reduction <xor>, %a, %acc [1] : vector<2x[4]xi32> to vector<2xi32>
  return %0 : vector<2xi32>
}
