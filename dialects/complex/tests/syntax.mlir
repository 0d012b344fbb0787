// RUN:

func.func @ops(%z: complex<f32>, %f: f32, %n: i8) {
  %0 = complex.constant [1.0 : f32, -2.0 : f32] : complex<f32>
  %1 = complex.create %f, %f {note = #complex.number<:f16 0.5, 0x7C00>} : complex<f32>
  %2 = complex.abs %z fastmath<nnan> : complex<f32>
  %3 = complex.conj %z : complex<f32>
  %4 = complex.mul %z, %z : complex<f32>
  %5 = complex.powi %z, %n : complex<f32>, i8
  %6 = complex.neq %z, %z : complex<f32>
  %7 = complex.bitcast %z : complex<f32> to i64
  return
}
