// RUN: --lower-affine --split-input-file --verify-diagnostics

func.func @divisions(%a: index) -> (index, index, index, index) {
  %seven = arith.constant 7 : index
  %floor = affine.apply affine_map<(d0) -> (d0 floordiv 3)>(%a)
  %ceil = affine.apply affine_map<(d0) -> (d0 ceildiv 3)>(%a)
  %rest = affine.min affine_map<(d0) -> (d0 mod 3, d0 * 2)>(%a)
  %folded = affine.apply affine_map<(d0) -> (d0 + 1)>(%seven)
  return %floor, %ceil, %rest, %folded : index, index, index, index
}

func.func @control(%m: memref<?xf32>, %n: index) -> f32 {
  affine.for %i = max affine_map<()[s0] -> (0, s0 - 8)>()[%n] to %n step 2 {
    affine.if affine_set<(d0)[s0] : (d0 - 1 >= 0, s0 - d0 - 4 == 0)>(%i)[%n] {
      %v = affine.vector_load %m[%i - 1] : memref<?xf32>, vector<2xf32>
      affine.vector_store %v, %m[%i] : memref<?xf32>, vector<2xf32>
    }
  }
  %largest = affine.parallel (%i) = (0) to (symbol(%n)) reduce ("maximumf") -> f32 {
    affine.prefetch %m[%i + 8], read, locality<3>, data : memref<?xf32>
    %x = affine.load %m[%i] : memref<?xf32>
    affine.yield %x : f32
  }
  return %largest : f32
}

func.func @digits(%a: index, %n: index) -> index {
  %d:3 = affine.delinearize_index %a into (%n, 4) : index, index, index
  %joined = affine.linearize_index disjoint [%d#2, %d#1, %d#0] by (4, %n, 5) : index
  return %joined : index
}

func.func @transfer(%from: memref<8xf32>, %to: memref<8xf32, 1>, %tag: memref<1xi32>, %n: index) {
  affine.dma_start %from[%n + 1], %to[2], %tag[0], %n : memref<8xf32>, memref<8xf32, 1>, memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}

// -----

func.func @negative_divisor(%a: index) -> index {
  %rest = affine.apply affine_map<(d0) -> (d0 mod -3)>(%a)
  return %rest : index
}

// -----

func.func @no_progress(%m: memref<4xf32>, %x: f32) {
  // expected-error @+1 {{cannot be lowered}}
  affine.parallel (%i) = (0) to (4) step (0) {
    memref.store %x, %m[%i] : memref<4xf32>
  }
  return
}
