// RUN: --split-input-file --allow-unregistered-dialect --sccp

// The branch that is never taken does not count, so the counter stays 1.
func.func @optimistic(%again: i1) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^head(%one : i32)
^head(%x: i32):
  %same = arith.cmpi eq, %x, %one : i32
  cf.cond_br %same, ^latch(%x : i32), ^bump
^bump:
  %y = arith.addi %x, %one : i32
  cf.br ^latch(%y : i32)
^latch(%z: i32):
  cf.cond_br %again, ^head(%z : i32), ^end
^end:
  return %z : i32
}

// -----

// A fold may give a value that is no operand, and that turns out to vary only later.
func.func @late(%again: i1, %y: i32) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^head(%one : i32)
^head(%x: i32):
  %sum = arith.addi %x, %y : i32
  %back = arith.subi %sum, %y : i32
  %next = arith.addi %x, %one : i32
  cf.cond_br %again, ^head(%next : i32), ^end
^end:
  return %back : i32
}

// -----

func.func @regions(%c: i1, %n: index) -> (i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %two = arith.constant 2 : i32
  %0 = scf.if %c -> i32 {
    scf.yield %two : i32
  } else {
    %also = arith.constant 2 : i32
    scf.yield %also : i32
  }
  %1:2 = scf.for %i = %c0 to %n step %c1 iter_args(%fixed = %0, %grows = %0) -> (i32, i32) {
    %same = arith.andi %fixed, %two : i32
    %more = arith.addi %grows, %two : i32
    scf.yield %same, %more : i32, i32
  }
  return %0, %1#0, %1#1 : i32, i32, i32
}

// -----

// Arguments are known only where every caller is. Results are known for any function with a body.
func.func private @agreed(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}
func.func private @disputed(%x: i32) -> i32 {
  return %x : i32
}
func.func private @escapes(%x: i32) -> i32 {
  return %x : i32
}
func.func @public(%x: i32) -> (i32, i32) {
  %0 = arith.constant 7 : i32
  return %x, %0 : i32, i32
}
func.func private @external() -> i32
func.func @calls() {
  %c3 = arith.constant 3 : i32
  %0 = call @agreed(%c3) : (i32) -> i32
  %1 = call @disputed(%c3) : (i32) -> i32
  %2 = call @disputed(%0) : (i32) -> i32
  %3 = call @escapes(%c3) : (i32) -> i32
  %4:2 = call @public(%c3) : (i32) -> (i32, i32)
  %5 = call @external() : () -> i32
  "other.use"(%0, %1, %2, %3, %4#0, %4#1, %5) {named = @escapes} : (i32, i32, i32, i32, i32, i32, i32) -> ()
  return
}

// -----

func.func private @recursive(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^deeper, ^done
^deeper:
  %0 = call @recursive(%c, %x) : (i1, i32) -> i32
  return %0 : i32
^done:
  return %x : i32
}
func.func @start(%c: i1) -> i32 {
  %c5 = arith.constant 5 : i32
  %0 = call @recursive(%c, %c5) : (i1, i32) -> i32
  return %0 : i32
}

// -----

// An unknown terminator may pass anything.
func.func @unknown_branch(%c: i1) -> i32 {
  %one = arith.constant 1 : i32
  cf.cond_br %c, ^end(%one : i32), ^other
^other:
  "other.branch"(%one)[^end] : (i32) -> ()
^end(%x: i32):
  return %x : i32
}
