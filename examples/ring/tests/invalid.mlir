// RUN: --split-input-file --verify-diagnostics

// expected-error @+1 {{the modulus must be at least 2, but is 1}}
func.func private @trivial(!ring.int<1>)

// -----

// expected-error @+1 {{17 is not less than the modulus 17}}
%0 = ring.constant <17 mod <17>>

// -----

func.func @narrow(%x: !ring.int<17>) -> i4 {
  // expected-error @+1 {{ring.lift: i4 cannot hold 16, which needs 5 bits}}
  %0 = ring.lift %x : !ring.int<17> to i4
  return %0 : i4
}

// -----

func.func @mixed(%x: !ring.int<17>, %y: !ring.int<5>) {
  // expected-error @+1 {{'lhs' and 'rhs' must have the same type}}
  %0 = "ring.add"(%x, %y) : (!ring.int<17>, !ring.int<5>) -> !ring.int<17>
  return
}
