// RUN: --llvm-request-c-wrappers --convert-func-to-llvm

func.func @same(%x: i32) -> i32 {
  return %x : i32
}

// LLVM has no values of this type, so the function stays.
func.func private @void_result() -> !llvm.void
