// RUN: --canonicalize --split-input-file

func.func @extract_of_constants(%i: index) -> (i32, vector<2xi32>, i32, i32, i32) {
  %c = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  %s = arith.constant dense<7> : vector<[4]xi32>
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %0 = vector.extract %c[%c1, 0] : i32 from vector<2x2xi32>
  %1 = vector.extract %c[1] : vector<2xi32> from vector<2x2xi32>
  %2 = vector.extract %s[%i] : i32 from vector<[4]xi32>
  %3 = vector.extract %c[-1, 0] : i32 from vector<2x2xi32>
  %4 = vector.extract %c[%c9, 0] : i32 from vector<2x2xi32>
  return %0, %1, %2, %3, %4 : i32, vector<2xi32>, i32, i32, i32
}

// -----

func.func @extract_past_inserts(%v: vector<2x3x4xf32>, %row: vector<4xf32>, %i: index) -> (f32, f32, vector<2xf32>, f32, f32) {
  %a = vector.insert %row, %v[1, 2] : vector<4xf32> into vector<2x3x4xf32>
  %t = vector.transpose %a, [1, 2, 0] : vector<2x3x4xf32> to vector<3x4x2xf32>
  %0 = vector.extract %t[2, 3, 1] : f32 from vector<3x4x2xf32>
  %1 = vector.extract %t[2, 3, 0] : f32 from vector<3x4x2xf32>
  %2 = vector.extract %t[2, 3] : vector<2xf32> from vector<3x4x2xf32>
  %d = vector.insert %row, %v[%i, 2] : vector<4xf32> into vector<2x3x4xf32>
  %3 = vector.extract %d[0, 2, 0] : f32 from vector<2x3x4xf32>
  %4 = vector.extract %d[0, 1, 0] : f32 from vector<2x3x4xf32>
  return %0, %1, %2, %3, %4 : f32, f32, vector<2xf32>, f32, f32
}

// -----

func.func @extract_past_reshapes(%v: vector<6x1xf32>, %w: vector<4xf32>, %i: index) -> (f32, vector<4xf32>, f32, f32, f32) {
  %b = vector.broadcast %v : vector<6x1xf32> to vector<2x6x4xf32>
  %0 = vector.extract %b[1, %i, 3] : f32 from vector<2x6x4xf32>
  %1 = vector.extract %b[1, 2] : vector<4xf32> from vector<2x6x4xf32>
  %c = vector.shape_cast %v : vector<6x1xf32> to vector<2x3xf32>
  %2 = vector.extract %c[1, 1] : f32 from vector<2x3xf32>
  %s = vector.shuffle %w, %w [6, -1] : vector<4xf32>, vector<4xf32>
  %3 = vector.extract %s[0] : f32 from vector<2xf32>
  %4 = vector.extract %s[1] : f32 from vector<2xf32>
  return %0, %1, %2, %3, %4 : f32, vector<4xf32>, f32, f32, f32
}

// -----

func.func @extract_past_slices(%v: vector<4x8xf32>, %p: vector<2x4xf32>) -> (f32, f32, vector<8xf32>, vector<1x2xf32>) {
  %e = vector.extract_strided_slice %v {offsets = [1, 2], sizes = [2, 4], strides = [1, 1]} : vector<4x8xf32> to vector<2x4xf32>
  %0 = vector.extract %e[1, 1] : f32 from vector<2x4xf32>
  %n = vector.insert_strided_slice %p, %v {offsets = [1, 2], strides = [1, 1]} : vector<2x4xf32> into vector<4x8xf32>
  %1 = vector.extract %n[2, 5] : f32 from vector<4x8xf32>
  %2 = vector.extract %n[2] : vector<8xf32> from vector<4x8xf32>
  %3 = vector.extract_strided_slice %n {offsets = [2, 3], sizes = [1, 2], strides = [1, 1]} : vector<4x8xf32> to vector<1x2xf32>
  return %0, %1, %2, %3 : f32, f32, vector<8xf32>, vector<1x2xf32>
}

// -----

func.func @constant_updates() -> (vector<2x2xi32>, vector<2x3xi32>, vector<2x1xi32>, vector<3xi32>, vector<2xi32>) {
  %c = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %z = arith.constant dense<0> : vector<2x2xi32>
  %p = arith.constant dense<[8, 9]> : vector<2xi32>
  %bytes = arith.constant dense<3> : vector<8xi8>
  %x = arith.constant 5 : i32
  %0 = vector.insert %x, %z[1, 0] : i32 into vector<2x2xi32>
  %1 = vector.insert_strided_slice %p, %c {offsets = [1, 1], strides = [1]} : vector<2xi32> into vector<2x3xi32>
  %2 = vector.extract_strided_slice %c {offsets = [0, 2], sizes = [2, 1], strides = [1, 1]} : vector<2x3xi32> to vector<2x1xi32>
  %3 = vector.shuffle %p, %p [3, -1, 0] : vector<2xi32>, vector<2xi32>
  %4 = vector.bitcast %bytes : vector<8xi8> to vector<2xi32>
  return %0, %1, %2, %3, %4 : vector<2x2xi32>, vector<2x3xi32>, vector<2x1xi32>, vector<3xi32>, vector<2xi32>
}

// -----

func.func @lists_of_elements(%a: f32, %b: f32, %row: vector<2xf32>, %v: vector<2x2xf32>) -> (vector<2x2xf32>, vector<2xf32>, vector<1x2xf32>, f32) {
  %0 = vector.insert %row, %v[0] : vector<2xf32> into vector<2x2xf32>
  %1 = vector.insert %a, %0[1, 0] : f32 into vector<2x2xf32>
  %2 = vector.insert %b, %1[1, 1] : f32 into vector<2x2xf32>
  %3 = vector.transpose %2, [1, 0] : vector<2x2xf32> to vector<2x2xf32>
  %4 = vector.from_elements %a, %a : vector<2xf32>
  %x = vector.extract %v[1, 0] : f32 from vector<2x2xf32>
  %y = vector.extract %v[1, 1] : f32 from vector<2x2xf32>
  %5 = vector.from_elements %x, %y : vector<1x2xf32>
  %wide = vector.broadcast %row : vector<2xf32> to vector<2x2xf32>
  %6:4 = vector.to_elements %wide : vector<2x2xf32>
  return %3, %4, %5, %6#3 : vector<2x2xf32>, vector<2xf32>, vector<1x2xf32>, f32
}

// -----

func.func @broadcasts(%v: vector<4xf32>) -> (vector<6x4xf32>, vector<3x2x4xf32>, vector<4x2x3xf32>, vector<1x2x2xf32>, vector<4x1xf32>) {
  %b = vector.broadcast %v : vector<4xf32> to vector<2x3x4xf32>
  %0 = vector.shape_cast %b : vector<2x3x4xf32> to vector<6x4xf32>
  %1 = vector.transpose %b, [1, 0, 2] : vector<2x3x4xf32> to vector<3x2x4xf32>
  %2 = vector.transpose %b, [2, 0, 1] : vector<2x3x4xf32> to vector<4x2x3xf32>
  %3 = vector.extract_strided_slice %b {offsets = [0, 1, 2], sizes = [1, 2, 2], strides = [1, 1, 1]} : vector<2x3x4xf32> to vector<1x2x2xf32>
  %u = vector.broadcast %v : vector<4xf32> to vector<1x4xf32>
  %4 = vector.shape_cast %u : vector<1x4xf32> to vector<4x1xf32>
  return %0, %1, %2, %3, %4 : vector<6x4xf32>, vector<3x2x4xf32>, vector<4x2x3xf32>, vector<1x2x2xf32>, vector<4x1xf32>
}

// -----

func.func @reorderings(%v: vector<2x3x4xf32>, %w: vector<2xf32>) -> (vector<2x3x4xf32>, vector<1x3x4xf32>, vector<4xf32>, vector<2xf32>) {
  %t = vector.transpose %v, [1, 2, 0] : vector<2x3x4xf32> to vector<3x4x2xf32>
  %0 = vector.transpose %t, [2, 0, 1] : vector<3x4x2xf32> to vector<2x3x4xf32>
  %1 = vector.extract_strided_slice %v {offsets = [1], sizes = [1], strides = [1]} : vector<2x3x4xf32> to vector<1x3x4xf32>
  %2 = vector.shuffle %w, %w [0, 2, 1, 3] : vector<2xf32>, vector<2xf32>
  %3 = vector.shuffle %w, %w [2, 3] : vector<2xf32>, vector<2xf32>
  return %0, %1, %2, %3 : vector<2x3x4xf32>, vector<1x3x4xf32>, vector<4xf32>, vector<2xf32>
}

// -----

func.func @other_constants() -> (vector<2x2xi32>, vector<2x2xi32>, vector<4xi32>, vector<2xi32>, vector<2xf32>, vector<2xindex>) {
  %c = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  %r = arith.constant dense<[1, 2]> : vector<2xi32>
  %h = arith.constant dense<1.0> : vector<4xf16>
  %0 = vector.transpose %c, [1, 0] : vector<2x2xi32> to vector<2x2xi32>
  %1 = vector.broadcast %r : vector<2xi32> to vector<2x2xi32>
  %2 = vector.shape_cast %c : vector<2x2xi32> to vector<4xi32>
  %p = ub.poison : i32
  %3 = vector.insert %p, %r[0] : i32 into vector<2xi32>
  %4 = vector.bitcast %h : vector<4xf16> to vector<2xf32>
  %5 = vector.step : vector<2xindex>
  return %0, %1, %2, %3, %4, %5 : vector<2x2xi32>, vector<2x2xi32>, vector<4xi32>, vector<2xi32>, vector<2xf32>, vector<2xindex>
}

// -----

func.func @masks(%n: index) -> (vector<4x3xi1>, vector<[4]xi1>, vector<3xi1>, vector<3xi1>, vector<3x4xi1>, vector<2x3xi1>, vector<4xi1>) {
  %c2 = arith.constant 2 : index
  %c9 = arith.constant 9 : index
  %0 = vector.create_mask %c2, %c9 : vector<4x3xi1>
  %scale = vector.vscale
  %all = arith.muli %scale, %c9 : index
  %1 = vector.create_mask %all : vector<[4]xi1>
  %m = vector.create_mask %c2, %n : vector<4x3xi1>
  %2 = vector.extract %m[1] : vector<3xi1> from vector<4x3xi1>
  %3 = vector.extract %m[2] : vector<3xi1> from vector<4x3xi1>
  %4 = vector.transpose %m, [1, 0] : vector<4x3xi1> to vector<3x4xi1>
  %5 = vector.extract_strided_slice %0 {offsets = [1], sizes = [2], strides = [1]} : vector<4x3xi1> to vector<2x3xi1>
  %k = vector.constant_mask [3, 1] : vector<4x1xi1>
  %6 = vector.shape_cast %k : vector<4x1xi1> to vector<4xi1>
  return %0, %1, %2, %3, %4, %5, %6 : vector<4x3xi1>, vector<[4]xi1>, vector<3xi1>, vector<3xi1>, vector<3x4xi1>, vector<2x3xi1>, vector<4xi1>
}

// -----

func.func @empty_scalable_mask(%n: index) -> (vector<[4]xi1>, vector<4x4xi1>) {
  %c0 = arith.constant 0 : index
  %0 = vector.create_mask %c0 : vector<[4]xi1>
  %1 = vector.create_mask %c0, %n : vector<4x4xi1>
  return %0, %1 : vector<[4]xi1>, vector<4x4xi1>
}
