// RUN: --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @+1 {{must be two numbers of type f32}}
  %0 = complex.constant [1.0 : f32] : complex<f32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must be two numbers of type f32}}
  %0 = complex.constant [1.0 : f32, 1.0 : f64] : complex<f32>
  return
}

// -----

func.func @f(%z: complex<i32>) {
  // expected-error @+1 {{a complex type with float parts}}
  %0 = complex.neg %z : complex<i32>
  return
}

// -----

func.func @f(%z: complex<f32>) {
  // expected-error @+1 {{differ in width}}
  %0 = complex.bitcast %z : complex<f32> to i32
  return
}

// -----

func.func @f(%x: f64) {
  // expected-error @+1 {{casts between a complex number and an integer or float}}
  %0 = complex.bitcast %x : f64 to i64
  return
}
