// RUN: --split-input-file --allow-unregistered-dialect --canonicalize

func.func @negated(%c: i1) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  scf.if %not { "demo.a"() : () -> () } else { "demo.b"() : () -> () }
  return
}

// -----

func.func @adjacent(%c: i1) -> (i32, i32) {
  %a = scf.if %c -> i32 {
    %x = "demo.a"() : () -> i32
    scf.yield %x : i32
  } else {
    %x = "demo.b"() : () -> i32
    scf.yield %x : i32
  }
  %b = scf.if %c -> i32 {
    %x = "demo.c"(%a) : (i32) -> i32
    scf.yield %x : i32
  } else {
    scf.yield %a : i32
  }
  return %a, %b : i32, i32
}

// -----

func.func @adjacent_opposites(%c: i1) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  scf.if %not { "demo.a"() : () -> () }
  scf.if %c { "demo.b"() : () -> () }
  return
}

// -----

func.func @nested(%c: i1, %d: i1, %x: i32, %y: i32) -> (i32, i32) {
  %r:2 = scf.if %c -> (i32, i32) {
    %inner = scf.if %d -> i32 {
      %z = "demo.a"() : () -> i32
      scf.yield %z : i32
    } else {
      scf.yield %x : i32
    }
    scf.yield %inner, %x : i32, i32
  } else {
    scf.yield %x, %y : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}

// -----

func.func @nested_with_different_fallbacks(%c: i1, %d: i1, %x: i32, %y: i32) -> i32 {
  %r = scf.if %c -> i32 {
    %inner = scf.if %d -> i32 {
      %z = "demo.a"() : () -> i32
      scf.yield %z : i32
    } else {
      scf.yield %x : i32
    }
    scf.yield %inner : i32
  } else {
    scf.yield %y : i32
  }
  return %r : i32
}

// -----

func.func @known_condition(%c: i1) {
  scf.if %c { "demo.a"(%c) : (i1) -> () } else { "demo.b"(%c) : (i1) -> () }
  "demo.after"(%c) : (i1) -> ()
  return
}

// -----

func.func @results(%c: i1, %x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %r:5 = scf.if %c -> (i32, i32, i32, i32, i32) {
    %z:2 = "demo.a"() : () -> (i32, i32)
    scf.yield %x, %x, %z#0, %z#0, %z#1 : i32, i32, i32, i32, i32
  } else {
    scf.yield %x, %y, %y, %y, %y : i32, i32, i32, i32, i32
  } {demo.note}
  return %r#0, %r#1, %r#2, %r#3 : i32, i32, i32, i32
}

// -----

func.func @condition_as_result(%c: i1, %x: i32) -> (i1, i1) {
  %r:2 = scf.if %c -> (i1, i1) {
    %true = arith.cmpi eq, %x, %x : i32
    %false = arith.cmpi ne, %x, %x : i32
    "demo.a"() : () -> ()
    scf.yield %true, %false : i1, i1
  } else {
    %true = arith.cmpi eq, %x, %x : i32
    %false = arith.cmpi ne, %x, %x : i32
    scf.yield %false, %true : i1, i1
  }
  return %r#0, %r#1 : i1, i1
}

// -----

func.func @constant_choices() -> i32 {
  %false = arith.constant false
  %two = arith.constant 2 : index
  scf.if %false { "demo.never"() : () -> () }
  scf.if %false { "demo.never"() : () -> () } else { "demo.else"() : () -> () }
  scf.index_switch %two case 1 { "demo.never"() : () -> ()  scf.yield } default { "demo.default"() : () -> () }
  %r = scf.index_switch %two -> i32
  case 2 {
    %x = "demo.two"() : () -> i32
    scf.yield %x : i32
  }
  default {
    %x = "demo.never"() : () -> i32
    scf.yield %x : i32
  }
  return %r : i32
}

// -----

func.func @regions(%c: i1, %n: index, %outer: i32) -> (i32, i32) {
  %a = scf.execute_region -> i32 {
    cf.cond_br %c, ^left, ^right
  ^left:
    %x = "demo.left"() : () -> i32
    scf.yield %x : i32
  ^right:
    scf.yield %outer : i32
  }
  %b = scf.execute_region -> i32 no_inline {
    "demo.kept"() : () -> ()
    scf.yield %outer : i32
  }
  scf.for %i = %n to %n step %n {}
  scf.if %c {
    scf.execute_region { "demo.once"() : () -> ()  scf.yield }
    scf.execute_region {
      cf.br ^spin
    ^spin:
      "demo.branch"()[^spin, ^end] : () -> ()
    ^end:
      scf.yield
    }
  }
  return %a, %b : i32, i32
}
