// RUN:
// RUN: --mlir-print-op-generic

#product = {
  indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
  iterator_types = ["parallel", "reduction"]
}

func.func @compute(%m: vector<2x4xf32>, %v: vector<4xf32>, %acc: vector<2xf32>, %x: f32) {
  %0 = vector.contract #product %m, %v, %acc {demo.note} : vector<2x4xf32>, vector<4xf32> into vector<2xf32>
  %1 = vector.outerproduct %acc, %v, %m {kind = #vector.kind<maximumf>} : vector<2xf32>, vector<4xf32>
  %2 = vector.outerproduct %v, %x : vector<4xf32>, f32
  %3 = vector.fma %v, %v, %v : vector<4xf32>
  %4 = vector.reduction <mul>, %v, %x fastmath<reassoc> : vector<4xf32> into f32
  %5 = vector.multi_reduction <add>, %m, %acc [1] : vector<2x4xf32> to vector<2xf32>
  %6:2 = vector.scan <add>, %m, %v {inclusive = false, reduction_dim = 0} : vector<2x4xf32>, vector<4xf32>
  %7 = vector.step : vector<[4]xindex>
  %8 = vector.vscale
  vector.print %x : f32 punctuation <comma>
  vector.print str "done\n"
  return
}

func.func @lanes(%m: vector<2x4xf32>, %s: vector<[8]xf32>, %x: f32, %i: index) {
  %v = vector.extract %m[%i] : vector<4xf32> from vector<2x4xf32>
  %0 = vector.insert %x, %m[1, %i] : f32 into vector<2x4xf32>
  %1 = vector.broadcast %x : f32 to vector<f32>
  %2 = vector.shape_cast %m : vector<2x4xf32> to vector<8xf32>
  %3 = vector.bitcast %m : vector<2x4xf32> to vector<2x2xi64>
  %4 = vector.transpose %m, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  %5 = vector.shuffle %m, %m [3, -1, 0] : vector<2x4xf32>, vector<2x4xf32>
  %6 = vector.interleave %1, %1 : vector<f32> -> vector<2xf32>
  %7:2 = vector.deinterleave %s : vector<[8]xf32> -> vector<[4]xf32>
  %8 = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  %9 = vector.insert_strided_slice %8, %m {offsets = [1, 2], strides = [1]} : vector<2xf32> into vector<2x4xf32>
  %10 = vector.scalable.extract %s[4] : vector<4xf32> from vector<[8]xf32>
  %11 = vector.scalable.insert %v, %s[0] : vector<4xf32> into vector<[8]xf32>
  %12:2 = vector.to_elements %8 : vector<2xf32>
  %13 = vector.from_elements %12#1, %12#0 : vector<2x1xf32>
  return
}

func.func @memory(%m: memref<8x8xf32>, %t: tensor<?xf32>, %i: index, %x: f32, %at: vector<4xi32>) {
  %k = vector.create_mask %i : vector<4xi1>
  %kk = vector.constant_mask [1, 3] : vector<2x4xi1>
  %v = vector.load %m[%i, %i] {alignment = 16} : memref<8x8xf32>, vector<4xf32>
  vector.store %v, %m[%i, %i] {nontemporal = true} : memref<8x8xf32>, vector<4xf32>
  %0 = vector.transfer_read %m[%i, %i], %x, %kk {in_bounds = [true, false], permutation_map = affine_map<(i, j) -> (j, i)>} : memref<8x8xf32>, vector<4x2xf32>
  %1 = vector.transfer_write %v, %t[%i] {in_bounds = [false]} : vector<4xf32>, tensor<?xf32>
  %2 = vector.mask %k, %v { vector.transfer_read %t[%i], %x : tensor<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %k { vector.transfer_write %v, %m[%i, %i] : vector<4xf32>, memref<8x8xf32> } {demo.note} : vector<4xi1>
  %3 = vector.maskedload %m[%i, %i], %k, %v : memref<8x8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %m[%i, %i], %k, %v : memref<8x8xf32>, vector<4xi1>, vector<4xf32>
  %4 = vector.expandload %m[%i, %i], %k, %v : memref<8x8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %m[%i, %i], %k, %v : memref<8x8xf32>, vector<4xi1>, vector<4xf32>
  %5 = vector.gather %t[%i][%at], %k, %v : tensor<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %6 = vector.scatter %t[%i][%at], %k, %v : tensor<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<?xf32>
  %7 = vector.type_cast %m : memref<8x8xf32> to memref<8xvector<8xf32>>
  return
}
