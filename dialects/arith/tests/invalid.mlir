// RUN: --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @+1 {{must be signless}}
  %0 = arith.constant 1 : ui8
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must be an integer, a float or elements}}
  %0 = arith.constant "one" : i8
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must be a splat}}
  %0 = arith.constant dense<[1, 2]> : vector<[2]xi8>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{signless integer or index}}
  %0 = arith.addi %x, %x : f32
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @+1 {{must be wider than i32}}
  %0 = arith.extsi %x : i32 to i32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{must be narrower than f32}}
  %0 = arith.truncf %x : f32 to f64
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{must be as wide as f32}}
  %0 = arith.bitcast %x : f32 to i64
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @+1 {{casts between index and an integer}}
  %0 = arith.index_cast %x : i32 to i64
  return
}

// -----

func.func @f(%x: tensor<?xi8>) {
  // expected-error @+1 {{a cast keeps the shape}}
  %0 = arith.extui %x : tensor<?xi8> to tensor<4xi16>
  return
}

// -----

func.func @f(%x: tensor<4xi8, "a">) {
  // expected-error @+1 {{a cast keeps the encoding}}
  %0 = arith.sitofp %x : tensor<4xi8, "a"> to tensor<4xf32>
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @+1 {{lt}}
  %0 = arith.cmpi lt, %x, %x : i8
  return
}

// -----

func.func @f(%c: tensor<?xi1>, %x: tensor<2xi8>) {
  // expected-error @+1 {{its condition must be i1 or have the shape}}
  %0 = arith.select %c, %x, %x : tensor<?xi1>, tensor<2xi8>
  return
}
