// RUN: --split-input-file --allow-unregistered-dialect --canonicalize

func.func @assertions(%c: i1) {
  %true = arith.constant true
  %false = arith.constant false
  cf.assert %true, "holds"
  cf.assert %false, "fails"
  cf.assert %c, "unknown"
  return
}

// -----

func.func @merge_in_any_order(%x: i32) -> i32 {
  cf.br ^first(%x : i32)
^second(%b: i32):
  return %b : i32
^first(%a: i32):
  %y = "demo.step"(%a) : (i32) -> i32
  cf.br ^second(%y : i32)
}

// -----

func.func @forwarders(%c: i1, %x: i32, %y: i32) {
  cf.cond_br %c weights([3, 1]), ^swap(%x, %y : i32, i32), ^work
^work:
  "demo.work"() : () -> ()
  cf.br ^swap(%y, %y : i32, i32)
^swap(%a: i32, %b: i32):
  cf.br ^loop(%b, %a : i32, i32)
^loop(%p: i32, %q: i32):
  %next:2 = "demo.step"(%p, %q) : (i32, i32) -> (i32, i32)
  "demo.branch"(%next#0, %next#1)[^loop] : (i32, i32) -> ()
}

// -----

func.func @cycle_of_forwarders(%c: i1) {
  cf.cond_br %c, ^a, ^b
^a:
  cf.br ^b
^b:
  cf.br ^a
}

// -----

func.func @constant_condition() {
  %false = arith.constant false
  cf.cond_br %false, ^yes, ^no
^yes:
  "demo.yes"() : () -> ()
^no:
  "demo.no"() : () -> ()
}

// -----

func.func @same_successor(%c: i1, %x: i32, %y: i32) -> (i32, i32) {
  cf.cond_br %c, ^end(%x, %x : i32, i32), ^end(%x, %y : i32, i32)
^end(%a: i32, %b: i32):
  return %a, %b : i32, i32
}

// -----

func.func @known_condition(%c: i1) {
  cf.cond_br %c, ^yes, ^no
^yes:
  "demo.use"(%c) : (i1) -> ()
  cf.cond_br %c, ^again, ^never
^again:
  "demo.again"() : () -> ()
^never:
  "demo.never"() : () -> ()
^no:
  "demo.end"(%c) : (i1) -> ()
}

// -----

func.func @unreachable_successor(%c: i1) {
  cf.cond_br %c, ^never, ^end
^never:
  ub.unreachable
^end:
  return
}

// -----

func.func @cases_like_default(%flag: i8, %x: i32, %y: i32) -> i32 {
  cf.switch %flag : i8, [default: ^end(%x : i32), 1: ^end(%x : i32), 2: ^end(%y : i32), 3: ^forward]
^forward:
  cf.br ^end(%x : i32)
^end(%result: i32):
  return %result : i32
}

// -----

func.func @constant_flag() {
  %flag = arith.constant -2 : i8
  cf.switch %flag : i8, [default: ^other, 254: ^match]
^other:
  "demo.other"() : () -> ()
^match:
  "demo.match"() : () -> ()
}

// -----

func.func @known_flag(%flag: i32) {
  cf.switch %flag : i32, [default: ^not_one, 1: ^one]
^one:
  "demo.one"() : () -> ()
  cf.switch %flag : i32, [default: ^a, 1: ^b]
^not_one:
  "demo.not_one"() : () -> ()
  cf.switch %flag : i32, [default: ^a, 1: ^b, 2: ^c]
^a:
  "demo.a"() : () -> ()
^b:
  "demo.b"() : () -> ()
^c:
  "demo.c"() : () -> ()
}

// -----

// The first of two equal cases wins, so it stays although it does what the default does.
func.func @repeated_case(%flag: i32) {
  cf.switch %flag : i32, [default: ^a, 1: ^a, 1: ^b]
^a:
  "demo.a"() : () -> ()
^b:
  "demo.b"() : () -> ()
}
