module {
  func.func @ops(%arg0: complex<f32>, %arg1: f32, %arg2: i8) {
    %cst = complex.constant [1.000000e+00 : f32, -2.000000e+00 : f32] : complex<f32>
    %0 = complex.create %arg1, %arg1 {note = #complex.number<:f16 5.000000e-01, 0x7C00> : complex<f16>} : complex<f32>
    %1 = complex.abs %arg0 fastmath<nnan> : complex<f32>
    %2 = complex.conj %arg0 : complex<f32>
    %3 = complex.mul %arg0, %arg0 : complex<f32>
    %4 = complex.powi %arg0, %arg2 : complex<f32>, i8
    %5 = complex.neq %arg0, %arg0 : complex<f32>
    %6 = complex.bitcast %arg0 : complex<f32> to i64
    return
  }
}

