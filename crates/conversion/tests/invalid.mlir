// RUN: --fix --split-input-file --verify-diagnostics

func.func @no_pattern(%a: index, %b: i64) {
  %legal = arith.muli %b, %b : i64
  // expected-error @+1 {{cannot be lowered}}
  %illegal = arith.muli %a, %a : index
  return
}

// -----

func.func @patterns_that_undo_each_other(%a: i64) {
  // expected-error @+1 {{keep building ops}}
  %b = arith.maxsi %a, %a : i64
  return
}
