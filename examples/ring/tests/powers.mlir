// RUN: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts

func.func @main(%steps: index) -> i32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %three = ring.constant <3 mod <17>>
  %last = scf.for %i = %zero to %steps step %one iter_args(%x = %three) -> !ring.int<17> {
    %power = ring.pow %x, 5 : !ring.int<17>
    %next = ring.add %power, %three : !ring.int<17>
    scf.yield %next : !ring.int<17>
  }
  %result = ring.lift %last : !ring.int<17> to i32
  return %result : i32
}
