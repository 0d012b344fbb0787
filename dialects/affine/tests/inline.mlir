// RUN: --allow-unregistered-dialect --inline=default-pipeline=

func.func private @takes_dim(%m: memref<?xf32>, %i: index) -> f32 {
  %0 = affine.load %m[%i] : memref<?xf32>
  return %0 : f32
}

func.func private @takes_symbol(%i: index) -> index {
  %0 = affine.apply affine_map<()[s] -> (s + 1)>()[%i]
  return %0 : index
}

func.func private @multiplies(%a: index, %b: index) -> index {
  %0 = affine.apply affine_map<()[a, b] -> (a * b)>()[%a, %b]
  return %0 : index
}

func.func @caller(%m: memref<?xf32>, %n: index) {
  affine.for %i = 0 to 4 {
    %square = arith.muli %i, %i : index
    %inlined = func.call @takes_dim(%m, %i) : (memref<?xf32>, index) -> f32
    %kept = func.call @takes_dim(%m, %square) : (memref<?xf32>, index) -> f32
    %inlined_too = func.call @takes_symbol(%n) : (index) -> index
    %with_dimension = func.call @takes_symbol(%i) : (index) -> index
    %as_minimum = func.call @multiplies(%i, %i) : (index, index) -> index
    %still_affine = func.call @multiplies(%n, %i) : (index, index) -> index
  }
  return
}
