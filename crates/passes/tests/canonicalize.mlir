// RUN: --allow-unregistered-dialect --canonicalize
// RUN: --allow-unregistered-dialect --canonicalize='region-simplify=aggressive top-down=false'

func.func @constants_gather(%c: i1) {
  "t.first"() : () -> ()
  %0 = arith.constant 1 : i32
  scf.if %c {
    %1 = arith.constant 1 : i32
    %2 = arith.constant 2 : i32
    %3 = arith.addi %1, %2 : i32
    "t.use"(%0, %1, %3) : (i32, i32, i32) -> ()
  }
  return
}

func.func @dead_cycle_and_unreachable_block(%a: i32) {
  cf.br ^loop(%a, %a : i32, i32)
^loop(%dead: i32, %live: i32):
  %next = arith.muli %dead, %dead : i32
  %again, %more = "t.step"(%live) : (i32) -> (i1, i32)
  cf.cond_br %again, ^loop(%next, %more : i32, i32), ^exit
^never:
  %self = arith.addi %self, %self : i32
  cf.br ^loop(%self, %self : i32, i32)
^exit:
  return
}

func.func @alike_blocks(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  %0 = "t.work"(%a, %a, %c) : (i32, i32, i1) -> i32
  return %0 : i32
^right:
  %1 = "t.work"(%b, %b, %c) : (i32, i32, i1) -> i32
  return %1 : i32
}

func.func @one_incoming_value(%c: i1, %a: i32) -> i32 {
  cf.cond_br %c, ^work, ^join(%a : i32)
^work:
  "t.work"() : () -> ()
  cf.br ^join(%a : i32)
^join(%x: i32):
  return %x : i32
}
