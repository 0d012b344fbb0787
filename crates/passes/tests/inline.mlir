// RUN: --split-input-file --allow-unregistered-dialect --inline

// A private callee goes with its last call, and the caller is simplified afterwards.
func.func private @twice(%x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  return %0 : i32
}
func.func @folds() -> i32 {
  %c3 = arith.constant 3 : i32
  %0 = call @twice(%c3) : (i32) -> i32
  %1 = call @twice(%0) : (i32) -> i32
  return %1 : i32
}

// -----

// A callee stays if it is public, or if something other than a call names it.
func.func @public(%x: i32) -> i32 {
  return %x : i32
}
func.func private @escapes(%x: i32) -> i32 {
  return %x : i32
}
func.func private @unused() {
  return
}
func.func @user(%x: i32) -> (i32, (i32) -> i32) {
  %0 = call @public(%x) : (i32) -> i32
  %1 = call @escapes(%0) : (i32) -> i32
  %f = constant @escapes : (i32) -> i32
  return %1, %f : i32, (i32) -> i32
}

// -----

// Returns become branches to the rest of the caller.
func.func private @effect(i32)
func.func private @pick(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  call @effect(%x) : (i32) -> ()
  return %x : i32
^right:
  return %y : i32
}
func.func @branches(%c: i1, %x: i32, %y: i32) -> i32 {
  %0 = call @pick(%c, %x, %y) : (i1, i32, i32) -> i32
  call @effect(%0) : (i32) -> ()
  return %0 : i32
}

// -----

// A call that becomes direct is inlined in the next round.
func.func private @square(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}
func.func private @apply(%f: (i32) -> i32, %x: i32) -> i32 {
  %0 = call_indirect %f(%x) : (i32) -> i32
  return %0 : i32
}
func.func @indirect(%x: i32) -> i32 {
  %f = constant @square : (i32) -> i32
  %0 = call @apply(%f, %x) : ((i32) -> i32, i32) -> i32
  return %0 : i32
}

// -----

// Recursion ends.
func.func private @itself() {
  call @itself() : () -> ()
  return
}
func.func @ping() {
  call @pong() : () -> ()
  return
}
func.func @pong() {
  call @ping() : () -> ()
  return
}
func.func @recursion() {
  call @itself() : () -> ()
  call @ping() : () -> ()
  return
}

// -----

// Unregistered and unwilling ops are left alone.
func.func private @foreign() {
  "other.op"() : () -> ()
  return
}
func.func private @unwilling() attributes {no_inline} {
  return
}
func.func @plain() {
  return
}
func.func @refusals() {
  call @foreign() : () -> ()
  call @unwilling() : () -> ()
  call @plain() {no_inline} : () -> ()
  return
}

// -----

// Each symbol table is inlined within itself.
module @inner {
  func.func private @one() -> i32 {
    %0 = arith.constant 1 : i32
    return %0 : i32
  }
  func.func @user() -> i32 {
    %0 = call @one() : () -> i32
    return %0 : i32
  }
}

// -----

func.func private @widen(%x: i32) -> i64 {
  %0 = builtin.unrealized_conversion_cast %x : i32 to i64
  return %0 : i64
}
func.func @casts(%x: i32) -> i64 {
  %0 = call @widen(%x) : (i32) -> i64
  return %0 : i64
}
