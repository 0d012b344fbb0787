// RUN: --convert-scf-to-cf --split-input-file --verify-diagnostics

func.func @loop_with_choice(%n: i32, %x: f32, %c: i1) -> f32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %sum = scf.for unsigned %i = %zero to %n step %one iter_args(%total = %x) -> f32 : i32 {
    %next = scf.if %c -> f32 {
      %more = arith.addf %total, %x : f32
      scf.yield %more : f32
    } else {
      scf.yield %total : f32
    }
    scf.yield %next : f32
  }
  return %sum : f32
}

func.func @while_and_do_while(%n: i32) -> i32 {
  %first = scf.while (%a = %n) : (i32) -> i32 {
    %more = arith.cmpi slt, %a, %n : i32
    scf.condition(%more) %a : i32
  } do {
  ^bb0(%b: i32):
    %next = arith.addi %b, %n : i32
    scf.yield %next : i32
  }
  %second = scf.while (%a = %first) : (i32) -> i32 {
    %next = arith.subi %a, %n : i32
    %more = arith.cmpi sgt, %next, %n : i32
    scf.condition(%more) %next : i32
  } do {
  ^bb0(%b: i32):
    scf.yield %b : i32
  }
  return %second : i32
}

func.func @grids(%lo: index, %hi: index, %m: memref<?xindex>) -> index {
  scf.forall (%i) in (%hi) {
    memref.store %i, %m[%i] : memref<?xindex>
  }
  %product = scf.parallel (%i, %j) = (%lo, %lo) to (%hi, %hi) step (%lo, %lo) init (%lo) -> index {
    scf.reduce(%j : index) {
    ^bb0(%a: index, %b: index):
      %c = arith.muli %a, %b : index
      scf.reduce.return %c : index
    }
  }
  return %product : index
}

func.func @region_with_two_exits(%c: i1, %a: i8, %b: i8) -> i8 {
  %chosen = scf.execute_region -> i8 {
    cf.cond_br %c, ^left, ^right
  ^left:
    scf.yield %a : i8
  ^right:
    scf.yield %b : i8
  }
  return %chosen : i8
}

// The two cases agree in their low 32 bits.
func.func @wide_cases(%i: index, %a: i8, %b: i8, %c: i8) -> i8 {
  %chosen = scf.index_switch %i -> i8
  case 1 { scf.yield %a : i8 }
  case 4294967297 { scf.yield %b : i8 }
  default { scf.yield %c : i8 }
  return %chosen : i8
}

// -----

func.func @no_room(%c: i1) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{cannot become branches inside 'affine.for'}}
    scf.if %c {}
  }
  return
}

// -----

func.func @shared_tensors(%t: tensor<4xf32>) {
  // expected-error @+1 {{must be bufferized}}
  %r = scf.forall (%i) in (4) shared_outs(%s = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {}
  }
  return
}
