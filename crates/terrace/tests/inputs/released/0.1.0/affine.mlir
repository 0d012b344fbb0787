#map = affine_map<(d0)[s0] -> (d0 * 2 + s0)>
#map1 = affine_map<(d0)[s0] -> (d0, -d0 + s0)>
#map2 = affine_map<() -> (1, 2)>
#map3 = affine_map<(d0) -> (0, d0)>
#map4 = affine_map<(d0)[s0] -> (d0 + 8, s0)>
#map5 = affine_map<(d0) -> (d0)>
#map6 = affine_map<(d0) -> (d0 + 1)>
#set = affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 mod 2 == 0)>
#set1 = affine_set<(d0) : (d0 == 0)>
module {
  func.func @indices(%arg0: index, %arg1: index) {
    %0 = affine.apply #map(%arg0)[%arg1] {note}
    %1 = affine.min #map1(%arg0)[%arg1]
    %2 = affine.max #map2()
    %3:3 = affine.delinearize_index %arg0 into (%arg1, 4) : index, index, index
    %4 = affine.linearize_index disjoint [%3#0, %3#1] by (2, %arg1) : index
    %5 = affine.linearize_index [%arg0, %arg0] by (8) {note} : index
    return
  }
  func.func @loops(%arg0: index, %arg1: f32) -> f32 {
    affine.for %arg2 = -4 to %arg0 step 2 {
      affine.for %arg3 = max #map3(%arg2) to min #map4(%arg2)[%arg0] {
      } {note}
      affine.for %arg3 = #map5(%arg2) to 9 {
        affine.if #set(%arg3)[%arg0] {
          "demo.then"() : () -> ()
        } else {
          "demo.else"() : () -> ()
        }
      }
    }
    %0 = affine.for %arg2 = 0 to 4 iter_args(%arg3 = %arg1) -> (f32) {
      %2 = affine.if #set1(%arg2) -> f32 {
        affine.yield %arg1 : f32
      } else {
        affine.yield %arg3 : f32
      }
      affine.yield %2 : f32
    }
    affine.parallel () = () to () {
    }
    %1 = affine.parallel (%arg2, %arg3) = (max(0, %arg0 - 9), 0) to (%arg0, min(symbol(%arg0) * 2, 7)) step (1, 3) reduce ("maximumf") -> (f32) {
      affine.yield %0 : f32
    }
    return %1 : f32
  }
  func.func @accesses(%arg0: memref<?x?xf32>, %arg1: memref<f32>, %arg2: memref<1xi32>, %arg3: index) {
    %0 = affine.load %arg1[] : memref<f32>
    affine.for %arg4 = 0 to 4 {
      affine.for %arg5 = 0 to 4 {
        %1 = affine.load %arg0[(%arg4 + symbol(%arg3)) floordiv 3 + 11, %arg5] : memref<?x?xf32>
        affine.store %1, %arg0[-%arg5 + symbol(%arg3), %arg5] {note} : memref<?x?xf32>
        %2 = affine.vector_load %arg0[%arg4, %arg5 * 4] : memref<?x?xf32>, vector<4xf32>
        affine.vector_store %2, %arg0[%arg5, 0] : memref<?x?xf32>, vector<4xf32>
        affine.prefetch %arg0[%arg4 + 1, %arg5], write, locality<2>, instr : memref<?x?xf32>
        affine.dma_start %arg0[%arg4, 0], %arg1[], %arg2[0], %arg3 : memref<?x?xf32>, memref<f32>, memref<1xi32>
        affine.dma_start %arg0[%arg4, 0], %arg0[0, %arg5], %arg2[0], %arg3, %arg3, %arg3 : memref<?x?xf32>, memref<?x?xf32>, memref<1xi32>
        affine.dma_wait %arg2[0], %arg3 : memref<1xi32>
      }
    }
    return
  }
  func.func @both_kinds(%arg0: memref<?xf32>, %arg1: index) {
    %0 = affine.load %arg0[%arg1 * 3] : memref<?xf32>
    %1 = affine.load %arg0[symbol(%arg1) * 2] : memref<?xf32>
    return
  }
  func.func @values_inside_loops(%arg0: memref<?xf32>, %arg1: index) {
    affine.for %arg2 = 0 to 4 {
      %c0 = arith.constant 0 : index
      %0 = arith.addi %arg1, %arg1 : index
      %alloc = memref.alloc(%0) : memref<?xf32>
      %dim = memref.dim %alloc, %c0 : memref<?xf32>
      %1 = affine.apply #map6(%arg2)
      %2 = affine.linearize_index [%arg2, %1] by (5) : index
      %3 = affine.load %arg0[%2 + symbol(%dim) + symbol(%0)] : memref<?xf32>
    }
    return
  }
}

