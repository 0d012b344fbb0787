#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d1)>
#map2 = affine_map<(d0, d1) -> (d0)>
#map3 = affine_map<(d0, d1) -> (d1, d0)>
module {
  func.func @compute(%arg0: vector<2x4xf32>, %arg1: vector<4xf32>, %arg2: vector<2xf32>, %arg3: f32) {
    %0 = vector.contract {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %arg0, %arg1, %arg2 {demo.note} : vector<2x4xf32>, vector<4xf32> into vector<2xf32>
    %1 = vector.outerproduct %arg2, %arg1, %arg0 {kind = #vector.kind<maximumf>} : vector<2xf32>, vector<4xf32>
    %2 = vector.outerproduct %arg1, %arg3 : vector<4xf32>, f32
    %3 = vector.fma %arg1, %arg1, %arg1 : vector<4xf32>
    %4 = vector.reduction <mul>, %arg1, %arg3 fastmath<reassoc> : vector<4xf32> into f32
    %5 = vector.multi_reduction <add>, %arg0, %arg2 [1] : vector<2x4xf32> to vector<2xf32>
    %dest, %accumulated_value = vector.scan <add>, %arg0, %arg1 {inclusive = false, reduction_dim = 0 : i64} : vector<2x4xf32>, vector<4xf32>
    %6 = vector.step : vector<[4]xindex>
    %vscale = vector.vscale
    vector.print %arg3 : f32 punctuation <comma>
    vector.print str "done\0A"
    return
  }
  func.func @lanes(%arg0: vector<2x4xf32>, %arg1: vector<[8]xf32>, %arg2: f32, %arg3: index) {
    %0 = vector.extract %arg0[%arg3] : vector<4xf32> from vector<2x4xf32>
    %1 = vector.insert %arg2, %arg0 [1, %arg3] : f32 into vector<2x4xf32>
    %2 = vector.broadcast %arg2 : f32 to vector<f32>
    %3 = vector.shape_cast %arg0 : vector<2x4xf32> to vector<8xf32>
    %4 = vector.bitcast %arg0 : vector<2x4xf32> to vector<2x2xi64>
    %5 = vector.transpose %arg0, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
    %6 = vector.shuffle %arg0, %arg0 [3, -1, 0] : vector<2x4xf32>, vector<2x4xf32>
    %7 = vector.interleave %2, %2 : vector<f32> -> vector<2xf32>
    %res1, %res2 = vector.deinterleave %arg1 : vector<[8]xf32> -> vector<[4]xf32>
    %8 = vector.extract_strided_slice %0 {offsets = [1], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
    %9 = vector.insert_strided_slice %8, %arg0 {offsets = [1, 2], strides = [1]} : vector<2xf32> into vector<2x4xf32>
    %10 = vector.scalable.extract %arg1[4] : vector<4xf32> from vector<[8]xf32>
    %11 = vector.scalable.insert %0, %arg1[0] : vector<4xf32> into vector<[8]xf32>
    %12:2 = vector.to_elements %8 : vector<2xf32>
    %13 = vector.from_elements %12#1, %12#0 : vector<2x1xf32>
    return
  }
  func.func @memory(%arg0: memref<8x8xf32>, %arg1: tensor<?xf32>, %arg2: index, %arg3: f32, %arg4: vector<4xi32>) {
    %0 = vector.create_mask %arg2 : vector<4xi1>
    %1 = vector.constant_mask [1, 3] : vector<2x4xi1>
    %2 = vector.load %arg0[%arg2, %arg2] {alignment = 16 : i64} : memref<8x8xf32>, vector<4xf32>
    vector.store %2, %arg0[%arg2, %arg2] {nontemporal = true} : memref<8x8xf32>, vector<4xf32>
    %3 = vector.transfer_read %arg0[%arg2, %arg2], %arg3, %1 {in_bounds = [true, false], permutation_map = #map3} : memref<8x8xf32>, vector<4x2xf32>
    %4 = vector.transfer_write %2, %arg1[%arg2] : vector<4xf32>, tensor<?xf32>
    %5 = vector.mask %0, %2 { vector.transfer_read %arg1[%arg2], %arg3 : tensor<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
    vector.mask %0 { vector.transfer_write %2, %arg0[%arg2, %arg2] : vector<4xf32>, memref<8x8xf32> } {demo.note} : vector<4xi1>
    %6 = vector.maskedload %arg0[%arg2, %arg2], %0, %2 : memref<8x8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.maskedstore %arg0[%arg2, %arg2], %0, %2 : memref<8x8xf32>, vector<4xi1>, vector<4xf32>
    %7 = vector.expandload %arg0[%arg2, %arg2], %0, %2 : memref<8x8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.compressstore %arg0[%arg2, %arg2], %0, %2 : memref<8x8xf32>, vector<4xi1>, vector<4xf32>
    %8 = vector.gather %arg1[%arg2] [%arg4], %0, %2 : tensor<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    %9 = vector.scatter %arg1[%arg2] [%arg4], %0, %2 : tensor<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<?xf32>
    %10 = vector.type_cast %arg0 : memref<8x8xf32> to memref<8xvector<8xf32>>
    return
  }
}

