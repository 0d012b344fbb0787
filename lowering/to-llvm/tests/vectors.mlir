// RUN: --split-input-file --convert-to-llvm

func.func @lanes(%v: vector<2x3xi32>, %i: index) -> vector<4xi32> {
  %turned = vector.transpose %v, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  %chosen = vector.extract %turned[%i, 1] : i32 from vector<3x2xi32>
  %changed = vector.insert %chosen, %turned[0, %i] : i32 into vector<3x2xi32>
  %slice = vector.extract_strided_slice %changed {offsets = [0], sizes = [2], strides = [1]} : vector<3x2xi32> to vector<2x2xi32>
  %flat = vector.shape_cast %slice : vector<2x2xi32> to vector<4xi32>
  return %flat : vector<4xi32>
}

// -----

func.func @matrix_times_vector(%a: vector<2x4xf32>, %x: vector<2xf32>, %sum: vector<4xf32>) -> vector<4xf32> {
  %y = vector.contract {
    indexing_maps = [affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
    iterator_types = ["parallel", "reduction"]
  } %a, %x, %sum : vector<2x4xf32>, vector<2xf32> into vector<4xf32>
  return %y : vector<4xf32>
}

// -----

func.func @masked_reduction(%v: vector<[4]xi32>, %n: index) -> i32 {
  %mask = vector.create_mask %n : vector<[4]xi1>
  %least = vector.mask %mask { vector.reduction <minsi>, %v : vector<[4]xi32> into i32 } : vector<[4]xi1> -> i32
  return %least : i32
}

// -----

func.func @column_to_row(%m: memref<?x8xf32>, %i: index, %padding: f32) {
  %column = vector.transfer_read %m[%i, %i], %padding {permutation_map = affine_map<(i, j) -> (i)>} : memref<?x8xf32>, vector<4xf32>
  vector.transfer_write %column, %m[%i, %i] {in_bounds = [true]} : vector<4xf32>, memref<?x8xf32>
  return
}

// -----

func.func @scan_and_print(%v: vector<2xi8>, %start: vector<i8>) {
  %sums, %last = vector.scan <add>, %v, %start {inclusive = false, reduction_dim = 0} : vector<2xi8>, vector<i8>
  vector.print str "sums: "
  vector.print %sums : vector<2xi8>
  return
}

// -----

// One bit prints as 0 or 1, even if it is signed.
func.func @print_bit(%bit: si1) {
  vector.print %bit : si1
  return
}
