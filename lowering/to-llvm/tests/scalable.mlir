// RUN: --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts --split-input-file

func.func @regroup(%a: vector<2x[3]xi8>) -> (vector<[6]xi8>, vector<3x[2]xi8>) {
  %joined = vector.shape_cast %a : vector<2x[3]xi8> to vector<[6]xi8>
  %cut = vector.shape_cast %joined : vector<[6]xi8> to vector<3x[2]xi8>
  return %joined, %cut : vector<[6]xi8>, vector<3x[2]xi8>
}

// -----

func.func @whole_rows(%a: vector<2x1x[4]xf32>, %b: vector<[4]xf32>) -> vector<1x2x[4]xf32> {
  %put = vector.insert_strided_slice %b, %a {offsets = [1, 0, 0], strides = [1]} : vector<[4]xf32> into vector<2x1x[4]xf32>
  %turned = vector.transpose %put, [1, 0, 2] : vector<2x1x[4]xf32> to vector<1x2x[4]xf32>
  return %turned : vector<1x2x[4]xf32>
}

// -----

func.func @alternate(%a: vector<[2]xi32>, %b: vector<[2]xi32>) -> vector<[2]xi32> {
  %both = vector.interleave %a, %b : vector<[2]xi32> -> vector<[4]xi32>
  %even, %odd = vector.deinterleave %both : vector<[4]xi32> -> vector<[2]xi32>
  return %odd : vector<[2]xi32>
}

// -----

func.func @outer(%a: vector<2xf32>, %b: vector<[4]xf32>, %c: vector<2x[4]xf32>) -> vector<2x[4]xf32> {
  %sum = vector.outerproduct %a, %b, %c : vector<2xf32>, vector<[4]xf32>
  return %sum : vector<2x[4]xf32>
}

// -----

// The number of terms is not known, so this stays.
func.func @along_scalable(%a: vector<2x[4]xf32>, %c: vector<2xf32>) -> vector<2xf32> {
  %sum = vector.multi_reduction <add>, %a, %c [1] : vector<2x[4]xf32> to vector<2xf32>
  return %sum : vector<2xf32>
}
