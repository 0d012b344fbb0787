// RUN: --arith-expand='include-bf16 include-f8e8m0 include-f4e2m1' --inline

// Each expansion is run on constants, by inlining and folding it.

func.func private @divide(%a: vector<5xi8>, %b: vector<5xi8>) -> (vector<5xi8>, vector<5xi8>) {
  %up = arith.ceildivsi %a, %b : vector<5xi8>
  %down = arith.floordivsi %a, %b : vector<5xi8>
  return %up, %down : vector<5xi8>, vector<5xi8>
}

func.func @quotients() -> (vector<5xi8>, vector<5xi8>) {
  %a = arith.constant dense<[7, -7, 7, -128, 6]> : vector<5xi8>
  %b = arith.constant dense<[2, 2, -2, -3, -3]> : vector<5xi8>
  %r:2 = call @divide(%a, %b) : (vector<5xi8>, vector<5xi8>) -> (vector<5xi8>, vector<5xi8>)
  return %r#0, %r#1 : vector<5xi8>, vector<5xi8>
}

func.func private @greater(%x: f32, %y: f32) -> f32 {
  %r = arith.maximumf %x, %y : f32
  return %r : f32
}

func.func @positive_zero_is_greater() -> f32 {
  %positive = arith.constant 0.0 : f32
  %negative = arith.constant -0.0 : f32
  %r = call @greater(%positive, %negative) : (f32, f32) -> f32
  return %r : f32
}

func.func private @narrow(%x: vector<8xf32>) -> vector<8xf4E2M1FN> {
  %r = arith.truncf %x : vector<8xf32> to vector<8xf4E2M1FN>
  return %r : vector<8xf4E2M1FN>
}

func.func private @widen(%x: vector<8xf4E2M1FN>) -> vector<8xf32> {
  %r = arith.extf %x : vector<8xf4E2M1FN> to vector<8xf32>
  return %r : vector<8xf32>
}

func.func @ties_go_to_even() -> vector<8xf32> {
  %x = arith.constant dense<[0.25, 0.75, 1.25, -1.75, 2.5, 3.5, 5.0, -99.0]> : vector<8xf32>
  %q = call @narrow(%x) : (vector<8xf32>) -> vector<8xf4E2M1FN>
  %r = call @widen(%q) : (vector<8xf4E2M1FN>) -> vector<8xf32>
  return %r : vector<8xf32>
}
