// RUN: --one-shot-bufferize=bufferize-function-boundaries
// RUN: --one-shot-bufferize="bufferize-function-boundaries copy-before-write buffer-alignment=16"
// RUN: --one-shot-bufferize="bufferize-function-boundaries no-analysis-func-filter=f buffer-alignment=0"
// RUN: --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"
// RUN: --one-shot-bufferize="unknown-type-conversion=identity-layout-map use-encoding-for-memory-space"

func.func @f(%t: tensor<4xf32, 3>, %x: f32, %i: index) -> tensor<4xf32, 3> {
  %0 = tensor.insert %x into %t[%i] : tensor<4xf32, 3>
  return %0 : tensor<4xf32, 3>
}
