// RUN: --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts --split-input-file

func.func @nothing_masked(%mask: vector<2xi1>, %a: vector<2xf32>, %else: vector<2xf32>) -> vector<2xf32> {
  %0 = vector.mask %mask, %else { vector.yield %a : vector<2xf32> } : vector<2xi1> -> vector<2xf32>
  return %0 : vector<2xf32>
}

// -----

// The mask is in the order of the memref, and what is passed through in that of the vector.
func.func @transposed(%m: memref<1x2xf32>, %i: index, %pad: f32, %mask: vector<1x2xi1>, %else: vector<2x1xf32>) -> vector<2x1xf32> {
  %0 = vector.mask %mask, %else {
    vector.transfer_read %m[%i, %i], %pad {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (j, i)>}
      : memref<1x2xf32>, vector<2x1xf32>
  } : vector<1x2xi1> -> vector<2x1xf32>
  return %0 : vector<2x1xf32>
}

// -----

// The idle lanes hold a NaN, so `nnan` must go.
func.func @idle_nan(%mask: vector<2xi1>, %a: vector<2xf32>) -> f32 {
  %0 = vector.mask %mask { vector.reduction <minnumf>, %a fastmath<nnan, nsz> : vector<2xf32> into f32 } : vector<2xi1> -> f32
  return %0 : f32
}

// -----

// Only -0 leaves an accumulator of -0 as it is.
func.func @idle_zero(%mask: vector<2xi1>, %a: vector<2xf32>, %acc: f32) -> f32 {
  %0 = vector.mask %mask { vector.reduction <add>, %a, %acc : vector<2xf32> into f32 } : vector<2xi1> -> f32
  return %0 : f32
}
