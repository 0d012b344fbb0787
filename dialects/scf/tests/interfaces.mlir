// RUN: --split-input-file --allow-unregistered-dialect --sccp --loop-invariant-code-motion

// Only the regions that can run decide the results.
func.func @chosen_regions(%x: i32) -> (i32, i32, i32) {
  %one = arith.constant 1 : i32
  %false = arith.constant false
  %three = arith.constant 3 : index
  %a = scf.if %false -> i32 { scf.yield %x : i32 } else { scf.yield %one : i32 }
  %b = scf.index_switch %three -> i32 case 3 { scf.yield %one : i32 } default { scf.yield %x : i32 }
  %c = scf.while (%value = %one) : (i32) -> i32 {
    scf.condition(%false) %value : i32
  } do {
  ^bb0(%unused: i32):
    scf.yield %x : i32
  }
  return %a, %b, %c : i32, i32, i32
}

// -----

// A grid's results are not its initial values.
func.func @combined_results(%n: index, %part: tensor<1xi32>) -> (i32, tensor<4xi32>) {
  %one = arith.constant 1 : i32
  %zeros = arith.constant dense<0> : tensor<4xi32>
  %a = scf.parallel (%i) = (%n) to (%n) step (%n) init (%one) -> i32 {
    scf.reduce(%one : i32) {
    ^bb0(%left: i32, %right: i32):
      %sum = arith.addi %left, %right : i32
      scf.reduce.return %sum : i32
    }
  }
  %b = scf.forall (%i) in (4) shared_outs(%shared = %zeros) -> tensor<4xi32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %shared[%i] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  return %a, %b : i32, tensor<4xi32>
}

// -----

// Only a loop that is sure to end may be hoisted.
func.func @speculation(%n: index, %m: index, %x: f32) {
  %one = arith.constant 1 : index
  scf.for %i = %n to %m step %n {
    %ends = scf.for %j = %n to %m step %one iter_args(%a = %x) -> f32 { scf.yield %a : f32 }
    %may_not = scf.for %j = %n to %m step %m iter_args(%a = %x) -> f32 { scf.yield %a : f32 }
    "demo.use"(%ends, %may_not) : (f32, f32) -> ()
  }
  return
}
