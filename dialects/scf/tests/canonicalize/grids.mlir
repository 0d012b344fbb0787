// RUN: --split-input-file --allow-unregistered-dialect --canonicalize

func.func @parallel_dimensions(%n: index, %x: f32) -> (f32, f32) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.parallel (%i, %j) = (%c1, %c1) to (%c2, %n) step (%c1, %c2) { "demo.row"(%i, %j) : (index, index) -> () }
  %none = scf.parallel (%i, %j) = (%c1, %n) to (%n, %n) step (%c1, %c1) init (%x) -> f32 {
    %y = "demo.never"() : () -> f32
    scf.reduce(%y : f32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %b : f32
    }
  }
  %once = scf.parallel (%i) = (%c1) to (%c2) step (%c2) init (%x) -> f32 {
    %y = "demo.once"(%i) : (index) -> f32
    scf.reduce(%y : f32) {
    ^bb0(%a: f32, %b: f32):
      %sum = arith.addf %a, %b : f32
      scf.reduce.return %sum : f32
    }
  }
  return %none, %once : f32, f32
}

// -----

func.func @nested_parallel(%n: index, %m: index) {
  scf.parallel (%i) = (%n) to (%m) step (%n) {
    scf.parallel (%j) = (%m) to (%n) step (%m) {
      scf.parallel (%k) = (%n) to (%j) step (%n) { "demo.point"(%i, %j, %k) : (index, index, index) -> () }
    }
  }
  return
}

// -----

func.func @forall_dimensions(%n: index) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  scf.forall (%i, %j, %k) = (%c0, 3, 0) to (%c8, 5, %n) step (1, %c8, 1) {
    "demo.point"(%i, %j, %k) : (index, index, index) -> ()
  } {demo.note}
  scf.forall (%i, %j) in (%n, 0) { "demo.never"() : () -> () }
  return
}

// -----

func.func @mapped_dimension() {
  scf.forall (%i) in (1) { "demo.point"(%i) : (index) -> () } {mapping = [#demo.thread]}
  return
}

// -----

func.func @shared(%n: index, %part: tensor<1xf32>, %s: tensor<?xf32>, %t: tensor<?xf32>)
    -> (tensor<?xf32>, tensor<?xf32>, index) {
  %r:3 = scf.forall (%i) in (%n) shared_outs(%read = %s, %unused = %s, %kept = %t)
      -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
    "demo.read"(%read) : (tensor<?xf32>) -> ()
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %unused[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
      tensor.parallel_insert_slice %part into %kept[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  %c0 = arith.constant 0 : index
  %size = tensor.dim %r#2, %c0 : tensor<?xf32>
  return %r#0, %r#2, %size : tensor<?xf32>, tensor<?xf32>, index
}

// -----

func.func @shared_cast(%n: index, %t: tensor<4xf32>) -> tensor<?xf32> {
  %init = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %r = scf.forall (%i) in (%n) shared_outs(%s = %init) -> tensor<?xf32> {
    %part = "demo.read"(%s) : (tensor<?xf32>) -> tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %s[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  return %r : tensor<?xf32>
}

// -----

// Every write reaches the result of its own tensor, whatever their order and number.
func.func @one_iteration(%part: tensor<1xf32>, %s: tensor<4xf32>, %t: tensor<8xf32>) -> (tensor<4xf32>, tensor<8xf32>) {
  %r:2 = scf.forall (%i) = (2) to (3) step (1) shared_outs(%a = %s, %b = %t) -> (tensor<4xf32>, tensor<8xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %b[%i] [1] [1] : tensor<1xf32> into tensor<8xf32>
      tensor.parallel_insert_slice %part into %a[0] [1] [1] : tensor<1xf32> into tensor<4xf32>
      tensor.parallel_insert_slice %part into %b[7] [1] [1] : tensor<1xf32> into tensor<8xf32>
    }
  }
  return %r#0, %r#1 : tensor<4xf32>, tensor<8xf32>
}
