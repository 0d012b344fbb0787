// RUN: --allow-unregistered-dialect --split-input-file --verify-diagnostics

%width = "demo.value"() : () -> i32
// expected-error @+1 {{'%widht' is not defined here; did you mean '%width'?}}
"demo.use"(%widht) : (i32) -> ()

// -----

// expected-note @+1 {{it is defined here}}
%x = "demo.value"() : () -> i32
// expected-error @+1 {{'%x' has type i32, but is used here as f32}}
"demo.use"(%x) : (f32) -> ()

// -----

// expected-note @+1 {{it is first defined here}}
%x = "demo.value"() : () -> i32
module {
  // expected-error @+1 {{'%x' is already defined}}
  %x = "demo.value"() : () -> i32
}

// -----

// expected-note @+1 {{it is defined here}}
%x = "demo.value"() : () -> i32
module {
  // expected-error @+1 {{cannot be used across an op that is isolated from above}}
  "demo.use"(%x) : (i32) -> ()
}

// -----

"demo.flow"() ({
  "demo.branch"()[^left, ^right] : () -> ()
^left:
  // expected-note @+1 {{it is defined here}}
  %x = "demo.value"() : () -> i32
^right:
  // expected-error @+1 {{operand 0 is not defined on every path}}
  "demo.use"(%x) : (i32) -> ()
}) : () -> ()

// -----

"demo.flow"() ({
  // expected-error @+1 {{this region has no block '^absent'}}
  "demo.branch"()[^absent] : () -> ()
}) : () -> ()

// -----

// expected-error @+1 {{has 1 results, but 2 are named}}
%a, %b = "demo.value"() : () -> i32

// -----

// expected-error @+1 {{unknown op 'builtin.modul'; did you mean 'builtin.module'?}}
builtin.modul {}

// -----

// expected-error @+1 {{has no property 'sym_nam'; did you mean 'sym_name'?}}
"builtin.module"() <{sym_nam = "m"}> ({ ^bb0: }) : () -> ()

// -----

// expected-note @+1 {{it is first defined here}}
module @twice {}
// expected-error @+1 {{the symbol 'twice' is defined twice}}
module @twice {}

// -----

// expected-error @+1 {{attribute 'plain' needs a dialect's prefix}}
module attributes {plain} {}

// -----

// expected-error @+1 {{the alias '#nowhere' is never defined}}
module {} loc(#nowhere)
