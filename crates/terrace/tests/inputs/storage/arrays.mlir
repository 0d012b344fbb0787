// Assembling, viewing and disassembling: interleaved, loose and batched arrays, with room to spare.
#COO = #sparse_tensor.encoding<{ map = (i, j) -> (i : compressed(nonunique, nonordered), j : singleton(nonordered)), crdWidth = 32 }>
#Sorted = #sparse_tensor.encoding<{ map = (i, j) -> (i : compressed(nonunique), j : singleton), crdWidth = 32 }>
#Loose = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : loose_compressed) }>
#Batch = #sparse_tensor.encoding<{ map = (b, i, j) -> (b : batch, i : dense, j : compressed) }>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %range = arith.constant dense<[0, 3]> : tensor<2xindex>
  %pairs = arith.constant dense<[[2, 1], [0, 3], [0, 1], [7, 7]]> : tensor<4x2xi32>
  %values = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf64>
  %list = sparse_tensor.assemble (%range, %pairs), %values : (tensor<2xindex>, tensor<4x2xi32>), tensor<4xf64> to tensor<3x4xf64, #COO>
  %sorted = sparse_tensor.reorder_coo quick_sort %list : tensor<3x4xf64, #COO> to tensor<3x4xf64, #Sorted>
  sparse_tensor.print %sorted : tensor<3x4xf64, #Sorted>
  %columns = sparse_tensor.coordinates %sorted {level = 1 : index} : tensor<3x4xf64, #Sorted> to memref<?xi32, strided<[?], offset: ?>>
  %column = memref.load %columns[%c1] : memref<?xi32, strided<[?], offset: ?>>
  vector.print %column : i32
  %new_range, %new_pairs, %new_values, %lengths:2, %count = sparse_tensor.disassemble %sorted : tensor<3x4xf64, #Sorted>
    out_lvls(%range, %pairs : tensor<2xindex>, tensor<4x2xi32>) out_vals(%values : tensor<4xf64>)
    -> (tensor<2xindex>, tensor<4x2xi32>), tensor<4xf64>, (i32, tensor<i64>), index
  %pad = arith.constant 0 : i32
  %shown = vector.transfer_read %new_pairs[%c0, %c0], %pad : tensor<4x2xi32>, vector<4x2xi32>
  vector.print %shown : vector<4x2xi32>
  %length = tensor.extract %lengths#1[] : tensor<i64>
  vector.print %length : i64
  vector.print %count : index

  %bounds = arith.constant dense<[3, 4, 0, 2]> : tensor<4xindex>
  %places = arith.constant dense<[0, 2, 9, 1]> : tensor<4xindex>
  %loose = sparse_tensor.assemble (%bounds, %places), %values : (tensor<4xindex>, tensor<4xindex>), tensor<4xf64> to tensor<2x3xf64, #Loose>
  sparse_tensor.foreach in %loose {order = affine_map<(i, j) -> (j, i)>} : tensor<2x3xf64, #Loose> do {
  ^bb0(%i: index, %j: index, %value: f64):
    vector.print %value : f64
  }

  %starts = arith.constant dense<[[0, 1, 1], [0, 1, 3]]> : tensor<2x3xindex>
  %within = arith.constant dense<[[2, 0, 0], [1, 0, 2]]> : tensor<2x3xindex>
  %numbers = arith.constant dense<[[5.0, 0.0, 0.0], [6.0, 7.0, 8.0]]> : tensor<2x3xf64>
  %batches = sparse_tensor.assemble (%starts, %within), %numbers : (tensor<2x3xindex>, tensor<2x3xindex>), tensor<2x3xf64> to tensor<2x2x3xf64, #Batch>
  sparse_tensor.print %batches : tensor<2x2x3xf64, #Batch>
  %stored = sparse_tensor.values %batches : tensor<2x2x3xf64, #Batch> to memref<2x?xf64>
  %last = memref.load %stored[%c1, %c2] : memref<2x?xf64>
  vector.print %last : f64
  return
}
