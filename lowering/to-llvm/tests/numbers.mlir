// RUN: --split-input-file --convert-to-llvm

func.func @flags(%i: i32, %x: f64) -> (i8, i1, f32) {
  %sum = arith.addi %i, %i overflow<nuw> : i32
  %half = arith.shrui %sum, %i exact : i32
  %low = arith.trunci %half overflow<nsw> : i32 to i8
  %product = arith.mulf %x, %x fastmath<reassoc,nsz> : f64
  %less = arith.cmpf ult, %product, %x fastmath<fast> : f64
  %rounded = arith.truncf %x upward : f64 to f32
  return %low, %less, %rounded : i8, i1, f32
}

// -----

func.func @rows(%v: vector<2x3xindex>, %c: i1) -> vector<2x3xi32> {
  %k = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xindex>
  %p = ub.poison : vector<2x3xindex>
  %chosen = arith.select %c, %k, %p : vector<2x3xindex>
  %sum = arith.addi %v, %chosen : vector<2x3xindex>
  %narrow = arith.index_cast %sum : vector<2x3xindex> to vector<2x3xi32>
  return %narrow : vector<2x3xi32>
}

// -----

func.func @rounding_and_halves(%a: index, %b: index) -> (index, i1) {
  %up = index.ceildivs %a, %b
  %down = arith.floordivsi %up, %b : index
  %low, %high = arith.mulsi_extended %down, %a : index
  %bits = index.sizeof
  %fits = index.cmp ult(%high, %bits)
  return %low, %fits : index, i1
}

// -----

// LLVM can move a small float, but neither compute with it nor hold a tensor.
func.func @partly(%bits: i8) -> f8E4M3FN {
  %one = arith.constant 1.0 : f8E4M3FN
  %x = arith.bitcast %bits : i8 to f8E4M3FN
  %sum = arith.addf %x, %one : f8E4M3FN
  %table = arith.constant dense<1> : tensor<2xi32>
  return %sum : f8E4M3FN
}

// -----

func.func @math(%x: f32, %h: vector<2xf16>, %n: i64) -> (f32, vector<2xf16>, i64) {
  %root = math.rsqrt %x fastmath<afn> : f32
  %power = math.fpowi %root, %n : f32, i64
  %small = math.expm1 %power : f32
  %erf = math.erf %h : vector<2xf16>
  %zeros = math.ctlz %n : i64
  %whole = math.ipowi %n, %zeros : i64
  return %small, %erf, %whole : f32, vector<2xf16>, i64
}

// -----

func.func @complex(%z: complex<f32>) -> f32 {
  %i = complex.constant [0.0 : f32, 1.0 : f32] : complex<f32>
  %turned = complex.mul %z, %i : complex<f32>
  %quotient = complex.div %turned, %z : complex<f32>
  %length = complex.abs %quotient : complex<f32>
  return %length : f32
}
