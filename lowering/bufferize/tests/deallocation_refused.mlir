// RUN: --buffer-deallocation-pipeline --verify-diagnostics

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{frees a buffer by hand}}
  memref.dealloc %m : memref<4xf32>
  return
}
