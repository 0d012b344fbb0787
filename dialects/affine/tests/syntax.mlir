// RUN: --allow-unregistered-dialect
// RUN: --allow-unregistered-dialect --mlir-print-op-generic

func.func @indices(%i: index, %n: index) {
  %0 = affine.apply affine_map<(d)[s] -> (d * 2 + s)>(%i)[%n] {note}
  %1 = affine.min affine_map<(d)[s] -> (d, s - d)>(%i)[%n]
  %2 = affine.max affine_map<() -> (1, 2)>()
  %3:3 = affine.delinearize_index %i into (%n, 4) : index, index, index
  %4 = affine.linearize_index disjoint [%3#0, %3#1] by (2, %n) : index
  %5 = affine.linearize_index [%i, %i] by (8) {note} : index
  return
}

func.func @loops(%n: index, %x: f32) -> f32 {
  affine.for %i = -4 to %n step 2 {
    affine.for %j = max affine_map<(d) -> (0, d)>(%i) to min affine_map<(d)[s] -> (d + 8, s)>(%i)[%n] {
    } {note}
    affine.for %j = affine_map<(d) -> (d)>(%i) to 9 {
      affine.if affine_set<(d)[s] : (d - s >= 0, d mod 2 == 0)>(%j)[%n] {
        "demo.then"() : () -> ()
      } else {
        "demo.else"() : () -> ()
      }
    }
  }
  %sum = affine.for %i = 0 to 4 iter_args(%total = %x) -> f32 {
    %next = affine.if affine_set<(d) : (d == 0)>(%i) -> f32 {
      affine.yield %x : f32
    } else {
      affine.yield %total : f32
    }
    affine.yield %next : f32
  }
  affine.parallel () = () to () {
  }
  %most = affine.parallel (%i, %j) = (max(0, %n - 9), 0) to (%n, min(symbol(%n) * 2, 7)) step (1, 3) reduce ("maximumf") -> f32 {
    affine.yield %sum : f32
  }
  return %most : f32
}

func.func @accesses(%m: memref<?x?xf32>, %cell: memref<f32>, %tag: memref<1xi32>, %n: index) {
  %x = affine.load %cell[] : memref<f32>
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %0 = affine.load %m[(%i + symbol(%n)) floordiv 3 + 11, %j] : memref<?x?xf32>
      affine.store %0, %m[symbol(%n) - %j, %j] {note} : memref<?x?xf32>
      %1 = affine.vector_load %m[%i, %j * 4] : memref<?x?xf32>, vector<4xf32>
      affine.vector_store %1, %m[%j, 0] : memref<?x?xf32>, vector<4xf32>
      affine.prefetch %m[%i + 1, %j], write, locality<2>, instr : memref<?x?xf32>
      affine.dma_start %m[%i, 0], %cell[], %tag[0], %n : memref<?x?xf32>, memref<f32>, memref<1xi32>
      affine.dma_start %m[%i, 0], %m[0, %j], %tag[0], %n, %n, %n : memref<?x?xf32>, memref<?x?xf32>, memref<1xi32>
      affine.dma_wait %tag[%i mod 1], %n : memref<1xi32>
    }
  }
  return
}

// A value keeps the kind of its first mention.
func.func @both_kinds(%m: memref<?xf32>, %n: index) {
  %0 = affine.load %m[%n + symbol(%n) * 2] : memref<?xf32>
  %1 = affine.load %m[symbol(%n) + %n] : memref<?xf32>
  return
}

func.func @values_inside_loops(%m: memref<?xf32>, %n: index) {
  affine.for %i = 0 to 4 {
    %c0 = arith.constant 0 : index
    %twice = arith.addi %n, %n : index
    %local = memref.alloc(%twice) : memref<?xf32>
    %size = memref.dim %local, %c0 : memref<?xf32>
    %next = affine.apply affine_map<(d) -> (d + 1)>(%i)
    %joined = affine.linearize_index [%i, %next] by (5) : index
    %0 = affine.load %m[%joined + symbol(%size) + symbol(%twice)] : memref<?xf32>
  }
  return
}
