#map = affine_map<(d0, d1) -> (d1, d0)>
#sparse = #sparse_tensor.encoding<{ map = (d0, d1) -> (d0 floordiv 2 : dense, d1 floordiv 3 : compressed, d0 mod 2 : dense, d1 mod 3 : dense), posWidth = 32, crdWidth = 8, explicitVal = 1.000000e+00 : f32, implicitVal = 0.000000e+00 : f32 }>
#sparse1 = #sparse_tensor.encoding<{ map = (d0, d1) -> (d0 : dense, d1 floordiv 4 : dense, d1 mod 4 : structured[2, 4]) }>
#sparse2 = #sparse_tensor.encoding<{ map = [s0](d0, d1) -> (d0 * s0 : dense, d0 : dense, d1 : compressed) }>
#sparse3 = #sparse_tensor.encoding<{ map = (d0, d1) -> (d0 : compressed(nonunique), d1 : singleton) }>
#sparse4 = #sparse_tensor.encoding<{ map = (d0, d1, d2) -> (d0 : batch, d1 : loose_compressed(nonunique, nonordered), d2 : singleton(soa)) }>
#sparse5 = #sparse_tensor.encoding<{ map = (d0 : #sparse_tensor<slice(1, ?, 2)>, d1 : #sparse_tensor<slice(0, ?, 1)>) -> (d0 : dense, d1 : compressed) }>
#sparse6 = #sparse_tensor.encoding<{ map = (d0, d1) -> (d0 : dense, d1 : compressed) }>
#sparse7 = #sparse_tensor.encoding<{ map = (d0 : #sparse_tensor<slice(1, ?, 2)>, d1 : #sparse_tensor<slice(0, ?, 1)>) -> (d0 : dense, d1 : compressed) }>
#sparse8 = #sparse_tensor.encoding<{ map = (d0, d1) -> (d0 : dense, d1 : compressed) }>
module {
  func.func private @encodings(tensor<4x6xf32, #sparse>, tensor<4x8xf16, #sparse1>, tensor<?x?xf32, #sparse2>)
  func.func @arrays(%arg0: tensor<4x6xf32, #sparse3>, %arg1: tensor<3x?x?xf32, #sparse4>, %arg2: tensor<?x?xf32, #sparse5>, %arg3: tensor<2xindex>, %arg4: tensor<5x2xindex>, %arg5: tensor<5xf32>) {
    %0 = sparse_tensor.positions %arg1 {level = 1 : index} : tensor<3x?x?xf32, #sparse4> to memref<3x?xindex>
    %1 = sparse_tensor.coordinates %arg0 {level = 1 : index} : tensor<4x6xf32, #sparse3> to memref<?xindex, strided<[?], offset: ?>>
    %2 = sparse_tensor.coordinates_buffer %arg0 : tensor<4x6xf32, #sparse3> to memref<?xindex>
    %3 = sparse_tensor.values %arg0 : tensor<4x6xf32, #sparse3> to memref<?xf32>
    %4 = sparse_tensor.number_of_entries %arg0 : tensor<4x6xf32, #sparse3>
    %5 = sparse_tensor.slice.offset %arg2 at 0 : tensor<?x?xf32, #sparse5>
    %6 = sparse_tensor.slice.stride %arg2 at 1 : tensor<?x?xf32, #sparse5>
    %7 = sparse_tensor.assemble (%arg3, %arg4), %arg5 : (tensor<2xindex>, tensor<5x2xindex>), tensor<5xf32> to tensor<4x6xf32, #sparse3>
    %ret_levels:2, %ret_values, %lvl_lens:2, %val_len = sparse_tensor.disassemble %arg0 : tensor<4x6xf32, #sparse3> out_lvls(%arg3, %arg4 : tensor<2xindex>, tensor<5x2xindex>) out_vals(%arg5 : tensor<5xf32>) -> (tensor<2xindex>, tensor<5x2xindex>), tensor<5xf32>, (index, tensor<i32>), i64
    %8 = sparse_tensor.storage_specifier.init : !sparse_tensor.storage_specifier<#sparse6>
    %9 = sparse_tensor.storage_specifier.init with %8 : from !sparse_tensor.storage_specifier<#sparse6> to !sparse_tensor.storage_specifier<#sparse7>
    sparse_tensor.sort  heap_sort %4, %2 jointly %3 {perm_map = #map} : memref<?xindex> jointly memref<?xf32>
    %outBuffer, %newSize = sparse_tensor.push_back inbounds %4, %2, %4, %4 : index, memref<?xindex>, index, index
    return
  }
  func.func @filling(%arg0: index, %arg1: index) {
    %0 = sparse_tensor.new %arg0 : index to tensor<4x6xf32, #sparse8>
    %values, %filled, %added, %count = sparse_tensor.expand %0 : tensor<4x6xf32, #sparse8> to memref<?xf32>, memref<?xi1>, memref<?xindex>
    %1 = sparse_tensor.compress %values, %filled, %added, %count into %0[%arg1] : memref<?xf32>, memref<?xi1>, memref<?xindex>, tensor<4x6xf32, #sparse8>
    %2 = sparse_tensor.load %1 hasInserts : tensor<4x6xf32, #sparse8>
    %3 = sparse_tensor.concatenate %0, %2 {dimension = 0 : index} : tensor<4x6xf32, #sparse8>, tensor<4x6xf32, #sparse8> to tensor<8x6xf32, #sparse3>
    sparse_tensor.out %3, %arg0 : tensor<8x6xf32, #sparse3>, index
    sparse_tensor.print %3 : tensor<8x6xf32, #sparse3>
    %4 = sparse_tensor.has_runtime_library
    return
  }
  func.func @semirings(%arg0: f32, %arg1: i1) {
    %0 = sparse_tensor.binary %arg0, %arg0 : f32, f32 to f32
     overlap = {
    ^bb0(%arg2: f32, %arg3: f32):
      sparse_tensor.yield %arg3 : f32
    }
     left = identity
     right = {
    }
    %1 = sparse_tensor.unary %arg0 : f32 to i1
     present = {
    }
     absent = {
      %true = arith.constant true
      sparse_tensor.yield %true : i1
    }
    %2 = sparse_tensor.reduce %arg0, %arg0, %0 : f32 {
    ^bb0(%arg2: f32, %arg3: f32):
      sparse_tensor.yield %arg2 : f32
    }
    %3 = sparse_tensor.select %arg0 : f32 {
    ^bb0(%arg2: f32):
      sparse_tensor.yield %arg1 : i1
    }
    return
  }
  func.func @loops(%arg0: tensor<4x6xf32, #sparse8>, %arg1: f32) {
    %0 = sparse_tensor.foreach in %arg0 init(%arg1) : tensor<4x6xf32, #sparse8>, f32 -> f32 do {
    ^bb0(%arg2: index, %arg3: index, %arg4: f32, %arg5: f32):
      sparse_tensor.yield %arg4 : f32
    }
    %1 = sparse_tensor.extract_iteration_space %arg0 lvls = 0 : tensor<4x6xf32, #sparse8> -> !sparse_tensor.iter_space<#sparse8, lvls = 0>
    sparse_tensor.iterate %arg3 in %1 at(%arg2) : !sparse_tensor.iter_space<#sparse8, lvls = 0>  {
      %2 = sparse_tensor.extract_iteration_space %arg0 at %arg3 lvls = 1 : tensor<4x6xf32, #sparse8>, !sparse_tensor.iterator<#sparse8, lvls = 0> -> !sparse_tensor.iter_space<#sparse8, lvls = 1>
      %3 = sparse_tensor.coiterate (%2, %2) at(%arg5) iter_args(%arg4 = %arg1) : (!sparse_tensor.iter_space<#sparse8, lvls = 1>, !sparse_tensor.iter_space<#sparse8, lvls = 1>) -> f32
      case %arg6, _ {
        sparse_tensor.yield %arg4 : f32
      }
      case %arg6, %arg7 {
        %4 = sparse_tensor.extract_value %arg0 at %arg7 : tensor<4x6xf32, #sparse8>, !sparse_tensor.iterator<#sparse8, lvls = 1>
        sparse_tensor.yield %4 : f32
      }
    }
    return
  }
}

