// RUN:
// RUN: --mlir-print-op-generic

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
#COO = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
#Blocks = #sparse_tensor.encoding<{
  map = {ib, jb, ii, jj} (i = ib * 2 + ii, j = jb * 3 + jj) ->
    (ib = i floordiv 2 : dense, jb = j floordiv 3 : compressed, ii = i mod 2 : dense, jj = j mod 3 : dense),
  crdWidth = 8, posWidth = 32, explicitVal = 1.0 : f32, implicitVal = 0.0 : f32
}>
#TwoOfFour = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j floordiv 4 : dense, j mod 4 : structured[2, 4])}>
#Batched = #sparse_tensor.encoding<{
  map = (b, i, j) -> (b : batch, i : loose_compressed(nonordered, nonunique), j : singleton(soa))
}>
#Scaled = #sparse_tensor.encoding<{map = [c](i, j) -> (c * i : dense, i : dense, j : compressed)}>
#Slice = #sparse_tensor.encoding<{map = (i : #sparse_tensor<slice(1, ?, 2)>, j) -> (i : dense, j : compressed)}>

func.func private @encodings(tensor<4x6xf32, #Blocks>, tensor<4x8xf16, #TwoOfFour>, tensor<?x?xf32, #Scaled>)

func.func @arrays(%a: tensor<4x6xf32, #COO>, %b: tensor<3x?x?xf32, #Batched>, %s: tensor<?x?xf32, #Slice>,
                  %p: tensor<2xindex>, %c: tensor<5x2xindex>, %v: tensor<5xf32>) {
  %0 = sparse_tensor.positions %b {level = 1 : index} : tensor<3x?x?xf32, #Batched> to memref<3x?xindex>
  %1 = sparse_tensor.coordinates %a {level = 1 : index} : tensor<4x6xf32, #COO> to memref<?xindex, strided<[?], offset: ?>>
  %2 = sparse_tensor.coordinates_buffer %a : tensor<4x6xf32, #COO> to memref<?xindex>
  %3 = sparse_tensor.values %a : tensor<4x6xf32, #COO> to memref<?xf32>
  %n = sparse_tensor.number_of_entries %a : tensor<4x6xf32, #COO>
  %4 = sparse_tensor.slice.offset %s at 0 : tensor<?x?xf32, #Slice>
  %5 = sparse_tensor.slice.stride %s at 1 : tensor<?x?xf32, #Slice>
  %6 = sparse_tensor.assemble (%p, %c), %v : (tensor<2xindex>, tensor<5x2xindex>), tensor<5xf32> to tensor<4x6xf32, #COO>
  %7:6 = sparse_tensor.disassemble %a : tensor<4x6xf32, #COO>
    out_lvls(%p, %c : tensor<2xindex>, tensor<5x2xindex>) out_vals(%v : tensor<5xf32>)
    -> (tensor<2xindex>, tensor<5x2xindex>), tensor<5xf32>, (index, tensor<i32>), i64
  %8 = sparse_tensor.storage_specifier.init : !sparse_tensor.storage_specifier<#CSR>
  %9 = sparse_tensor.storage_specifier.init with %8
    : from !sparse_tensor.storage_specifier<#CSR> to !sparse_tensor.storage_specifier<#Slice>
  sparse_tensor.sort heap_sort %n, %2 jointly %3 {perm_map = affine_map<(i, j) -> (j, i)>} : memref<?xindex> jointly memref<?xf32>
  %10:2 = sparse_tensor.push_back inbounds %n, %2, %n, %n : index, memref<?xindex>, index, index
  return
}

func.func @filling(%file: index, %i: index) {
  %a = sparse_tensor.new %file : index to tensor<4x6xf32, #CSR>
  %w:4 = sparse_tensor.expand %a : tensor<4x6xf32, #CSR> to memref<?xf32>, memref<?xi1>, memref<?xindex>
  %b = sparse_tensor.compress %w#0, %w#1, %w#2, %w#3 into %a[%i]
    : memref<?xf32>, memref<?xi1>, memref<?xindex>, tensor<4x6xf32, #CSR>
  %c = sparse_tensor.load %b hasInserts : tensor<4x6xf32, #CSR>
  %d = sparse_tensor.concatenate %a, %c {dimension = 0 : index}
    : tensor<4x6xf32, #CSR>, tensor<4x6xf32, #CSR> to tensor<8x6xf32, #COO>
  sparse_tensor.out %d, %file : tensor<8x6xf32, #COO>, index
  sparse_tensor.print %d : tensor<8x6xf32, #COO>
  %library = sparse_tensor.has_runtime_library
  return
}

func.func @semirings(%x: f32, %keep: i1) {
  %0 = sparse_tensor.binary %x, %x : f32, f32 to f32
    overlap = { ^bb0(%a: f32, %b: f32): sparse_tensor.yield %b : f32 } left = identity right = {}
  %1 = sparse_tensor.unary %x : f32 to i1
    present = {} absent = { %t = arith.constant true sparse_tensor.yield %t : i1 }
  %2 = sparse_tensor.reduce %x, %x, %0 : f32 { ^bb0(%a: f32, %b: f32): sparse_tensor.yield %a : f32 }
  %3 = sparse_tensor.select %x : f32 { ^bb0(%a: f32): sparse_tensor.yield %keep : i1 }
  return
}

!Rows = !sparse_tensor.iter_space<#CSR, lvls = 0>
!Row = !sparse_tensor.iter_space<#CSR, lvls = 1>
func.func @loops(%a: tensor<4x6xf32, #CSR>, %x: f32) {
  %last = sparse_tensor.foreach in %a init(%x) : tensor<4x6xf32, #CSR>, f32 -> f32 do {
  ^bb0(%i: index, %j: index, %v: f32, %previous: f32):
    sparse_tensor.yield %v : f32
  }
  %rows = sparse_tensor.extract_iteration_space %a lvls = 0 : tensor<4x6xf32, #CSR> -> !Rows
  sparse_tensor.iterate %at in %rows at(%i) : !Rows {
    %row = sparse_tensor.extract_iteration_space %a at %at lvls = 1
      : tensor<4x6xf32, #CSR>, !sparse_tensor.iterator<#CSR, lvls = 0> -> !Row
    %r = sparse_tensor.coiterate (%row, %row) at(%j) iter_args(%sum = %x) : (!Row, !Row) -> f32
    case %left, _ { sparse_tensor.yield %sum : f32 }
    case %left, %right {
      %v = sparse_tensor.extract_value %a at %right : tensor<4x6xf32, #CSR>, !sparse_tensor.iterator<#CSR, lvls = 1>
      sparse_tensor.yield %v : f32
    }
  }
  return
}
