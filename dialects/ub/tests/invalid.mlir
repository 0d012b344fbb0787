// RUN: --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @+1 {{stands for poison}}
  %0 = ub.poison <3> : i8
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must be the last op}}
  ub.unreachable
  return
}
