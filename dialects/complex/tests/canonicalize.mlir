// RUN: --canonicalize

func.func @parts(%x: f32, %y: f32, %z: complex<f32>) -> (f32, complex<f32>, f32) {
  %0 = complex.create %x, %y : complex<f32>
  %1 = complex.neg %0 : complex<f32>
  %2 = complex.im %1 : complex<f32>
  %3 = complex.conj %z : complex<f32>
  %4 = complex.conj %3 : complex<f32>
  %5 = complex.re %4 : complex<f32>
  %6 = complex.im %4 : complex<f32>
  %7 = complex.create %5, %6 : complex<f32>
  %one = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %8 = complex.div %7, %one : complex<f32>
  %9 = complex.re %one : complex<f32>
  return %2, %8, %9 : f32, complex<f32>, f32
}

// Adding a much greater number and taking it away again loses the first.
func.func @cancellation(%x: complex<f32>, %y: complex<f32>) -> (complex<f32>, complex<f32>) {
  %0 = complex.add %x, %y : complex<f32>
  %1 = complex.sub %0, %y : complex<f32>
  %2 = complex.add %x, %y fastmath<reassoc> : complex<f32>
  %3 = complex.sub %2, %y fastmath<reassoc> : complex<f32>
  return %1, %3 : complex<f32>, complex<f32>
}

// Adding 0 turns -0 into 0, and subtracting it does not.
func.func @zeros(%z: complex<f32>) -> (complex<f32>, complex<f32>, complex<f32>) {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %0 = complex.add %z, %zero : complex<f32>
  %1 = complex.add %z, %zero fastmath<nsz> : complex<f32>
  %2 = complex.sub %z, %zero : complex<f32>
  return %0, %1, %2 : complex<f32>, complex<f32>, complex<f32>
}

// The logarithm brings an angle of 4 back to 4 - 2 pi.
func.func @logarithms() -> (complex<f32>, complex<f32>) {
  %near = complex.constant [1.0 : f32, 3.0 : f32] : complex<f32>
  %far = complex.constant [1.0 : f32, 4.0 : f32] : complex<f32>
  %0 = complex.exp %near : complex<f32>
  %1 = complex.log %0 : complex<f32>
  %2 = complex.exp %far : complex<f32>
  %3 = complex.log %2 : complex<f32>
  return %1, %3 : complex<f32>, complex<f32>
}

// No one op casts between two complex types.
func.func @bitcasts(%z: complex<f32>) -> (f64, complex<i32>, complex<f32>) {
  %0 = complex.bitcast %z : complex<f32> to i64
  %1 = arith.bitcast %0 : i64 to f64
  %2 = complex.bitcast %0 : i64 to complex<i32>
  %3 = complex.bitcast %1 : f64 to complex<f32>
  return %1, %2, %3 : f64, complex<i32>, complex<f32>
}
