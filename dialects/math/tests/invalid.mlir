// RUN: --split-input-file --verify-diagnostics

func.func @f(%x: i32) {
  // expected-error @+1 {{must be a float}}
  %0 = math.sqrt %x : i32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{must be a signless integer}}
  %0 = math.ctpop %x : f32
  return
}

// -----

func.func @f(%x: vector<2xf32>, %n: i32) {
  // expected-error @+1 {{must have the same shape}}
  %0 = math.fpowi %x, %n : vector<2xf32>, i32
  return
}
