// RUN: --allow-unregistered-dialect --canonicalize

func.func @constant_sizes(%n: index) {
  %cm1 = arith.constant -1 : index
  %c3 = arith.constant 3 : index
  %heap = memref.alloc(%c3, %n)[%n] {alignment = 8 : i64} : memref<?x?xf32, affine_map<(i, j)[s] -> (i, j + s)>>
  %negative = memref.alloca(%cm1) : memref<?xf32>
  "test.use"(%heap, %negative) : (memref<?x?xf32, affine_map<(i, j)[s] -> (i, j + s)>>, memref<?xf32>) -> ()
  return
}

func.func @unread(%x: f32, %list: memref<memref<f32>>) {
  %dead = memref.alloc() : memref<f32>
  memref.store %x, %dead[] : memref<f32>
  memref.dealloc %dead : memref<f32>
  %escaping = memref.alloc() : memref<f32>
  memref.store %escaping, %list[] : memref<memref<f32>>
  return
}

func.func @copies(%a: memref<4xf32>, %b: memref<?xf32>, %none: memref<0xf32>) {
  memref.copy %a, %a : memref<4xf32> to memref<4xf32>
  memref.copy %b, %none : memref<?xf32> to memref<0xf32>
  %vague = memref.cast %a : memref<4xf32> to memref<?xf32>
  memref.copy %vague, %b : memref<?xf32> to memref<?xf32>
  return
}

func.func @sizes(%n: index, %m: memref<?x?xf32>, %bytes: memref<?xi8>) -> (index, index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %a = memref.alloc(%n) : memref<2x?xf32>
  %row = memref.subview %m[0, 0] [1, %n] [1, 1] : memref<?x?xf32> to memref<?xf32, strided<[1]>>
  %v = memref.view %bytes[%n][%n] : memref<?xi8> to memref<?xf32>
  %0 = memref.dim %a, %c0 : memref<2x?xf32>
  %1 = memref.dim %a, %c1 : memref<2x?xf32>
  %2 = memref.dim %row, %c0 : memref<?xf32, strided<[1]>>
  %3 = memref.dim %v, %c0 : memref<?xf32>
  %4 = memref.dim %m, %c2 : memref<?x?xf32>
  %5 = memref.rank %m : memref<?x?xf32>
  return %0, %1, %2, %3, %4, %5 : index, index, index, index, index, index
}

func.func @size_of_reshape(%m: memref<*xf32>, %shape: memref<?xi32>, %x: i32) -> (index) {
  %c1 = arith.constant 1 : index
  %new = memref.reshape %m(%shape) : (memref<*xf32>, memref<?xi32>) -> memref<*xf32>
  memref.store %x, %shape[%c1] : memref<?xi32>
  %size = memref.dim %new, %c1 : memref<*xf32>
  return %size : index
}

func.func @scopes(%x: f32) {
  %y = memref.alloca_scope -> f32 {
    %sum = arith.addf %x, %x : f32
    memref.alloca_scope.return %sum : f32
  }
  memref.alloca_scope {
    "test.might_allocate"(%y) : (f32) -> ()
  }
  memref.alloca_scope {
    "test.ends_with_the_function"() : () -> ()
  }
  return
}

func.func @hoisting(%n: index) {
  "test.region"() ({
    memref.alloca_scope {
      %local = "test.size"() : () -> index
      %a = memref.alloca(%n) : memref<?xf32>
      %b = memref.alloca(%local) : memref<?xf32>
      "test.use"(%a, %b) : (memref<?xf32>, memref<?xf32>) -> ()
    }
    "test.end"() : () -> ()
  }) : () -> ()
  return
}
