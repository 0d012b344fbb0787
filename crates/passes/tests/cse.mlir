// RUN: --allow-unregistered-dialect --cse

func.func @operands_in_either_order(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %0 = arith.addi %a, %b : i32
  %1 = arith.addi %b, %a : i32
  %2 = arith.subi %a, %b : i32
  %3 = arith.subi %b, %a : i32
  %unused = arith.muli %a, %b : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

func.func @only_from_dominators(%c: i1, %a: i32) -> (i32, i32) {
  %0 = arith.muli %a, %a : i32
  cf.cond_br %c, ^left, ^join
^left:
  %1 = arith.muli %a, %a : i32
  %2 = arith.addi %1, %a : i32
  "t.use"(%2) : (i32) -> ()
  cf.br ^join
^join:
  %3 = arith.addi %0, %a : i32
  return %0, %3 : i32, i32
}

func.func @loads(%m: memref<i32>, %n: memref<i32>) {
  %0 = memref.load %m[] : memref<i32>
  %1 = memref.load %m[] : memref<i32>
  memref.store %1, %n[] : memref<i32>
  %2 = memref.load %m[] : memref<i32>
  %3 = memref.load %m[] : memref<i32>
  "t.use"(%0, %1, %2, %3) : (i32, i32, i32, i32) -> ()
  %4 = memref.load %m[] : memref<i32>
  %5 = memref.alloc() : memref<i32>
  %6 = memref.alloc() : memref<i32>
  "t.use"(%4, %5, %6) : (i32, memref<i32>, memref<i32>) -> ()
  return
}

func.func @regions(%c: i1, %a: i32, %b: i32) -> (i32, i32, i32) {
  %0 = scf.if %c -> i32 { %x = arith.muli %a, %b : i32  scf.yield %x : i32 } else { scf.yield %a : i32 }
  %1 = scf.if %c -> i32 { %x = arith.muli %a, %b : i32  scf.yield %x : i32 } else { scf.yield %a : i32 }
  %2 = scf.if %c -> i32 { %x = arith.muli %a, %b : i32  scf.yield %x : i32 } else { scf.yield %b : i32 }
  return %0, %1, %2 : i32, i32, i32
}

func.func @an_unknown_op_may_be_isolated() -> i32 {
  %0 = arith.constant 1 : i32
  "t.region"() ({
    %1 = arith.constant 1 : i32
    "t.end"(%1) : (i32) -> ()
  }) : () -> ()
  return %0 : i32
}
