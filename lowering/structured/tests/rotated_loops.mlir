// RUN: --convert-scf-to-cf=rotate-loops

func.func @counted(%start: index, %end: index, %step: index, %x: f32) -> f32 {
  %square = scf.for %i = %start to %end step %step iter_args(%power = %x) -> f32 {
    %next = arith.mulf %power, %power : f32
    scf.yield %next : f32
  }
  return %square : f32
}

func.func @tested(%x: i32, %limit: i32) -> i32 {
  %last = scf.while (%value = %x) : (i32) -> i32 {
    %twice = arith.addi %value, %value : i32
    %is_small = arith.cmpi slt, %twice, %limit : i32
    scf.condition(%is_small) %twice : i32
  } do {
  ^bb0(%value: i32):
    %next = arith.addi %value, %x : i32
    scf.yield %next : i32
  }
  return %last : i32
}
