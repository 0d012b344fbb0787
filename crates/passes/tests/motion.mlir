// RUN: --loop-invariant-code-motion
// RUN: --control-flow-sink

func.func @loops(%n: index, %a: index, %m: memref<index>) {
  %one = arith.constant 1 : index
  scf.for %i = %a to %n step %one {
    scf.for %j = %a to %n step %one {
      %outermost = arith.muli %a, %a : index
      %outer = arith.addi %outermost, %i : index
      %may_trap = arith.divui %outer, %a : index
      %loaded = memref.load %m[] : memref<index>
      %inner = arith.addi %loaded, %may_trap : index
      memref.store %inner, %m[] : memref<index>
    }
  }
  return
}

func.func @branches(%c: i1, %a: i32, %m: memref<i32>) -> i32 {
  %shared = arith.muli %a, %a : i32
  %first = arith.addi %shared, %a : i32
  %second = arith.xori %first, %a : i32
  %loaded = memref.load %m[] : memref<i32>
  %r = scf.if %c -> i32 {
    %sum = arith.addi %second, %loaded : i32
    scf.yield %sum : i32
  } else {
    scf.yield %shared : i32
  }
  return %r : i32
}
