// A view that a function returns outlives the tensor that it showed.
#List = #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>

func.func private @nonzeros(%dense: tensor<4xi32>) -> memref<?xi32> {
  %a = sparse_tensor.convert %dense : tensor<4xi32> to tensor<4xi32, #List>
  %values = sparse_tensor.values %a : tensor<4xi32, #List> to memref<?xi32>
  return %values : memref<?xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant dense<[0, 5, 0, 6]> : tensor<4xi32>
  %other = arith.constant dense<[7, 8, 0, 0]> : tensor<4xi32>
  %first = call @nonzeros(%one) : (tensor<4xi32>) -> memref<?xi32>
  %second = call @nonzeros(%other) : (tensor<4xi32>) -> memref<?xi32>
  %pair = vector.load %first[%c0] : memref<?xi32>, vector<2xi32>
  vector.print %pair : vector<2xi32>
  return
}
