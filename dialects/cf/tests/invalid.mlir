// RUN: --split-input-file --allow-unregistered-dialect --verify-diagnostics

func.func @f() {
  // expected-error @+1 {{passes 0 values to successor 0, which takes 1}}
  cf.br ^end
^end(%a: i32):
  return
}

// -----

func.func @f(%c: i1, %n: i32, %x: f32) {
  // expected-error @+1 {{passes f32 to argument 0 of successor 1, which takes i32}}
  cf.cond_br %c, ^end(%n : i32), ^end(%x : f32)
^end(%a: i32):
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{needs a weight for each of its 2 successors, but has 1}}
  cf.cond_br %c weights([1]), ^end, ^end
^end:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{its weights cannot all be zero}}
  cf.cond_br %c weights([0, 0]), ^end, ^end
^end:
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{'flag' must be an integer, but is f32}}
  cf.switch %x : f32, [default: ^end]
^end:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{a case must start with an integer}}
  cf.switch %n : i32, [default: ^end, one: ^end]
^end:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{has 1 cases, but 0 values for them}}
  "cf.switch"(%n)[^end, ^end] <{case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^end:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{its flag has type i32, but its case values have type i8}}
  "cf.switch"(%n)[^end, ^end] <{
    case_values = dense<1> : vector<1xi8>, case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>
  }> : (i32) -> ()
^end:
  return
}
