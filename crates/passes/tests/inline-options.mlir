// RUN: --inline=default-pipeline=
// RUN: "--inline=default-pipeline= inlining-threshold=100"
// RUN: --inline=op-pipelines=func.func(cse)
// RUN: --inline=max-iterations=1

func.func private @small(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}
func.func private @large(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  %1 = arith.muli %0, %0 : i32
  %2 = arith.muli %1, %1 : i32
  %3 = arith.muli %2, %2 : i32
  %4 = arith.muli %3, %3 : i32
  return %4 : i32
}
func.func @caller() -> (i32, i32) {
  %c2 = arith.constant 2 : i32
  %0 = call @small(%c2) : (i32) -> i32
  %1 = call @large(%c2) : (i32) -> i32
  return %0, %1 : i32, i32
}
