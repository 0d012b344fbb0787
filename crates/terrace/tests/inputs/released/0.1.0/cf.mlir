module {
  func.func @branches(%arg0: i1, %arg1: i32, %arg2: f32) {
    cf.assert %arg0, "a \22quoted\22 reason" {demo.id = 1 : i64}
    cf.cond_br %arg0 weights([9, 1]), ^bb1(%arg1, %arg2 : i32, f32), ^bb2 {demo.hot}
  ^bb1(%0: i32, %1: f32):  // 2 preds: ^bb0, ^bb1
    cf.br ^bb1(%0, %1 : i32, f32)
  ^bb2:  // pred: ^bb0
    return
  }
  func.func @switches(%arg0: i8, %arg1: i64, %arg2: i200, %arg3: f32) {
    cf.switch %arg0 : i8, [
      default: ^bb1,
      255: ^bb4(%arg3 : f32),
      7: ^bb2
    ] {demo.dense}
  ^bb1:  // pred: ^bb0
    cf.switch %arg1 : i64, [
      default: ^bb2,
      18446744073709551615: ^bb3
    ]
  ^bb2:  // 2 preds: ^bb0, ^bb1
    cf.switch %arg2 : i200, [
      default: ^bb3,
      -1: ^bb3,
      680564733841876926926749214863536422912: ^bb4(%arg3 : f32)
    ]
  ^bb3:  // 3 preds: ^bb1, ^bb2, ^bb2
    cf.switch %arg0 : i8, [
      default: ^bb4(%arg3 : f32)]
  ^bb4(%0: f32):  // 3 preds: ^bb0, ^bb2, ^bb3
    return
  }
}

