// RUN: --split-input-file --verify-diagnostics

func.func @f(%x: i32) {
  // expected-error @+1 {{needs index on exactly one side}}
  %0 = index.casts %x : i32 to i64
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @+1 {{needs index on exactly one side}}
  %0 = index.castu %x : index to index
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @+1 {{less}}
  %0 = index.cmp less(%x, %x)
  return
}
