// A program may write to the values of a tensor that it made, and no other tensor or constant changes.
#List = #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>

func.func @main() {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %range = arith.constant dense<[0, 2]> : tensor<2xindex>
  %places = arith.constant dense<[1, 3]> : tensor<2xindex>
  %numbers = arith.constant dense<[5, 6]> : tensor<2xi32>
  %a = sparse_tensor.assemble (%range, %places), %numbers : (tensor<2xindex>, tensor<2xindex>), tensor<2xi32> to tensor<4xi32, #List>
  %copy = bufferization.alloc_tensor() copy(%a) : tensor<4xi32, #List>
  %values = sparse_tensor.values %a : tensor<4xi32, #List> to memref<?xi32>
  memref.store %nine, %values[%c0] : memref<?xi32>
  %changed = sparse_tensor.load %a : tensor<4xi32, #List>
  sparse_tensor.print %changed : tensor<4xi32, #List>
  sparse_tensor.print %copy : tensor<4xi32, #List>
  return
}
