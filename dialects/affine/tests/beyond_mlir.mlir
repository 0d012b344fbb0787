// RUN: --allow-unregistered-dialect
// RUN: --allow-unregistered-dialect --canonicalize

func.func @numbered_results(%m: memref<?x?xf32>) -> f32 {
  %0:2 = "demo.pair"() : () -> (index, index)
  %1 = affine.load %m[%0#1, symbol(%0#0)] : memref<?x?xf32>
  return %1 : f32
}

// Only the kinds as written make this affine.
func.func @square(%m: memref<?xf32>, %n: index) -> f32 {
  %0 = affine.load %m[%n * symbol(%n)] : memref<?xf32>
  return %0 : f32
}

func.func @attributes_are_kept(%tag: memref<1xi32>, %n: index) {
  affine.for %i = 0 to 4 {
    affine.dma_wait %tag[0], %n {note} : memref<1xi32>
    affine.yield {note}
  }
  return
}

// Neither a size of 0 nor an overflow is folded.
func.func @unfoldable(%i: index) -> (index, index) {
  %c0 = arith.constant 0 : index
  %big = arith.constant 9223372036854775807 : index
  %0:2 = affine.delinearize_index %i into (%c0) : index, index
  %1 = affine.linearize_index [%big, %big] by (4) : index
  return %0#1, %1 : index, index
}

// Composing would multiply two dimensions.
func.func @stays_affine() {
  affine.for %i = 0 to 4 {
    %opaque = "demo.index"() : () -> index
    %0 = affine.apply affine_map<(d) -> (d + 1)>(%opaque)
    %1 = affine.apply affine_map<(d)[s] -> (d * s)>(%i)[%0]
    "demo.use"(%1) : (index) -> ()
  }
  return
}

"demo.graph"() ({
  %a = affine.apply affine_map<(d) -> (d + 1)>(%b)
  %b = affine.apply affine_map<(d) -> (d * 2)>(%a)
  "demo.use"(%b) : (index) -> ()
}) : () -> ()
