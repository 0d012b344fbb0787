// RUN: --arith-expand='include-bf16 include-f8e8m0'

func.func @integers(%a: vector<2xi8>, %b: vector<2xi8>) -> vector<2xi8> {
  %up = arith.ceildivsi %a, %b : vector<2xi8>
  %down = arith.floordivsi %up, %b : vector<2xi8>
  %unsigned = arith.ceildivui %down, %b : vector<2xi8>
  %least = arith.minui %unsigned, %a : vector<2xi8>
  return %least : vector<2xi8>
}

func.func @floats(%x: f32, %y: f32) -> f32 {
  %signed_zeros = arith.maximumf %x, %y : f32
  %any_zero = arith.minimumf %signed_zeros, %y fastmath<nsz> : f32
  %number = arith.maxnumf %any_zero, %x : f32
  return %number : f32
}

func.func @casts(%x: bf16, %q: f4E2M1FN, %scale: f8E8M0FNU) -> (bf16, f32) {
  %wide = arith.extf %x : bf16 to f32
  %scaled = arith.scaling_extf %q, %scale : f4E2M1FN, f8E8M0FNU to f32
  %narrow = arith.truncf %scaled : f32 to bf16
  return %narrow, %wide : bf16, f32
}

func.func @no_constant_has_this_type(%a: tensor<?xi8>) -> tensor<?xi8> {
  %up = arith.ceildivui %a, %a : tensor<?xi8>
  return %up : tensor<?xi8>
}
