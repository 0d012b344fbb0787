// RUN: --canonicalize

func.func @rounding() -> (vector<2xf32>, vector<2xf32>, vector<2xf32>, vector<2xf32>) {
  %x = arith.constant dense<[2.5, -0.5]> : vector<2xf32>
  %0 = math.round %x : vector<2xf32>
  %1 = math.roundeven %x : vector<2xf32>
  %2 = math.ceil %x : vector<2xf32>
  %3 = math.floor %x : vector<2xf32>
  return %0, %1, %2, %3 : vector<2xf32>, vector<2xf32>, vector<2xf32>, vector<2xf32>
}

func.func @functions() -> (f64, f64, i1) {
  %zero = arith.constant 0.0 : f64
  %eight = arith.constant 8.0 : f64
  %0 = math.log2 %eight : f64
  %1 = math.powf %eight, %0 : f64
  %2 = math.erfc %zero : f64
  %3 = math.isnormal %zero : f64
  return %1, %2, %3 : f64, f64, i1
}

// As in C, the angle of the origin is zero.
func.func @origin() -> f32 {
  %zero = arith.constant 0.0 : f32
  %0 = math.atan2 %zero, %zero : f32
  return %0 : f32
}

func.func @left_alone() -> (f32, f32, f16) {
  %negative = arith.constant -2.0 : f32
  %half = arith.constant 2.0 : f16
  %0 = math.sqrt %negative : f32
  %1 = math.log1p %negative : f32
  %2 = math.exp %half : f16
  return %0, %1, %2 : f32, f32, f16
}

func.func @integers() -> (vector<4xi8>, vector<4xi8>, vector<4xi8>, vector<4xi8>) {
  %base = arith.constant dense<[3, -1, 2, 0]> : vector<4xi8>
  %exponent = arith.constant dense<[5, -3, -1, 0]> : vector<4xi8>
  %0 = math.ipowi %base, %exponent : vector<4xi8>
  %1 = math.ipowi %base, %0 : vector<4xi8>
  %2 = math.ctlz %base : vector<4xi8>
  %3 = math.absi %exponent : vector<4xi8>
  return %0, %1, %2, %3 : vector<4xi8>, vector<4xi8>, vector<4xi8>, vector<4xi8>
}
