// RUN: --split-input-file --verify-diagnostics

{-#
  dialect_resources: {
    // expected-error @below {{only the builtin dialect has resources, not 'shop'}}
    shop: {
      greeting: "hello"
    }
  }
#-}

// -----

{-#
  external_resources: {
    // expected-error @below {{expected a name or a string, found '7'}}
    7: {}
  }
#-}
