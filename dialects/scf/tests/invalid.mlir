// RUN: --split-input-file --allow-unregistered-dialect --verify-diagnostics

func.func @f(%c: i1, %x: f32) {
  // expected-error @+1 {{has results, so it needs an 'else' region}}
  %r = scf.if %c -> f32 {
    scf.yield %x : f32
  }
  return
}

// -----

func.func @f(%c: i1, %n: index, %x: f32) {
  // expected-error @+1 {{value 0 that goes from scf.yield to its results is index, but must be f32}}
  %r = scf.if %c -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield %n : index
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{0 values go from scf.yield to its results, but 1 are needed}}
  %r = scf.execute_region -> f32 {
    scf.yield
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{has two cases for 3}}
  scf.index_switch %n case 3 { scf.yield } case 3 { scf.yield } default {}
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{has 1 case values, but 0 regions for them}}
  "scf.index_switch"(%n) <{cases = array<i64: 1>}> ({ scf.yield }) : (index) -> ()
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-error @+1 {{carries 1 values, but has 2 results}}
  %r:2 = scf.for %i = %n to %n step %n iter_args(%a = %x) -> (f32, f32) {}
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{its body must first take an induction variable of type index}}
  "scf.for"(%n, %n, %n) ({ scf.yield }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-error @+1 {{0 values go from scf.yield to region 0, but 1 are needed}}
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> f32 {}
  return
}

// -----

func.func @f(%c: i1, %x: f32) {
  // expected-error @+1 {{the loop carries 1 values, but has 0 types}}
  scf.while (%a = %x) : () -> () { scf.condition(%c) } do { scf.yield }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{its first region must end with scf.condition}}
  scf.while : () -> () { scf.yield } do { scf.yield }
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{its 'do' region must end with scf.yield}}
  scf.while : () -> () { scf.condition(%c) } do { scf.condition(%c) }
  return
}

// -----

func.func @f(%c: i1, %x: f32) {
  // expected-error @+1 {{1 values go from scf.condition to region 1, but 0 are needed}}
  %r = scf.while : () -> f32 { scf.condition(%c) %x : f32 } do { scf.yield }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs at least one dimension}}
  scf.parallel () = () to () step () {}
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{has 1 lower bounds, 2 upper bounds and 1 steps}}
  scf.parallel (%i) = (%n) to (%n, %n) step (%n) {}
  return
}

// -----

func.func @f(%n: index) {
  %back = arith.constant -1 : index
  // expected-error @+1 {{its steps must be positive, but one is -1}}
  scf.parallel (%i) = (%n) to (%n) step (%back) {}
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-error @+1 {{has 1 results, but reduces 0 values}}
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {}
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    // expected-error @+1 {{reduces 1 values, but has 0 regions}}
    scf.reduce(%x : f32)
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    // expected-error @+1 {{region 0 must take two values of type f32}}
    scf.reduce(%x : f32) {
    ^bb0(%a: f32):
      scf.reduce.return %a : f32
    }
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      // expected-error @+1 {{combines values of type f32, but gives index}}
      scf.reduce.return %n : index
    }
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs 2 upper_bounds, but has 1}}
  scf.forall (%i, %j) in (4) {}
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{has 1 dimensions, but its mapping has 2}}
  scf.forall (%i) in (4) {} {mapping = [#demo.x, #demo.y]}
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{a mapping to processing units}}
  scf.forall (%i) in (4) {} {mapping = [1]}
  return
}

// -----

func.func @f() {
  scf.forall (%i) in (4) {
    // expected-error @+1 {{may hold only writes to the shared tensors, not demo.work}}
    scf.forall.in_parallel { "demo.work"() : () -> () }
  }
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  %r = scf.forall (%i) in (4) shared_outs(%s = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
      // expected-error @+1 {{may write only to a shared tensor of its scf.forall}}
      tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
    }
  }
  return
}

// -----

func.func @no_second_region(%c: i1) {
  scf.while : () -> () {
    scf.condition(%c)
  }
  // expected-error @below {{expected 'do', found 'return'}}
  return
}
