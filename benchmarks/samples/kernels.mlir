func.func @product(%a: memref<64x96xf32>, %b: memref<96x128xf32>, %scale: f32) -> memref<64x128xf32> {
  %c = memref.alloc() : memref<64x128xf32>
  affine.for %i = 0 to 64 {
    affine.for %j = 0 to 128 {
      affine.for %k = 0 to 96 {
        %square = arith.mulf %scale, %scale : f32
        %x = affine.load %a[%i, %k] : memref<64x96xf32>
        %y = affine.load %b[%k, %j] : memref<96x128xf32>
        %old = affine.load %c[%i, %j] : memref<64x128xf32>
        %scaled = arith.mulf %x, %square : f32
        %term = arith.mulf %scaled, %y : f32
        %new = arith.addf %old, %term : f32
        affine.store %new, %c[%i, %j] : memref<64x128xf32>
      }
    }
  }
  return %c : memref<64x128xf32>
}

func.func @two_steps(%in: memref<256xf32>) -> memref<256xf32> {
  %squares = memref.alloc() : memref<256xf32>
  %out = memref.alloc() : memref<256xf32>
  affine.for %i = 0 to 256 {
    %x = affine.load %in[%i] : memref<256xf32>
    %square = arith.mulf %x, %x : f32
    affine.store %square, %squares[%i] : memref<256xf32>
  }
  affine.for %i = 0 to 256 {
    %square = affine.load %squares[%i] : memref<256xf32>
    %same = affine.load %squares[%i] : memref<256xf32>
    %twice = arith.addf %square, %same : f32
    affine.store %twice, %out[%i] : memref<256xf32>
  }
  return %out : memref<256xf32>
}

func.func @border(%grid: memref<100x100xf32>, %value: f32) {
  affine.for %i = 2 to 98 step 2 {
    affine.for %j = 1 to 97 {
      affine.if affine_set<(i, j) : (i - j >= 0, 2 * i + j - i - 8 >= 0)>(%i, %j) {
        affine.store %value, %grid[%i + 1, %j - 1] : memref<100x100xf32>
      }
      affine.if affine_set<(i) : (i - 4 >= 0, 3 - i >= 0)>(%i) {
        affine.store %value, %grid[%i, %j] : memref<100x100xf32>
      }
    }
  }
  return
}
