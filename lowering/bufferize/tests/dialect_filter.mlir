// RUN: --one-shot-bufferize=dialect-filter=tensor
// RUN: --one-shot-bufferize=dialect-filter=scf

// The insertion is part of the loop, so both get buffers or neither does.
func.func @parallel_insertion(%t: tensor<4xf32>, %part: tensor<1xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = scf.forall (%i) in (4) shared_outs(%shared = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %shared[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %0, %t : tensor<4xf32>, tensor<4xf32>
}
