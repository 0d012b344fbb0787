!Tiled = memref<16xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>

module {
  func.func @reversed(%from: !Tiled) -> !Tiled {
    %to = memref.alloc() : !Tiled
    affine.for %i = 0 to 16 {
      %x = affine.load %from[15 - %i] : !Tiled
      affine.store %x, %to[%i] : !Tiled
    }
    return %to : !Tiled
  }
}
