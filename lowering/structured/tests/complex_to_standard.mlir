// RUN: --convert-complex-to-standard

func.func @product_keeps_flags(%z: complex<f16>, %w: complex<f16>) -> complex<f16> {
  %r = complex.mul %z, %w fastmath<fast> : complex<f16>
  return %r : complex<f16>
}

func.func @narrow_parts_are_widened(%z: complex<bf16>) -> bf16 {
  %r = complex.abs %z : complex<bf16>
  return %r : bf16
}

func.func @finite_needs_no_special_values(%z: complex<f32>) -> f32 {
  %r = complex.abs %z fastmath<nnan,ninf> : complex<f32>
  return %r : f32
}

func.func @comparisons(%z: complex<f32>, %w: complex<f32>) -> (i1, i1) {
  %same = complex.eq %z, %w : complex<f32>
  %other = complex.neq %z, %w : complex<f32>
  return %same, %other : i1, i1
}

func.func @bits(%z: complex<f32>, %bits: i64) -> (f64, complex<f32>) {
  %a = complex.bitcast %z : complex<f32> to f64
  %b = complex.bitcast %bits : i64 to complex<f32>
  return %a, %b : f64, complex<f32>
}

func.func @named(%a: memref<2xcomplex<f32>>, %sum: memref<complex<f32>>) {
  linalg.dot ins(%a, %a : memref<2xcomplex<f32>>, memref<2xcomplex<f32>>) outs(%sum : memref<complex<f32>>)
  return
}
