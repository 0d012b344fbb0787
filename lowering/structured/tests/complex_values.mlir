// RUN: --convert-complex-to-standard --canonicalize
// Folding the lowered ops shows the values that they compute.

func.func @abs_does_not_overflow() -> f64 {
  %z = complex.constant [3.0e300 : f64, 4.0e300 : f64] : complex<f64>
  %r = complex.abs %z : complex<f64>
  return %r : f64
}

func.func @abs_of_infinity_and_nan() -> f64 {
  %z = complex.constant [0x7FF0000000000000 : f64, 0x7FF8000000000000 : f64] : complex<f64>
  %r = complex.abs %z : complex<f64>
  return %r : f64
}

func.func @div_does_not_overflow() -> complex<f64> {
  %z = complex.constant [1.0e308 : f64, 1.0e308 : f64] : complex<f64>
  %w = complex.constant [1.0e308 : f64, 1.0e308 : f64] : complex<f64>
  %r = complex.div %z, %w : complex<f64>
  return %r : complex<f64>
}

func.func @infinity_over_zero() -> complex<f64> {
  %z = complex.constant [25.0 : f64, 0x7FF0000000000000 : f64] : complex<f64>
  %w = complex.constant [-0.0 : f64, 0.0 : f64] : complex<f64>
  %r = complex.div %z, %w : complex<f64>
  return %r : complex<f64>
}

func.func @div_by_infinity() -> complex<f64> {
  %z = complex.constant [1.0 : f64, 1.0 : f64] : complex<f64>
  %w = complex.constant [0x7FF0000000000000 : f64, 0x7FF0000000000000 : f64] : complex<f64>
  %r = complex.div %z, %w : complex<f64>
  return %r : complex<f64>
}

func.func @sqrt_below_the_cut() -> complex<f64> {
  %z = complex.constant [-4.0 : f64, -0.0 : f64] : complex<f64>
  %r = complex.sqrt %z : complex<f64>
  return %r : complex<f64>
}

func.func @rsqrt() -> complex<f64> {
  %z = complex.constant [4.0 : f64, 0.0 : f64] : complex<f64>
  %r = complex.rsqrt %z : complex<f64>
  return %r : complex<f64>
}

func.func @sign_of_infinity() -> complex<f64> {
  %z = complex.constant [0x7FF0000000000000 : f64, 3.0 : f64] : complex<f64>
  %r = complex.sign %z : complex<f64>
  return %r : complex<f64>
}

func.func @exp_overflows_along_the_real_axis() -> complex<f64> {
  %z = complex.constant [800.0 : f64, 0.0 : f64] : complex<f64>
  %r = complex.exp %z : complex<f64>
  return %r : complex<f64>
}

func.func @expm1_near_zero() -> complex<f64> {
  %z = complex.constant [1.0e-20 : f64, 1.0e-20 : f64] : complex<f64>
  %r = complex.expm1 %z : complex<f64>
  return %r : complex<f64>
}

func.func @log_near_one() -> complex<f64> {
  %z = complex.constant [1.0 : f64, 1.0e-10 : f64] : complex<f64>
  %r = complex.log %z : complex<f64>
  return %r : complex<f64>
}

func.func @log1p_near_zero() -> complex<f64> {
  %z = complex.constant [1.0e-20 : f64, 0.0 : f64] : complex<f64>
  %r = complex.log1p %z : complex<f64>
  return %r : complex<f64>
}

func.func @sin() -> complex<f64> {
  %z = complex.constant [0.0 : f64, 1.0 : f64] : complex<f64>
  %r = complex.sin %z : complex<f64>
  return %r : complex<f64>
}

func.func @cos() -> complex<f64> {
  %z = complex.constant [0.0 : f64, 1.0 : f64] : complex<f64>
  %r = complex.cos %z : complex<f64>
  return %r : complex<f64>
}

func.func @tan() -> complex<f64> {
  %z = complex.constant [1.0 : f64, 0.0 : f64] : complex<f64>
  %r = complex.tan %z : complex<f64>
  return %r : complex<f64>
}

func.func @tanh_far_out() -> complex<f64> {
  %z = complex.constant [-800.0 : f64, 1.0 : f64] : complex<f64>
  %r = complex.tanh %z : complex<f64>
  return %r : complex<f64>
}

func.func @zero_to_the_zero() -> complex<f64> {
  %z = complex.constant [0.0 : f64, 0.0 : f64] : complex<f64>
  %w = complex.constant [0.0 : f64, 0.0 : f64] : complex<f64>
  %r = complex.pow %z, %w : complex<f64>
  return %r : complex<f64>
}

func.func @real_power() -> complex<f64> {
  %z = complex.constant [2.0 : f64, 0.0 : f64] : complex<f64>
  %n = arith.constant 10 : i32
  %r = complex.powi %z, %n : complex<f64>, i32
  return %r : complex<f64>
}

func.func @atan2() -> complex<f64> {
  %z = complex.constant [1.0e300 : f64, 0.0 : f64] : complex<f64>
  %w = complex.constant [1.0e300 : f64, 0.0 : f64] : complex<f64>
  %r = complex.atan2 %z, %w : complex<f64>
  return %r : complex<f64>
}
