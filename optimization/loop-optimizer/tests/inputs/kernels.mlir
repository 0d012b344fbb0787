// CHANGES: interchanged tiled packed threaded jammed vectorized
func.func @product(%a: memref<?x512xf32>, %b: memref<?x512xf32>, %c: memref<?x512xf32>, %rows: index) {
  affine.for %k = 0 to 512 {
    affine.for %i = 0 to %rows {
      affine.for %j = 0 to 512 {
        %x = affine.load %a[%i, %k] : memref<?x512xf32>
        %y = affine.load %b[%k, %j] : memref<?x512xf32>
        %old = affine.load %c[%i, %j] : memref<?x512xf32>
        %product = arith.mulf %x, %y : f32
        %new = arith.addf %old, %product : f32
        affine.store %new, %c[%i, %j] : memref<?x512xf32>
      }
    }
  }
  return
}

// CHANGES: distributed interchanged threaded jammed vectorized
func.func @column_sums(%a: memref<4000x4000xf64>, %sums: memref<4000xf64>) {
  %zero = arith.constant 0.0 : f64
  affine.for %j = 0 to 4000 {
    affine.store %zero, %sums[%j] : memref<4000xf64>
    affine.for %i = 0 to 4000 {
      %x = affine.load %a[%i, %j] : memref<4000x4000xf64>
      %old = affine.load %sums[%j] : memref<4000xf64>
      %new = arith.addf %old, %x : f64
      affine.store %new, %sums[%j] : memref<4000xf64>
    }
  }
  return
}

// CHANGES: fused threaded vectorized
func.func @two_passes(%a: memref<2000x2000xf64>, %b: memref<2000x2000xf64>) {
  affine.for %i = 0 to 2000 {
    affine.for %j = 0 to 2000 {
      %x = affine.load %a[%i, %j] : memref<2000x2000xf64>
      %y = arith.negf %x : f64
      affine.store %y, %b[%i, %j] : memref<2000x2000xf64>
    }
  }
  affine.for %i = 0 to 2000 {
    affine.for %j = 0 to 2000 {
      %x = affine.load %b[%i, %j] : memref<2000x2000xf64>
      %y = arith.mulf %x, %x : f64
      affine.store %y, %a[%i, %j] : memref<2000x2000xf64>
    }
  }
  return
}

// CHANGES: time-tiled threaded vectorized
func.func @smoothing(%a: memref<100000xf32>, %b: memref<100000xf32>) {
  affine.for %t = 0 to 1000 {
    affine.for %i = 1 to 99999 {
      %left = affine.load %a[%i - 1] : memref<100000xf32>
      %right = affine.load %a[%i + 1] : memref<100000xf32>
      %sum = arith.addf %left, %right : f32
      affine.store %sum, %b[%i] : memref<100000xf32>
    }
    affine.for %i = 1 to 99999 {
      %x = affine.load %b[%i] : memref<100000xf32>
      affine.store %x, %a[%i] : memref<100000xf32>
    }
  }
  return
}

// CHANGES: jammed skewed
func.func @wave(%a: memref<500x500xf64>) {
  affine.for %i = 1 to 500 {
    affine.for %j = 1 to 499 {
      %left = affine.load %a[%i, %j - 1] : memref<500x500xf64>
      %above = affine.load %a[%i - 1, %j + 1] : memref<500x500xf64>
      %x = arith.divf %above, %left : f64
      affine.store %x, %a[%i, %j] : memref<500x500xf64>
    }
  }
  return
}

// CHANGES: split vectorized
func.func @add_pivot(%a: memref<4000xi32>) {
  affine.for %k = 0 to 4000 {
    affine.for %j = 0 to 4000 {
      %x = affine.load %a[%j] : memref<4000xi32>
      %pivot = affine.load %a[%k] : memref<4000xi32>
      %y = arith.subi %x, %pivot : i32
      affine.store %y, %a[%j] : memref<4000xi32>
    }
  }
  return
}

// CHANGES: vectorized reduced
func.func @loose_sum(%a: memref<?xf32>, %count: index, %start: f32) -> f32 {
  %sum = affine.for %i = 0 to %count iter_args(%old = %start) -> f32 {
    %x = affine.load %a[%i] : memref<?xf32>
    %square = arith.mulf %x, %x : f32
    %y = arith.addf %square, %x : f32
    %new = arith.addf %old, %y fastmath<reassoc> : f32
    affine.yield %new : f32
  }
  return %sum : f32
}

// CHANGES:
func.func @exact_sum(%a: memref<100000xf32>, %start: f32) -> f32 {
  %sum = affine.for %i = 0 to 100000 iter_args(%old = %start) -> f32 {
    %x = affine.load %a[%i] : memref<100000xf32>
    %new = arith.addf %old, %x : f32
    affine.yield %new : f32
  }
  return %sum : f32
}

// CHANGES:
func.func @rows_that_overlap(%a: memref<500x500xf32, strided<[1, 1]>>, %x: f32) {
  affine.for %i = 0 to 500 {
    affine.for %j = 0 to 500 {
      %old = affine.load %a[%i, %j] : memref<500x500xf32, strided<[1, 1]>>
      %new = arith.addf %old, %x : f32
      affine.store %new, %a[%i, %j] : memref<500x500xf32, strided<[1, 1]>>
    }
  }
  return
}

// CHANGES: threaded vectorized
func.func @scale(%a: memref<?xf32>, %count: index, %x: f32) {
  affine.for %i = 0 to %count {
    %old = affine.load %a[%i] : memref<?xf32>
    %new = arith.divf %old, %x : f32
    affine.store %new, %a[%i] : memref<?xf32>
  }
  return
}

// CHANGES: interchanged threaded vectorized
func.func @grid(%a: memref<2000x2000xf32>, %x: f32) {
  affine.parallel (%j, %i) = (0, 0) to (2000, 2000) {
    affine.store %x, %a[%i, %j] : memref<2000x2000xf32>
  }
  return
}
