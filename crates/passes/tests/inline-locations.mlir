// RUN: --inline --mlir-print-debuginfo --mlir-print-local-scope

module {
  func.func private @inner(%x: i32 loc("x")) -> i32 {
    %0 = arith.muli %x, %x : i32 loc("multiply")
    return %0 : i32 loc("return")
  } loc("inner")
  func.func private @middle(%x: i32 loc("x")) -> i32 {
    %0 = call @inner(%x) : (i32) -> i32 loc("first call")
    return %0 : i32 loc("return")
  } loc("middle")
  func.func @outer(%x: i32 loc("x")) -> i32 {
    %0 = call @middle(%x) : (i32) -> i32 loc("second call")
    return %0 : i32 loc("return")
  } loc("outer")
} loc("module")
