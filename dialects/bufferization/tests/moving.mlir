// RUN: --cse

// The second writable buffer must hold the tensor, which the first no longer does. Those to read are shared.
func.func @written_between(%t: tensor<f32>, %x: f32) -> (memref<f32>, memref<f32>, memref<f32>, memref<f32>) {
  %first = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  %seen = bufferization.to_buffer %t read_only : tensor<f32> to memref<f32>
  memref.store %x, %first[] : memref<f32>
  %second = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  %seen_again = bufferization.to_buffer %t read_only : tensor<f32> to memref<f32>
  return %first, %second, %seen, %seen_again : memref<f32>, memref<f32>, memref<f32>, memref<f32>
}
