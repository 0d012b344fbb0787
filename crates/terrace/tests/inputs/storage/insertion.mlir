// Insertions come in any order, pass through control flow, and leave the tensors before them as they were.
#CSC = #sparse_tensor.encoding<{ map = (i, j) -> (j : dense, i : compressed) }>
#DCSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : compressed, j : compressed), posWidth = 8, crdWidth = 16 }>
!A = tensor<3x4xf32, #CSC>
!B = tensor<?x4xi32, #DCSR>

func.func private @mark(%a: !A, %i: index) -> !A {
  %nine = arith.constant 9.0 : f32
  %b = tensor.insert %nine into %a[%i, %i] : !A
  return %b : !A
}

func.func private @count_down(%empty: !A, %start: index) -> !A {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^loop(%empty, %start : !A, index)
^loop(%a: !A, %n: index):
  %i = arith.subi %n, %c1 : index
  %wide = arith.index_cast %n : index to i32
  %value = arith.sitofp %wide : i32 to f32
  %b = tensor.insert %value into %a[%i, %n] : !A
  %is_done = arith.cmpi eq, %i, %c0 : index
  cf.cond_br %is_done, ^end, ^loop(%b, %i : !A, index)
^end:
  %loaded = sparse_tensor.load %b hasInserts : !A
  return %loaded : !A
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %true = arith.constant true
  %empty = tensor.empty() : !A
  %a = call @count_down(%empty, %c3) : (!A, index) -> !A
  %mark = func.constant @mark : (!A, index) -> !A
  %b = call_indirect %mark(%a, %c1) : (!A, index) -> !A
  %half = arith.constant 0.5 : f32
  %c = tensor.insert %half into %b[%c0, %c1] : !A
  sparse_tensor.print %empty : !A
  sparse_tensor.print %a : !A
  sparse_tensor.print %c : !A
  %element = tensor.extract %b[%c0, %c1] : !A
  vector.print %element : f32

  // Every other row gets two entries from a workspace.
  %fresh = bufferization.alloc_tensor(%c3) : !B
  %rows = scf.for %i = %c0 to %c3 step %c1 iter_args(%sofar = %fresh) -> !B {
    %is_even = arith.cmpi ne, %i, %c1 : index
    %next = scf.if %is_even -> !B {
      %values, %filled, %added, %count = sparse_tensor.expand %fresh : !B to memref<?xi32>, memref<?xi1>, memref<?xindex>
      scf.for %k = %count to %c2 step %c1 {
        %j = arith.subi %c3, %k : index
        %old = memref.load %values[%j] : memref<?xi32>
        %step = arith.index_cast %j : index to i32
        %new = arith.addi %old, %step : i32
        memref.store %new, %values[%j] : memref<?xi32>
        memref.store %true, %filled[%j] : memref<?xi1>
        memref.store %j, %added[%k] : memref<?xindex>
      }
      %more = sparse_tensor.compress %values, %filled, %added, %c2 into %sofar[%i] : memref<?xi32>, memref<?xi1>, memref<?xindex>, !B
      scf.yield %more : !B
    } else {
      scf.yield %sofar : !B
    }
    scf.yield %next : !B
  }
  %done = sparse_tensor.load %rows hasInserts : !B
  sparse_tensor.print %done : !B
  bufferization.dealloc_tensor %done : !B
  return
}
