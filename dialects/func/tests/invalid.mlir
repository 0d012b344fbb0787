// RUN: --split-input-file --verify-diagnostics

func.func private @square(i32) -> i32
func.func @caller(%x: i32) {
  // expected-error @+1 {{there is no function 'sqare'; did you mean 'square'?}}
  %y = call @sqare(%x) : (i32) -> i32
  return
}

// -----

func.func private @square(i32) -> i32
func.func @caller(%x: i64) {
  // expected-error @+1 {{argument 0 of the function has type i32, not i64}}
  %y = call @square(%x) : (i64) -> i32
  return
}

// -----

func.func @short() -> i32 {
  // expected-error @+1 {{the function has 1 results, not 0}}
  return
}

// -----

// expected-error @+1 {{body cannot be empty}}
func.func @empty() {}

// -----

// expected-error @+1 {{'sym_name' comes from the function's signature}}
func.func private @twice() attributes {sym_name = "other"}

// -----

// expected-error @+1 {{either all arguments have names or none has}}
func.func private @mixed(%a: i32, f32)
