// RUN: --inline --ring-expand-powers

func.func private @square(%x: !ring.int<17>) -> !ring.int<17> {
  %y = ring.pow %x, 2 : !ring.int<17>
  return %y : !ring.int<17>
}

func.func @main(%x: !ring.int<17>) -> i8 {
  %nine = ring.constant <9 mod <17>>
  %one = ring.add %nine, %nine : !ring.int<17>
  %same = ring.mul %one, %x : !ring.int<17>
  %cube = ring.pow %same, 3 : !ring.int<17>
  %sixth = call @square(%cube) : (!ring.int<17>) -> !ring.int<17>
  %result = ring.lift %sixth : !ring.int<17> to i8
  return %result : i8
}
