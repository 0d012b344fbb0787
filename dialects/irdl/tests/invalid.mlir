// RUN: --split-input-file --verify-diagnostics

irdl.dialect @d {
  // expected-error @+1 {{only lower-case letters}}
  irdl.type @Box
}

// -----

irdl.dialect @d {
  // expected-error @+1 {{the name 'x' is in both}}
  irdl.operation @o {
    %any = irdl.any
    irdl.operands(x: %any)
    irdl.results(x: %any)
  }
}

// -----

irdl.dialect @d {
  // expected-error @+1 {{may hold only one irdl.operands}}
  irdl.operation @o {
    irdl.operands()
    irdl.operands()
  }
}

// -----

irdl.dialect @d {
  irdl.operation @o {
    // expected-error @+1 {{is an irdl.operation, not a type or attribute}}
    %self = irdl.base @d::@o
  }
}
