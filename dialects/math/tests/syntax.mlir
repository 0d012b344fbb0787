// RUN:

func.func @ops(%f: f32, %t: tensor<?xf64>, %i: i32) {
  %0 = math.exp %f fastmath<afn> : f32
  %1 = math.tanh %t : tensor<?xf64>
  %2 = math.atan2 %f, %f : f32
  %3 = math.fma %t, %t, %t : tensor<?xf64>
  %4 = math.clampf %f to [%f, %f] fastmath<nnan> : f32
  %5 = math.fpowi %f, %i : f32, i32
  %both:2 = math.sincos %f : f32
  %7 = math.isnan %t : tensor<?xf64>
  %8 = math.ctlz %i : i32
  %9 = math.ipowi %i, %i : i32
  return
}
