// RUN: --convert-linalg-to-loops
// RUN: --convert-linalg-to-affine-loops
// RUN: --convert-linalg-to-parallel-loops

func.func @matmul(%a: memref<?x4xf32>, %b: memref<4x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul ins(%a, %b : memref<?x4xf32>, memref<4x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

func.func @window(%in: memref<9xindex>, %k: index, %out: memref<4xindex>) {
  linalg.generic {
    indexing_maps = [affine_map<(i) -> (i * 2 + 1)>, affine_map<(i) -> ()>, affine_map<(i) -> (i)>],
    iterator_types = ["parallel"]
  } ins(%in, %k : memref<9xindex>, index) outs(%out : memref<4xindex>) {
  ^bb0(%x: index, %y: index, %z: index):
    %i = linalg.index 0 : index
    %p = arith.muli %x, %y : index
    %s = arith.addi %p, %i : index
    linalg.yield %s : index
  }
  return
}

// No affine loop can have this bound.
func.func @size_from_a_loop(%n: index, %x: f32) {
  scf.for %i = %n to %n step %n {
    %m = memref.alloca(%i) : memref<?xf32>
    linalg.fill ins(%x : f32) outs(%m : memref<?xf32>)
  }
  return
}
