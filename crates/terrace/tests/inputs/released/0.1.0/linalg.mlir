#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
#map2 = affine_map<(d0) -> ()>
#map3 = affine_map<(d0) -> (d0)>
#map4 = affine_map<(d0) -> (-d0 + 2)>
#map5 = affine_map<(d0, d1, d2) -> (d2)>
#map6 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map7 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map8 = affine_map<(d0, d1, d2, d3) -> (d0, d3, d1)>
#map9 = affine_map<(d0, d1, d2, d3) -> (d3, d2)>
#map10 = affine_map<(d0, d1, d2, d3) -> (d1, d2)>
#map11 = affine_map<(d0, d1, d2) -> (d0, d2)>
module {
  func.func @generic(%arg0: tensor<3x?xf32>, %arg1: tensor<3xf32>, %arg2: f32, %arg3: memref<3x5xindex>) {
    %0 = linalg.generic {doc = "adds up rows", indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"], library_call = "sums"} ins(%arg0 : tensor<3x?xf32>) outs(%arg1 : tensor<3xf32>) attrs =  {cost = 3 : i64, fused} {
    ^bb0(%in: f32, %out: f32):
      %2 = arith.addf %in, %out : f32
      linalg.yield %2 : f32
    } -> tensor<3xf32>
    %1:2 = linalg.generic {indexing_maps = [#map2, #map3, #map4], iterator_types = ["parallel"]} ins(%arg2 : f32) outs(%arg1, %arg1 : tensor<3xf32>, tensor<3xf32>) {
    ^bb0(%in: f32, %out: f32, %out_0: f32):
      linalg.yield %in, %out {note} : f32, f32
    } -> (tensor<3xf32>, tensor<3xf32>)
    linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel"]} outs(%arg3 : memref<3x5xindex>) {
    ^bb0(%out: index):
      %2 = linalg.index 1 : index
      linalg.yield %2 : index
    }
    return
  }
  func.func @map_and_reduce(%arg0: tensor<3x5xf32>, %arg1: tensor<3xf32>, %arg2: memref<3xf32>) {
    %mapped = linalg.map { arith.mulf {fastmath = #arith.fastmath<nnan>} } ins(%arg1, %arg1 : tensor<3xf32>, tensor<3xf32>) outs(%arg1 : tensor<3xf32>)
    linalg.map { math.exp } ins(%arg2 : memref<3xf32>) outs(%arg2 : memref<3xf32>)
    %mapped_0 = linalg.map ins(%arg1, %arg1 : tensor<3xf32>, tensor<3xf32>) outs(%arg1 : tensor<3xf32>) {swapped}
      (%in: f32, %in_2: f32, %init: f32) {
        %0 = arith.subf %in_2, %in : f32
        linalg.yield %0 : f32
      }
    %reduced = linalg.reduce { arith.maximumf } ins(%arg0 : tensor<3x5xf32>) outs(%arg1 : tensor<3xf32>) dimensions = [1] 
    %reduced_1:2 = linalg.reduce ins(%arg0, %arg0 : tensor<3x5xf32>, tensor<3x5xf32>) outs(%arg1, %arg1 : tensor<3xf32>, tensor<3xf32>) dimensions = [1] 
      (%in: f32, %in_2: f32, %init: f32, %init_3: f32) {
        linalg.yield %init, %in_2 : f32, f32
      }
    return
  }
  func.func @rearrange(%arg0: tensor<3x5xf32>, %arg1: tensor<5x3xf32>, %arg2: memref<3xf32>, %arg3: memref<2x3x?xf32>) {
    %transposed = linalg.transpose ins(%arg0 : tensor<3x5xf32>) outs(%arg1 : tensor<5x3xf32>) permutation = [1, 0]  {note}
    linalg.broadcast ins(%arg2 : memref<3xf32>) outs(%arg3 : memref<2x3x?xf32>) dimensions = [0, 2] 
    return
  }
  func.func @maps(%arg0: memref<4x4xi32>, %arg1: memref<4xi32>, %arg2: memref<2x4x4xi32>) {
    linalg.matmul ins(%arg0, %arg0 : memref<4x4xi32>, memref<4x4xi32>) outs(%arg0 : memref<4x4xi32>)
    linalg.matmul indexing_maps = [#map5, #map6, #map7] {cast = #linalg.type_fn<cast_unsigned>} ins(%arg1, %arg0 : memref<4xi32>, memref<4x4xi32>) outs(%arg0 : memref<4x4xi32>)
    linalg.batch_reduce_matmul indexing_maps = [#map8, #map9, #map10] ins(%arg2, %arg0 : memref<2x4x4xi32>, memref<4x4xi32>) outs(%arg0 : memref<4x4xi32>)
    linalg.contract indexing_maps = [#map11, #map6, #map7] ins(%arg0, %arg0 : memref<4x4xi32>, memref<4x4xi32>) outs(%arg0 : memref<4x4xi32>)
    linalg.elementwise kind=#linalg.elementwise_kind<sub> {note} ins(%arg1, %arg1 : memref<4xi32>, memref<4xi32>) outs(%arg1 : memref<4xi32>)
    linalg.elementwise kind=#linalg.elementwise_kind<mul> indexing_maps = [#map1, #map, #map] ins(%arg1, %arg0 : memref<4xi32>, memref<4x4xi32>) outs(%arg0 : memref<4x4xi32>)
    return
  }
  func.func @relayout(%arg0: tensor<7x12xf32>, %arg1: tensor<3x?x?x4xf32>, %arg2: index, %arg3: f32) {
    %pack = linalg.pack %arg0 padding_value(%arg3 : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [%arg2, 4] into %arg1 : tensor<7x12xf32> -> tensor<3x?x?x4xf32>
    %unpack = linalg.unpack %pack outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [%arg2, 4] into %arg0 {note} : tensor<3x?x?x4xf32> -> tensor<7x12xf32>
    %0 = linalg.softmax dimension(1) ins(%arg0 : tensor<7x12xf32>) outs(%arg0 : tensor<7x12xf32>) -> tensor<7x12xf32>
    return
  }
  func.func @winograd(%arg0: tensor<7x3x1x5xf32>, %arg1: tensor<4x1x5x7xf32>, %arg2: tensor<1x8x9x5xf32>, %arg3: tensor<4x1x3x9x1x5xf32>, %arg4: tensor<4x1x3x9x1x7xf32>, %arg5: tensor<1x6x9x7xf32>) {
    %0 = linalg.winograd_filter_transform fmr(F_2_3) ins(%arg0 : tensor<7x3x1x5xf32>) outs(%arg1 : tensor<4x1x5x7xf32>) -> tensor<4x1x5x7xf32>
    %1 = linalg.winograd_input_transform fmr(F_2_3) ins(%arg2 : tensor<1x8x9x5xf32>) outs(%arg3 : tensor<4x1x3x9x1x5xf32>) -> tensor<4x1x3x9x1x5xf32>
    %2 = linalg.winograd_output_transform fmr(F_2_3) ins(%arg4 : tensor<4x1x3x9x1x7xf32>) outs(%arg5 : tensor<1x6x9x7xf32>) -> tensor<1x6x9x7xf32>
    return
  }
}

