module {
  func.func @ops(%arg0: f32, %arg1: tensor<?xf64>, %arg2: i32) {
    %0 = math.exp %arg0 fastmath<afn> : f32
    %1 = math.tanh %arg1 : tensor<?xf64>
    %2 = math.atan2 %arg0, %arg0 : f32
    %3 = math.fma %arg1, %arg1, %arg1 : tensor<?xf64>
    %4 = math.clampf %arg0 to [%arg0, %arg0] fastmath<nnan> : f32
    %5 = math.fpowi %arg0, %arg2 : f32, i32
    %sin, %cos = math.sincos %arg0 : f32
    %6 = math.isnan %arg1 : tensor<?xf64>
    %7 = math.ctlz %arg2 : i32
    %8 = math.ipowi %arg2, %arg2 : i32
    return
  }
}

