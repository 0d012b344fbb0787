// RUN: --allow-unregistered-dialect
// RUN: --allow-unregistered-dialect --mlir-print-op-generic

func.func @choices(%c: i1, %n: index, %x: f32) {
  scf.if %c {} {demo.note}
  %a = scf.if %c -> f32 { scf.yield %x : f32 } else { scf.yield %x : f32 }
  scf.index_switch %n {demo.note} default {}
  %b = scf.index_switch %n -> f32 case -2 { scf.yield %x : f32 } default { scf.yield %a : f32 }
  %d:2 = scf.execute_region -> (f32, i1) no_inline {
    cf.br ^end
  ^end:
    scf.yield %b, %c : f32, i1
  } {demo.note}
  return
}

func.func @loops(%c: i1, %n: index, %byte: i8, %x: f32) {
  scf.for %i = %n to %n step %n {}
  %a = scf.for unsigned %i = %byte to %byte step %byte iter_args(%sum = %x) -> f32 : i8 {
    scf.yield %sum : f32
  } {demo.note}
  scf.while : () -> () { scf.condition(%c) } do { scf.yield }
  %b = scf.while (%value = %x) : (f32) -> index {
    scf.condition(%c) {demo.note} %n : index
  } do {
  ^bb0(%count: index):
    scf.yield %a : f32
  } attributes {demo.note}
  return
}

func.func @grids(%n: index, %x: f32, %row: tensor<1xf32>, %t: tensor<?xf32>) {
  scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) {}
  %a:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x, %n) -> (f32, index) {
    scf.reduce(%x, %i : f32, index) {
    ^bb0(%left: f32, %right: f32):
      scf.reduce.return %left : f32
    }, {
    ^bb0(%left: index, %right: index):
      scf.reduce.return %right : index
    }
  } {demo.note}
  scf.forall (%i, %j) = (0, %n) to (8, 8) step (2, %n) {} {mapping = []}
  %b = scf.forall (%i) in (%n) shared_outs(%shared = %t) -> tensor<?xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %row into %shared[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    } {demo.note}
  }
  return
}
