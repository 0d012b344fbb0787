// RUN: --normalize-memrefs --split-input-file

!tiled = memref<10xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>

func.func @pick(%a: !tiled, %b: !tiled, %c: i1, %x: f32) -> !tiled {
  %chosen = arith.select %c, %a, %b : !tiled
  affine.for %i = 0 to 9 {
    affine.store %x, %chosen[%i + 1] : !tiled
  }
  return %chosen : !tiled
}

func.func @caller(%plain: memref<10xf32>, %c: i1, %x: f32) {
  %a = memref.alloc() : !tiled
  %b = call @pick(%a, %a, %c, %x) : (!tiled, !tiled, i1, f32) -> !tiled
  memref.copy %b, %plain : !tiled to memref<10xf32>
  memref.dealloc %a : !tiled
  return
}

// -----

!tiled = memref<?x?xf32, affine_map<(i, j) -> (j floordiv 8, i, j mod 8)>>

func.func @dynamic(%n: index, %given: !tiled) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc(%n, %n) : !tiled
  %stated = memref.dim %a, %c1 : !tiled
  %whole = memref.dim %given, %c0 : !tiled
  return %stated, %whole : index, index
}

// -----

!turned = memref<2x3xf32, affine_map<(i, j) -> (j, i)>>

// The cast shows the layout to others, so the type stays everywhere.
func.func @escapes(%a: !turned, %i: index) -> (memref<*xf32>, f32) {
  %x = memref.load %a[%i, %i] : !turned
  %any = memref.cast %a : !turned to memref<*xf32>
  return %any, %x : memref<*xf32>, f32
}
