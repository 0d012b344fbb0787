// RUN:
// RUN: --mlir-print-op-generic

func.func private @declared(i32 {demo.flag}, f32) -> (i1 {demo.range = [0, 1]}) attributes {no_inline}
func.func nested @higher_order() -> ((i32) -> i32)

func.func @"needs quotes"(%x: i32, %y: f32 {demo.unit = "m"}) -> (i1, i1) {
  %direct = call @declared(%x, %y) : (i32, f32) -> i1
  %callee = constant @declared : (i32, f32) -> i1
  %indirect = call_indirect %callee(%x, %y) {demo.hot} : (i32, f32) -> i1
  return %direct, %indirect : i1, i1
}
