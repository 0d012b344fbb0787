// RUN: --split-input-file --allow-unregistered-dialect --inline

// Stack memory is not allocated in a loop, unless a scope there frees it.
func.func private @use(memref<64xi32>)
func.func private @scratch() {
  %m = memref.alloca() : memref<64xi32>
  call @use(%m) : (memref<64xi32>) -> ()
  return
}
func.func @once() {
  call @scratch() : () -> ()
  return
}
func.func @structured(%low: index, %high: index, %step: index) {
  scf.for %i = %low to %high step %step {
    func.call @scratch() : () -> ()
  }
  return
}
func.func @scoped(%low: index, %high: index, %step: index) {
  scf.for %i = %low to %high step %step {
    memref.alloca_scope {
      func.call @scratch() : () -> ()
    }
    "other.op"() : () -> ()
  }
  return
}
func.func @branching(%c: i1) {
  cf.br ^loop
^loop:
  call @scratch() : () -> ()
  cf.cond_br %c, ^loop, ^end
^end:
  return
}

// -----

// A region of one block takes no callee that has several.
func.func private @effect()
func.func private @branchy(%c: i1) {
  cf.cond_br %c, ^then, ^end
^then:
  call @effect() : () -> ()
  cf.br ^end
^end:
  return
}
func.func @single_block(%c: i1, %d: i1) {
  scf.if %c {
    func.call @branchy(%d) : (i1) -> ()
  }
  return
}

// -----

// A callee that never returns leaves the rest of its caller unreachable.
func.func private @trap() -> i32 {
  ub.unreachable
}
func.func @never() -> i32 {
  %0 = call @trap() : () -> i32
  return %0 : i32
}

// -----

// A call in an unregistered op keeps its callee.
func.func private @callee() {
  return
}
func.func @hidden() {
  call @callee() : () -> ()
  "other.region"() ({
    "other.call"() {target = @callee} : () -> ()
  }) : () -> ()
  return
}
