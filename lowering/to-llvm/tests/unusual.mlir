// RUN: --split-input-file --allow-unregistered-dialect --verify-diagnostics --convert-to-llvm

func.func private @optional() attributes {llvm.linkage = #llvm.linkage<weak>}

func.func private @elsewhere() attributes {llvm.linkage = #llvm.linkage<linkonce_odr>}

// LLVM has no such fields, and no such lanes.
func.func private @named(!llvm.struct<"pair", (index, index)>)

func.func @stays(%v: vector<4xtf32>) -> vector<4xtf32> {
  %0 = arith.addf %v, %v : vector<4xtf32>
  return %0 : vector<4xtf32>
}

// -----

"toy.scope"() ({
  // expected-error @+1 {{cannot declare 'malloc' here}}
  %m = memref.alloc() : memref<4xf32>
  "toy.end"(%m) : (memref<4xf32>) -> ()
}) : () -> ()

// -----

func.func @wrong_result(%x: i32) -> i16 {
  // expected-error @+1 {{the function returns i16, not i32}}
  llvm.return %x : i32
}

// -----

func.func @no_personality() {
  // expected-error @+1 {{needs a 'personality'}}
  %caught = llvm.landingpad cleanup : i32
  return
}

// -----

func.func @repeated_tag() {
  llvm.blocktag <id = 1>
  // expected-error @+1 {{the tag 1 is already used}}
  llvm.blocktag <id = 1>
  return
}
