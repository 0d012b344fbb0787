module {
  func.func @choices(%arg0: i1, %arg1: index, %arg2: f32) {
    scf.if %arg0 {
    } {demo.note}
    %0 = scf.if %arg0 -> (f32) {
      scf.yield %arg2 : f32
    } else {
      scf.yield %arg2 : f32
    }
    scf.index_switch %arg1 {demo.note} 
    default {
    }
    %1 = scf.index_switch %arg1 -> f32 
    case -2 {
      scf.yield %arg2 : f32
    }
    default {
      scf.yield %0 : f32
    }
    %2:2 = scf.execute_region -> (f32, i1) no_inline {
      cf.br ^bb1
    ^bb1:  // pred: ^bb0
      scf.yield %1, %arg0 : f32, i1
    } {demo.note}
    return
  }
  func.func @loops(%arg0: i1, %arg1: index, %arg2: i8, %arg3: f32) {
    scf.for %arg4 = %arg1 to %arg1 step %arg1 {
    }
    %0 = scf.for unsigned %arg4 = %arg2 to %arg2 step %arg2 iter_args(%arg5 = %arg3) -> (f32)  : i8 {
      scf.yield %arg5 : f32
    } {demo.note}
    scf.while : () -> () {
      scf.condition(%arg0)
    } do {
      scf.yield
    }
    %1 = scf.while (%arg4 = %arg3) : (f32) -> index {
      scf.condition(%arg0) {demo.note} %arg1 : index
    } do {
    ^bb0(%arg4: index):
      scf.yield %0 : f32
    } attributes {demo.note}
    return
  }
  func.func @grids(%arg0: index, %arg1: f32, %arg2: tensor<1xf32>, %arg3: tensor<?xf32>) {
    scf.parallel (%arg4, %arg5) = (%arg0, %arg0) to (%arg0, %arg0) step (%arg0, %arg0) {
      scf.reduce 
    }
    %0:2 = scf.parallel (%arg4) = (%arg0) to (%arg0) step (%arg0) init (%arg1, %arg0) -> (f32, index) {
      scf.reduce(%arg1, %arg4 : f32, index) {
      ^bb0(%arg5: f32, %arg6: f32):
        scf.reduce.return %arg5 : f32
      }, {
      ^bb0(%arg5: index, %arg6: index):
        scf.reduce.return %arg6 : index
      }
    } {demo.note}
    scf.forall (%arg4, %arg5) = (0, %arg0) to (8, 8) step (2, %arg0) {
    } {mapping = []}
    %1 = scf.forall (%arg4) in (%arg0) shared_outs(%arg5 = %arg3) -> (tensor<?xf32>) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %arg2 into %arg5[%arg4] [1] [1] : tensor<1xf32> into tensor<?xf32>
      } {demo.note}
    }
    return
  }
}

