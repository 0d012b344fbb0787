// RUN: --canonicalize --split-input-file --allow-unregistered-dialect
// Rewrites that look right and are not.

// The slice starts before the later insert, and ends in it.
func.func @overlapping_slice(%v: vector<8xf32>, %a: vector<4xf32>, %b: vector<2xf32>) -> vector<2xf32> {
  %0 = vector.insert_strided_slice %a, %v {offsets = [0], strides = [1]} : vector<4xf32> into vector<8xf32>
  %1 = vector.insert_strided_slice %b, %0 {offsets = [2], strides = [1]} : vector<2xf32> into vector<8xf32>
  %2 = vector.extract_strided_slice %1 {offsets = [1], sizes = [2], strides = [1]} : vector<8xf32> to vector<2xf32>
  return %2 : vector<2xf32>
}

// -----

// A direct broadcast would give a, a, b, b, a, a, b, b.
func.func @reshaped_repeats(%v: vector<2x1xf32>) -> vector<2x2x2xf32> {
  %0 = vector.broadcast %v : vector<2x1xf32> to vector<2x4xf32>
  %1 = vector.shape_cast %0 : vector<2x4xf32> to vector<2x2x2xf32>
  return %1 : vector<2x2x2xf32>
}

// -----

// Where the mask is false, the result is the accumulator, or else the neutral element.
func.func @masked_off(%v: vector<1xf32>, %acc: f32, %m: vector<1xi1>) -> (f32, f32) {
  %0 = vector.mask %m { vector.multi_reduction <add>, %v, %acc [0] : vector<1xf32> to f32 } : vector<1xi1> -> f32
  %1 = vector.mask %m { vector.reduction <add>, %v : vector<1xf32> into f32 } : vector<1xi1> -> f32
  return %0, %1 : f32, f32
}

// -----

func.func @scalable(%v: vector<[1]xf32>, %m: memref<4xf32>, %pad: f32) -> (f32, vector<[4]xf32>, vector<[4]xi1>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant dense<4> : vector<[4]xindex>
  %0 = vector.reduction <add>, %v : vector<[1]xf32> into f32
  %1 = vector.transfer_read %m[%c0], %pad : memref<4xf32>, vector<[4]xf32>
  %step = vector.step : vector<[4]xindex>
  %2 = arith.cmpi ult, %step, %c4 : vector<[4]xindex>
  return %0, %1, %2 : f32, vector<[4]xf32>, vector<[4]xi1>
}

// -----

#largest = {
  indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
  iterator_types = ["reduction"], kind = #vector.kind<maxsi>
}
func.func @not_a_sum(%v: vector<4xi32>, %x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %0 = vector.contract #largest %v, %v, %zero : vector<4xi32>, vector<4xi32> into i32
  %1 = arith.addi %0, %x : i32
  return %1 : i32
}

// -----

// The second write runs down a column, through the row that is read.
func.func @crossing_write(%t: tensor<4x4xf32>, %v: vector<4xf32>, %w: vector<4xf32>, %pad: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = vector.transfer_write %v, %t[%c1, %c0] : vector<4xf32>, tensor<4x4xf32>
  %b = vector.transfer_write %w, %a[%c0, %c0] {permutation_map = affine_map<(i, j) -> (i)>} : vector<4xf32>, tensor<4x4xf32>
  %0 = vector.transfer_read %b[%c1, %c0], %pad : tensor<4x4xf32>, vector<4xf32>
  return %0 : vector<4xf32>
}

// -----

// A masked write leaves some of what was written before.
func.func @partly_overwritten(%t: tensor<4xf32>, %v: vector<4xf32>, %w: vector<4xf32>, %m: vector<4xi1>, %i: index) -> tensor<4xf32> {
  %a = vector.transfer_write %v, %t[%i] : vector<4xf32>, tensor<4xf32>
  %b = vector.mask %m { vector.transfer_write %w, %a[%i] : vector<4xf32>, tensor<4xf32> } : vector<4xi1> -> tensor<4xf32>
  return %b : tensor<4xf32>
}

// -----

// A load needs rows that are known to be contiguous.
func.func @unknown_stride(%m: memref<8xf32, strided<[?]>>, %i: index) -> vector<4xf32> {
  %0 = memref.cast %m : memref<8xf32, strided<[?]>> to memref<8xf32>
  %1 = vector.load %0[%i] : memref<8xf32>, vector<4xf32>
  return %1 : vector<4xf32>
}

// -----

// In a graph region, a chain of ops need not have a start.
%x = "test.source"() : () -> f32
%a = vector.insert %x, %b[0] : f32 into vector<4xf32>
%b = vector.insert %x, %a[1] : f32 into vector<4xf32>
%c = vector.extract %b[2] : f32 from vector<4xf32>
%d = vector.transpose %e, [1, 0] : vector<2x2xf32> to vector<2x2xf32>
%e = vector.transpose %d, [1, 0] : vector<2x2xf32> to vector<2x2xf32>
%f = vector.shape_cast %g : vector<4xf32> to vector<2x2xf32>
%g = vector.shape_cast %f : vector<2x2xf32> to vector<4xf32>
%h = vector.extract %g[1] : f32 from vector<4xf32>
"test.sink"(%c, %e, %h) : (f32, vector<2x2xf32>, f32) -> ()
