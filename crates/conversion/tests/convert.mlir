// RUN: --fix
// RUN: --fix=index-casts
// RUN: --fix=signatures

// Casts appear only where converted code meets other code, and once for each value.
func.func @chain(%a: index) -> index {
  %b = arith.addi %a, %a : index
  %c = arith.addi %b, %a : index
  %d = arith.xori %c, %a : index
  %e = arith.addi %d, %c : index
  return %e : index
}

func.func @use_before_definition(%a: index) -> index {
  cf.br ^define(%a : index)
^use:
  %c = arith.addi %b, %b : index
  return %c : index
^define(%x: index):
  %b = arith.addi %x, %x : index
  cf.br ^use
}

func.func @folded(%a: index) -> index {
  %zero = arith.subi %a, %a : index
  return %zero : index
}

// Each symbol table gets one declaration.
func.func @first_call(%a: i64) -> i64 {
  %b = arith.remsi %a, %a : i64
  %c = arith.remsi %b, %a : i64
  return %c : i64
}

module @inner {
  func.func @second_call(%a: i64) -> i64 {
    %b = arith.remsi %a, %a : i64
    return %b : i64
  }
}
