// RUN: --affine-loop-unroll='unroll-factor=2 remarks' --mlir-print-local-scope --verify-diagnostics

func.func @swaps(%x: index, %y: index) -> index {
  %r:2 = affine.for %i = 0 to 5 iter_args(%p = %x, %q = %y) -> (index, index) {
    %sum = arith.addi %p, %i : index
    affine.yield %q, %sum : index, index
  }
  return %r#0 : index
}

func.func @may_end_before_it_starts(%n: index) {
  affine.for %i = 0 to %n {
    vector.print %i : index
  }
  return
}

func.func @carried_symbol() {
  affine.for %i = 0 to 8 {
    %r = affine.for %j = 0 to 2 iter_args(%p = %i) -> index {
      %next = affine.apply affine_map<()[s] -> (s + 1)>()[%p]
      affine.yield %next : index
    }
    vector.print %r : index
  }
  return
}

func.func @two_ends(%n: index) {
  // expected-remark @+1 {{not unrolled: the loop ends at the least of several bounds}}
  affine.for %i = 0 to min affine_map<()[s] -> (s, 9)>()[%n] {
    vector.print %i : index
  }
  return
}
