// RUN: --allow-unregistered-dialect --sroa --mem2reg

func.func @loop(%a: i32) -> i32 {
  %slot = memref.alloca() : memref<i32>
  memref.store %a, %slot[] : memref<i32>
  cf.br ^head
^head:
  %old = memref.load %slot[] : memref<i32>
  %again = "t.test"(%old) : (i32) -> i1
  cf.cond_br %again, ^body, ^exit
^body:
  %new = arith.addi %old, %a : i32
  memref.store %new, %slot[] : memref<i32>
  cf.br ^head
^never:
  cf.br ^head
^exit:
  %last = memref.load %slot[] : memref<i32>
  return %last : i32
}

func.func @parts(%a: f32) -> (f32, f32) {
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  %slot = memref.alloca() : memref<3xf32>
  memref.store %a, %slot[%two] : memref<3xf32>
  %0 = memref.load %slot[%zero] : memref<3xf32>
  %1 = memref.load %slot[%two] : memref<3xf32>
  return %0, %1 : f32, f32
}

func.func @left_alone(%c: i1, %i: index, %a: i32) -> i32 {
  %escapes = memref.alloca() : memref<i32>
  "t.use"(%escapes) : (memref<i32>) -> ()
  %indexed = memref.alloca() : memref<2xi32>
  memref.store %a, %indexed[%i] : memref<2xi32>
  %nested = memref.alloca() : memref<i32>
  scf.if %c {
    memref.store %a, %nested[] : memref<i32>
  }
  %0 = memref.load %nested[] : memref<i32>
  return %0 : i32
}

// Each iteration has a fresh slot, so the store of one does not reach the load of the next.
func.func @allocated_in_a_loop(%c: i1, %a: i32) {
  cf.br ^loop
^loop:
  %slot = memref.alloca() : memref<i32>
  %0 = memref.load %slot[] : memref<i32>
  "t.use"(%0) : (i32) -> ()
  memref.store %a, %slot[] : memref<i32>
  cf.cond_br %c, ^loop, ^exit
^exit:
  return
}
