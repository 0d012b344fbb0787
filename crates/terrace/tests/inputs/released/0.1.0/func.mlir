module {
  func.func private @declared(i32 {demo.flag}, f32) -> (i1 {demo.range = [0, 1]}) attributes {no_inline}
  func.func nested @higher_order() -> ((i32) -> i32)
  func.func @"needs quotes"(%arg0: i32, %arg1: f32 {demo.unit = "m"}) -> (i1, i1) {
    %0 = call @declared(%arg0, %arg1) : (i32, f32) -> i1
    %f = constant @declared : (i32, f32) -> i1
    %1 = call_indirect %f(%arg0, %arg1) {demo.hot} : (i32, f32) -> i1
    return %0, %1 : i1, i1
  }
}

