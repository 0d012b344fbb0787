// RUN: --split-input-file --allow-unregistered-dialect --canonicalize

func.func @trip_counts(%n: i32, %x: f32, %y: f32) -> (f32, f32, f32) {
  %c1 = arith.constant 1 : i32
  %c4 = arith.constant 4 : i32
  %c9 = arith.constant 9 : i32
  %none = scf.for %i = %c4 to %c1 step %n iter_args(%a = %x) -> f32 : i32 {
    %b = "demo.never"(%a) : (f32) -> f32
    scf.yield %b : f32
  }
  %end = arith.addi %n, %c4 overflow<nsw> : i32
  %once = scf.for %i = %n to %end step %c9 iter_args(%a = %x) -> f32 : i32 {
    %b = "demo.once"(%i, %a) : (i32, f32) -> f32
    scf.yield %b : f32
  }
  scf.for unsigned %i = %n to %end step %c9 : i32 { "demo.may_wrap"() : () -> () }
  %last = scf.for %i = %c1 to %c9 step %c1 iter_args(%a = %x) -> f32 : i32 { scf.yield %y : f32 }
  return %none, %once, %last : f32, f32, f32
}

// -----

// The span does not fit in the signed type, and the step does not look positive in it.
func.func @extreme_ranges() {
  %low = arith.constant -100 : i8
  %high = arith.constant 100 : i8
  %zero = arith.constant 0 : i8
  scf.for %i = %low to %high step %high : i8 { "demo.twice"(%i) : (i8) -> () }
  scf.for unsigned %i = %zero to %high step %low : i8 { "demo.once"(%i) : (i8) -> () }
  return
}

// -----

func.func @carried(%n: index, %m: index, %x: f32, %y: f32) -> (f32, f32, f32, f32, f32) {
  %r:6 = scf.for %i = %n to %m step %n iter_args(%a = %x, %b = %x, %c = %y, %d = %y, %unused = %x, %e = %y)
      -> (f32, f32, f32, f32, f32, f32) {
    %next = "demo.step"(%a, %b, %c, %d) : (f32, f32, f32, f32) -> f32
    scf.yield %b, %a, %next, %next, %next, %a : f32, f32, f32, f32, f32, f32
  } {demo.note}
  return %r#0, %r#1, %r#2, %r#3, %r#5 : f32, f32, f32, f32, f32
}

// -----

func.func @cast_of_fixed_shape(%n: index, %m: index, %t: tensor<4xf32>, %part: tensor<1xf32>) -> tensor<?xf32> {
  %init = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %r = scf.for %i = %n to %m step %n iter_args(%a = %init) -> tensor<?xf32> {
    %b = tensor.insert_slice %part into %a[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    scf.yield %b : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// -----

// An iteration may change the shape, so the type has to stay dynamic.
func.func @cast_of_changing_shape(%n: index, %m: index, %t: tensor<4xf32>) -> tensor<?xf32> {
  %init = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %r = scf.for %i = %n to %m step %n iter_args(%a = %init) -> tensor<?xf32> {
    %b = "demo.grow"(%a) : (tensor<?xf32>) -> tensor<?xf32>
    scf.yield %b : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// -----

func.func @known_in_body(%start: i32, %limit: i32) -> i32 {
  %r:2 = scf.while (%a = %start) : (i32) -> (i32, i1) {
    %go = arith.cmpi slt, %a, %limit : i32
    scf.condition(%go) %a, %go : i32, i1
  } do {
  ^bb0(%b: i32, %went: i1):
    %same = arith.cmpi slt, %b, %limit : i32
    %opposite = arith.cmpi sge, %b, %limit : i32
    %other = arith.cmpi ult, %b, %limit : i32
    %next = "demo.step"(%went, %same, %opposite, %other) : (i1, i1, i1, i1) -> i32
    scf.yield %next : i32
  }
  return %r#0 : i32
}

// -----

func.func @passed_out_of_order(%x: i32, %y: f32, %z: i8, %fixed: i64) -> (f32, i8, i32, i64) {
  %r:4 = scf.while (%a = %x, %b = %y, %c = %z, %d = %fixed) : (i32, f32, i8, i64) -> (f32, i8, i32, i64) {
    %go = "demo.test"() : () -> i1
    scf.condition(%go) %b, %c, %a, %d : f32, i8, i32, i64
  } do {
  ^bb0(%b: f32, %c: i8, %a: i32, %d: i64):
    %next:3 = "demo.step"(%a, %b, %c, %d) : (i32, f32, i8, i64) -> (i32, f32, i8)
    scf.yield %next#0, %next#1, %next#2, %d : i32, f32, i8, i64
  }
  return %r#0, %r#1, %r#2, %r#3 : f32, i8, i32, i64
}

// -----

func.func @guarded_work(%start: i32) -> i32 {
  %r = scf.while (%a = %start) : (i32) -> i32 {
    %go, %seen = "demo.test"(%a) : (i32) -> (i1, f32)
    %passed = scf.if %go -> i32 {
      %work = "demo.work"(%seen) : (f32) -> i32
      scf.yield %work : i32
    } else {
      scf.yield %a : i32
    }
    scf.condition(%go) %passed : i32
  } do {
  ^bb0(%b: i32):
    %next = "demo.step"(%b) : (i32) -> i32
    scf.yield %next : i32
  }
  return %r : i32
}

// -----

// Both arguments of the body get the result of the work.
func.func @guarded_work_passed_twice(%start: i32) -> (i32, i32) {
  %r:2 = scf.while (%a = %start) : (i32) -> (i32, i32) {
    %go = "demo.test"(%a) : (i32) -> i1
    %passed = scf.if %go -> i32 {
      %work = "demo.work"() : () -> i32
      scf.yield %work : i32
    } else {
      scf.yield %a : i32
    }
    scf.condition(%go) %passed, %passed : i32, i32
  } do {
  ^bb0(%b: i32, %c: i32):
    %next = "demo.step"(%b, %c) : (i32, i32) -> i32
    scf.yield %next : i32
  }
  return %r#0, %r#1 : i32, i32
}
