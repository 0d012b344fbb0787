// RUN: --split-input-file --verify-diagnostics

func.func @f(%v: vector<2xf32>) {
  // expected-error @+1 {{cannot broadcast}}
  %0 = vector.broadcast %v : vector<2xf32> to vector<[2]xf32>
  return
}

// -----

func.func @f(%v: vector<6xf32>) {
  // expected-error @+1 {{the same number of elements}}
  %0 = vector.shape_cast %v : vector<6xf32> to vector<2x2xf32>
  return
}

// -----

func.func @f(%v: vector<3xi8>) {
  // expected-error @+1 {{must have as many bits}}
  %0 = vector.bitcast %v : vector<3xi8> to vector<1xi32>
  return
}

// -----

func.func @f(%v: vector<2x2xf32>) {
  // expected-error @+1 {{must name each dimension}}
  %0 = vector.transpose %v, [1, 1] : vector<2x2xf32> to vector<2x2xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error @+1 {{index 4 must be below 4}}
  %0 = vector.shuffle %v, %v [4] : vector<2xf32>, vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error @+1 {{index 2 must be from 0 to 1}}
  %0 = vector.extract %v[2] : f32 from vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>, %w: vector<2x3xf32>) {
  // expected-error @+1 {{the inserted value must be vector<3xf32>}}
  %0 = vector.insert %v, %w[0] : vector<2xf32> into vector<2x3xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{do not fit in dimension 0}}
  %0 = vector.extract_strided_slice %v {offsets = [9223372036854775807], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<[2]xf32>, %w: vector<[4]xf32>) {
  // expected-error @+1 {{the slice must cover all of it}}
  %0 = vector.insert_strided_slice %v, %w {offsets = [0], strides = [1]} : vector<[2]xf32> into vector<[4]xf32>
  return
}

// -----

func.func @f(%v: vector<[8]xf32>) {
  // expected-error @+1 {{must be a multiple of 2}}
  %0 = vector.scalable.extract %v[3] : vector<2xf32> from vector<[8]xf32>
  return
}

// -----

func.func @f(%v: vector<4000000000xf32>) {
  // expected-error @+1 {{has more than 1048576 elements}}
  vector.to_elements %v : vector<4000000000xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{needs an operand for each element}}
  %0 = vector.from_elements %x : vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error @+1 {{'xor' cannot combine values of type f32}}
  %0 = vector.reduction <xor>, %v : vector<2xf32> into f32
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error @+1 {{has no dimension 1}}
  %0 = vector.multi_reduction <add>, %v, %v [1] : vector<2xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error @+1 {{the initial value must be vector<f32>}}
  %0:2 = vector.scan <add>, %v, %v {inclusive = true, reduction_dim = 0} : vector<2xf32>, vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>, %w: vector<3xf32>, %x: f32) {
  // expected-error @+1 {{iterator 0 has size 2 in operand 0, but 3}}
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %v, %w, %x : vector<2xf32>, vector<3xf32> into f32
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error @+1 {{an iterator type must be}}
  %0 = vector.contract {iterator_types = ["window"]} %v, %v, %v : vector<2xf32>, vector<2xf32> into vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<[2]xf32>, %w: vector<2xf32>) {
  // expected-error @+1 {{so 'rhs' must be too}}
  %0 = vector.outerproduct %v, %w : vector<[2]xf32>, vector<2xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{takes no value or punctuation}}
  vector.print str "a" punctuation <comma>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{if one bound is 0, all must be}}
  %0 = vector.constant_mask [0, 1] : vector<2x2xi1>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{needs 2 bounds}}
  %0 = vector.create_mask %i : vector<2x2xi1>
  return
}

// -----

func.func @f(%v: vector<2xf32>, %m: vector<2xi1>) {
  // expected-error @+1 {{cannot mask vector.fma}}
  %0 = vector.mask %m { vector.fma %v, %v, %v : vector<2xf32> } : vector<2xi1> -> vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>, %m: vector<3xi1>) {
  // expected-error @+1 {{the mask must be vector<2xi1>}}
  %0 = vector.mask %m { vector.reduction <add>, %v : vector<2xf32> into f32 } : vector<3xi1> -> f32
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index, %x: f32) {
  // expected-error @+1 {{needs a 'permutation_map'}}
  %0 = vector.transfer_read %m[%i], %x : memref<4xf32>, vector<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index, %v: vector<2xf32>) {
  // expected-error @+1 {{cannot write a broadcast}}
  vector.transfer_write %v, %m[%i] {permutation_map = affine_map<(i) -> (0)>} : vector<2xf32>, memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32, strided<[2]>>, %i: index) {
  // expected-error @+1 {{the last stride}}
  %0 = vector.load %m[%i] : memref<4xf32, strided<[2]>>, vector<2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index, %v: vector<2xf32>, %k: vector<3xi1>) {
  // expected-error @+1 {{must have the shape of}}
  vector.maskedstore %m[%i], %k, %v : memref<4xf32>, vector<3xi1>, vector<2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{the same dimensions in all}}
  %0 = vector.type_cast %m : memref<4xf32> to memref<vector<2xf32>>
  return
}
