// RUN: --allow-unregistered-dialect --canonicalize --mlir-print-local-scope

func.func @apply(%n: index) -> (index, index, index, index) {
  %c7 = arith.constant 7 : index
  %c0 = arith.constant 0 : index
  %0 = affine.apply affine_map<(d) -> (d * 2 + 1)>(%n)
  %1 = affine.apply affine_map<(a, b)[s] -> (a + b * s)>(%0, %n)[%c7]
  %2 = affine.apply affine_map<(d) -> (-d floordiv 2)>(%c7)
  %3 = affine.apply affine_map<(d)[s] -> (d mod s)>(%c7)[%c0]
  %4 = affine.apply affine_map<(d) -> ((d - 1) floordiv 2)>(%0)
  return %1, %2, %3, %4 : index, index, index, index
}

func.func @ranges(%m: memref<?x?x?xf32>, %x: f32) {
  affine.for %i = 0 to 64 step 8 {
    affine.for %j = 0 to 8 {
      affine.store %x, %m[(%i + %j) floordiv 8, (%i + %j) mod 8, %i mod 4 + %j floordiv 8] : memref<?x?x?xf32>
    }
    affine.for %j = max affine_map<(d) -> (d, -1)>(%i) to min affine_map<(d) -> (d + 8, 64)>(%i) {
      "demo.use"(%j) : (index) -> ()
    }
  }
  return
}

func.func @min_max(%a: index, %b: index) -> (index, index, index, index) {
  %c3 = arith.constant 3 : index
  %0 = affine.min affine_map<(x, y) -> (x, y + 1, x)>(%a, %b)
  %1 = affine.min affine_map<(x) -> (x, 16)>(%0)
  %2 = affine.max affine_map<(x) -> (x * 2, 5)>(%c3)
  %3 = affine.max affine_map<(x) -> (x + 2)>(%a)
  %4 = affine.max affine_map<(x, y) -> (x, y)>(%1, %b)
  return %1, %2, %3, %4 : index, index, index, index
}

func.func @loops(%n: index, %x: f32, %y: f32) -> (f32, f32, f32, f32, f32) {
  %c2 = arith.constant 2 : index
  %never = affine.for %i = 4 to %c2 iter_args(%a = %x) -> f32 {
    %0 = "demo.step"(%a) : (f32) -> f32
    affine.yield %0 : f32
  }
  %once:2 = affine.for %i = 0 to 1 iter_args(%a = %x, %b = %y) -> (f32, f32) {
    affine.yield %b, %a : f32, f32
  }
  %twice:2 = affine.for %i = 0 to 2 iter_args(%a = %x, %b = %y) -> (f32, f32) {
    affine.yield %b, %a : f32, f32
  }
  %maybe = affine.for %i = 0 to %n iter_args(%a = %x) -> f32 {
    affine.yield %y : f32
  }
  %end = affine.apply affine_map<(d) -> (d * 4)>(%n)
  affine.parallel (%i) = (%c2) to (%end) {
    "demo.use"(%i) : (index) -> ()
  }
  return %never, %once#0, %twice#0, %twice#1, %maybe : f32, f32, f32, f32, f32
}

func.func @conditions(%n: index, %x: f32, %y: f32) -> f32 {
  %c1 = arith.constant 1 : index
  affine.if affine_set<(d) : (d == 0)>(%c1) {
    "demo.never"() : () -> ()
  }
  %next = affine.apply affine_map<(d) -> (d + 1)>(%n)
  affine.if affine_set<(d) : (d >= 0)>(%next) {
    "demo.maybe"() : () -> ()
  } else {
  }
  %0 = affine.if affine_set<(d) : (d - 1 == 0)>(%c1) -> f32 {
    affine.yield %x : f32
  } else {
    affine.yield %y : f32
  }
  return %0 : f32
}

memref.global "private" constant @table : memref<3xi32> = dense<[5, 6, 7]>

func.func @accesses(%m: memref<4xi32>, %n: index) -> i32 {
  %table = memref.get_global @table : memref<3xi32>
  %cast = memref.cast %m : memref<4xi32> to memref<?xi32>
  %known = affine.load %table[2] : memref<3xi32>
  affine.store %known, %cast[%n] : memref<?xi32>
  affine.prefetch %cast[%n + 1], read, locality<3>, data : memref<?xi32>
  %unknown = affine.load %table[%n] : memref<3xi32>
  return %unknown : i32
}

func.func @constant_digits() -> (index, index, index, index) {
  %c4 = arith.constant 4 : index
  %minus = arith.constant -7 : index
  %0:3 = affine.delinearize_index %minus into (3, %c4) : index, index, index
  %1 = affine.linearize_index [%c4, %minus, %c4] by (9, 5, %c4) : index
  return %0#0, %0#1, %0#2, %1 : index, index, index, index
}

func.func @unit_sizes(%i: index, %j: index) -> (index, index, index, index) {
  %c0 = arith.constant 0 : index
  %0:3 = affine.delinearize_index %i into (4, 1, 8) : index, index, index
  %1 = affine.linearize_index disjoint [%c0, %i, %j, %j] by (2, 3, 1, 5) : index
  %2 = affine.linearize_index [%i, %j] by (3, 1) : index
  return %0#1, %0#2, %1, %2 : index, index, index, index
}

func.func @split_what_was_joined(%a: index, %b: index, %c: index) {
  %0 = affine.linearize_index disjoint [%a, %b, %c] by (2, 3, 32) : index
  %1:2 = affine.delinearize_index %0 into (6, 32) : index, index
  %2:3 = affine.delinearize_index %0 into (4, 8) : index, index, index
  "demo.use"(%1#0, %1#1, %2#0, %2#1, %2#2) : (index, index, index, index, index) -> ()
  return
}

func.func @join_what_was_split(%i: index, %j: index, %n: index) -> (index, index, index) {
  %0:3 = affine.delinearize_index %i into (2, %n, 5) : index, index, index
  %1 = affine.linearize_index [%j, %0#1, %0#2] by (%n, 5) : index
  %2:2 = affine.delinearize_index %j into (4, 8) : index, index
  %3 = affine.apply affine_map<(a, b, c) -> (a * 8 + c + b)>(%2#0, %2#1, %n)
  return %0#2, %1, %3 : index, index, index
}
