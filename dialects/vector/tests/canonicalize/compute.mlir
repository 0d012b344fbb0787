// RUN: --canonicalize --split-input-file

#dot = {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
func.func @accumulate(%v: vector<4xi32>, %x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %0 = vector.contract #dot %v, %v, %zero : vector<4xi32>, vector<4xi32> into i32
  %1 = arith.addi %x, %0 : i32
  return %1 : i32
}

// -----

func.func @trivial_reductions(%v: vector<1xf32>, %w: vector<4x1xi32>, %acc: vector<4xi32>, %x: f32, %m: vector<1xi1>) -> (f32, f32, f32, vector<4xi32>) {
  %0 = vector.reduction <add>, %v : vector<1xf32> into f32
  %1 = vector.reduction <maxnumf>, %v, %x fastmath<nnan> : vector<1xf32> into f32
  %2 = vector.mask %m { vector.reduction <mul>, %v, %x : vector<1xf32> into f32 } : vector<1xi1> -> f32
  %3 = vector.multi_reduction <xor>, %w, %acc [1] : vector<4x1xi32> to vector<4xi32>
  return %0, %1, %2, %3 : f32, f32, f32, vector<4xi32>
}

// -----

func.func @no_reduced_dimension(%v: vector<4xi32>, %acc: vector<4xi32>) -> vector<4xi32> {
  %0 = vector.multi_reduction <add>, %v, %acc [] : vector<4xi32> to vector<4xi32>
  return %0 : vector<4xi32>
}

// -----

func.func @steps() -> (vector<4xi1>, vector<4xi1>, vector<4xi1>, vector<4xi1>) {
  %step = vector.step : vector<4xindex>
  %c3 = arith.constant dense<3> : vector<4xindex>
  %c4 = arith.constant dense<4> : vector<4xindex>
  %0 = arith.cmpi ule, %step, %c3 : vector<4xindex>
  %1 = arith.cmpi ult, %step, %c3 : vector<4xindex>
  %2 = arith.cmpi eq, %step, %c4 : vector<4xindex>
  %3 = arith.cmpi slt, %step, %c4 : vector<4xindex>
  return %0, %1, %2, %3 : vector<4xi1>, vector<4xi1>, vector<4xi1>, vector<4xi1>
}

// -----

func.func @needless_masks(%v: vector<4xf32>, %w: vector<4xf32>, %m: vector<4xi1>) -> (f32, vector<4xf32>, vector<4xf32>) {
  %all = vector.constant_mask [4] : vector<4xi1>
  %0 = vector.mask %all { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %1 = vector.mask %m { vector.yield %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  %2 = vector.mask %m, %w { vector.yield %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return %0, %1, %2 : f32, vector<4xf32>, vector<4xf32>
}
