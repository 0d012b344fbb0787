// RUN: --normalize-memrefs=require-strided --split-input-file --verify-diagnostics

!tiled = memref<?xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>

func.func @lost_size(%a: !tiled) -> index {
  %c0 = arith.constant 0 : index
  // expected-error @+1 {{is not strided, and this op cannot apply it}}
  %size = memref.dim %a, %c0 : !tiled
  return %size : index
}

// -----

// expected-error @+1 {{may give a negative position}}
func.func private @negative(memref<2x3xf32, affine_map<(i, j) -> (i, j - 1)>>)
