// RUN:

#id = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#row_sums = {doc = "adds up rows", indexing_maps = [#id, #row], iterator_types = ["parallel", "reduction"], library_call = "sums", cost = 3}

func.func @generic(%m: tensor<3x?xf32>, %v: tensor<3xf32>, %s: f32, %buffer: memref<3x5xindex>) {
  %0 = linalg.generic #row_sums ins(%m : tensor<3x?xf32>) outs(%v : tensor<3xf32>) attrs = {fused} {
  ^bb0(%x: f32, %sum: f32):
    %next = arith.addf %x, %sum : f32
    linalg.yield %next : f32
  } -> tensor<3xf32>
  %1:2 = linalg.generic {indexing_maps = [affine_map<(i) -> ()>, affine_map<(i) -> (i)>, affine_map<(i) -> (2 - i)>], iterator_types = ["parallel"]}
      ins(%s : f32) outs(%v, %v : tensor<3xf32>, tensor<3xf32>) {
  ^bb0(%x: f32, %y: f32, %z: f32):
    linalg.yield %x, %y {note} : f32, f32
  } -> (tensor<3xf32>, tensor<3xf32>)
  linalg.generic {iterator_types = ["parallel", "parallel"], indexing_maps = [#id]} outs(%buffer : memref<3x5xindex>) {
  ^bb0(%old: index):
    %column = linalg.index 1 : index
    linalg.yield %column : index
  }
  return
}

func.func @map_and_reduce(%m: tensor<3x5xf32>, %v: tensor<3xf32>, %buffer: memref<3xf32>) {
  %0 = linalg.map { arith.mulf {fastmath = #arith.fastmath<nnan>} } ins(%v, %v : tensor<3xf32>, tensor<3xf32>) outs(%v : tensor<3xf32>)
  linalg.map ins(%buffer : memref<3xf32>) outs(%buffer : memref<3xf32>) (%x: f32, %old: f32) {
    %short = math.exp %x : f32
    linalg.yield %short : f32
  }
  %1 = linalg.map ins(%v, %v : tensor<3xf32>, tensor<3xf32>) outs(%v : tensor<3xf32>) {swapped} (%x: f32, %y: f32, %old: f32) {
    %long = arith.subf %y, %x : f32
    linalg.yield %long : f32
  }
  %2 = linalg.reduce { arith.maximumf } ins(%m : tensor<3x5xf32>) outs(%v : tensor<3xf32>) dimensions = [1]
  %3:2 = linalg.reduce ins(%m, %m : tensor<3x5xf32>, tensor<3x5xf32>) outs(%v, %v : tensor<3xf32>, tensor<3xf32>) dimensions = [1]
    (%x: f32, %y: f32, %first: f32, %last: f32) {
      linalg.yield %first, %y : f32, f32
    }
  return
}

func.func @rearrange(%m: tensor<3x5xf32>, %t: tensor<5x3xf32>, %v: memref<3xf32>, %wide: memref<2x3x?xf32>) {
  %0 = linalg.transpose ins(%m : tensor<3x5xf32>) outs(%t : tensor<5x3xf32>) permutation = [1, 0] {note}
  linalg.broadcast ins(%v : memref<3xf32>) outs(%wide : memref<2x3x?xf32>) dimensions = [0, 2]
  return
}

#mk = affine_map<(m, n, k) -> (m, k)>
#kn = affine_map<(m, n, k) -> (k, n)>
#nk = affine_map<(m, n, k) -> (n, k)>
#mn = affine_map<(m, n, k) -> (m, n)>

func.func @maps(%m: memref<4x4xi32>, %v: memref<4xi32>, %batch: memref<2x4x4xi32>) {
  linalg.matmul indexing_maps = [#mk, #kn, #mn] ins(%m, %m : memref<4x4xi32>, memref<4x4xi32>) outs(%m : memref<4x4xi32>)
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k)>, #nk, #mn] {cast = #linalg.type_fn<cast_unsigned>}
    ins(%v, %m : memref<4xi32>, memref<4x4xi32>) outs(%m : memref<4x4xi32>)
  linalg.batch_reduce_matmul
    indexing_maps = [affine_map<(b, m, n, k) -> (b, k, m)>, affine_map<(b, m, n, k) -> (k, n)>, affine_map<(b, m, n, k) -> (m, n)>]
    ins(%batch, %m : memref<2x4x4xi32>, memref<4x4xi32>) outs(%m : memref<4x4xi32>)
  linalg.contract indexing_maps = [#mk, #nk, #mn] ins(%m, %m : memref<4x4xi32>, memref<4x4xi32>) outs(%m : memref<4x4xi32>)
  linalg.elementwise kind=#linalg.elementwise_kind<sub> ins(%v, %v : memref<4xi32>, memref<4xi32>) outs(%v : memref<4xi32>) {note}
  linalg.elementwise kind=#linalg.elementwise_kind<mul> indexing_maps = [#row, #id, #id]
    ins(%v, %m : memref<4xi32>, memref<4x4xi32>) outs(%m : memref<4x4xi32>)
  return
}

func.func @relayout(%m: tensor<7x12xf32>, %packed: tensor<3x?x?x4xf32>, %tile: index, %zero: f32) {
  %0 = linalg.pack %m padding_value(%zero : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [%tile, 4]
    into %packed : tensor<7x12xf32> -> tensor<3x?x?x4xf32>
  %1 = linalg.unpack %0 outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [%tile, 4]
    into %m {note} : tensor<3x?x?x4xf32> -> tensor<7x12xf32>
  %2 = linalg.softmax dimension(1) ins(%m : tensor<7x12xf32>) outs(%m : tensor<7x12xf32>) -> tensor<7x12xf32>
  return
}

func.func @winograd(%filter: tensor<7x3x1x5xf32>, %f: tensor<4x1x5x7xf32>, %image: tensor<1x8x9x5xf32>, %i: tensor<4x1x3x9x1x5xf32>,
                    %products: tensor<4x1x3x9x1x7xf32>, %out: tensor<1x6x9x7xf32>) {
  %0 = linalg.winograd_filter_transform fmr(F_2_3) ins(%filter : tensor<7x3x1x5xf32>) outs(%f : tensor<4x1x5x7xf32>) -> tensor<4x1x5x7xf32>
  %1 = linalg.winograd_input_transform fmr(F_2_3) ins(%image : tensor<1x8x9x5xf32>) outs(%i : tensor<4x1x3x9x1x5xf32>) -> tensor<4x1x3x9x1x5xf32>
  %2 = linalg.winograd_output_transform fmr(F_2_3) ins(%products : tensor<4x1x3x9x1x7xf32>) outs(%out : tensor<1x6x9x7xf32>) -> tensor<1x6x9x7xf32>
  return
}
