// RUN: --affine-loop-normalize --affine-loop-coalescing --mlir-print-local-scope

func.func @strided(%n: index, %m: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 2 to %m step 3 {
      vector.print %i : index
      vector.print %j : index
    }
  }
  affine.parallel (%i) = (1) to (symbol(%n)) step (2) {
    vector.print %i : index
  }
  return
}

func.func @carried(%x: index) -> index {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %c1 to %c4 step %c1 iter_args(%outer = %x) -> index {
    %s = scf.for %j = %c1 to %x step %c1 iter_args(%inner = %outer) -> index {
      %t = arith.muli %inner, %j : index
      scf.yield %t : index
    }
    scf.yield %s : index
  }
  return %r : index
}

func.func @never_runs(%n: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to min affine_map<() -> (4, 0)>() {
      vector.print %j : index
    }
  }
  return
}
