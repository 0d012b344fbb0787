// Slices of slices, blocks that overhang, structured padding, and constants that could never be dense.
#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
#Slice = #sparse_tensor.encoding<{
  map = (i : #sparse_tensor<slice(?, ?, ?)>, j : #sparse_tensor<slice(?, ?, ?)>) -> (i : dense, j : compressed)
}>
#Blocks = #sparse_tensor.encoding<{
  map = (i, j) -> (i floordiv 2 : dense, j floordiv 2 : compressed, i mod 2 : dense, j mod 2 : dense)
}>
#Levels = #sparse_tensor.encoding<{ map = (a, b, c, d) -> (a : dense, b : compressed, c : dense, d : dense) }>
#TwoOfFour = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j floordiv 4 : dense, j mod 4 : structured[2, 4]), crdWidth = 8 }>
#DCSC = #sparse_tensor.encoding<{ map = (i, j) -> (j : compressed, i : compressed) }>

func.func private @show(%slice: tensor<?x?xi32, #Slice>) {
  %plain = sparse_tensor.convert %slice : tensor<?x?xi32, #Slice> to tensor<?x?xi32, #CSR>
  sparse_tensor.print %plain : tensor<?x?xi32, #CSR>
  %offset = sparse_tensor.slice.offset %slice at 1 : tensor<?x?xi32, #Slice>
  vector.print %offset : index
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %a = arith.constant dense<[[1, 0, 0, 0, 0, 2, 0], [0, 3, 0, 4, 0, 5, 0], [0, 0, 0, 6, 0, 0, 0]]> : tensor<3x7xi32, #CSR>
  %odd = tensor.extract_slice %a[0, 1] [%c3, %c3] [1, 2] : tensor<3x7xi32, #CSR> to tensor<?x?xi32, #Slice>
  %corner = tensor.extract_slice %odd[%c1, %c1] [%c2, %c2] [1, 1] : tensor<?x?xi32, #Slice> to tensor<?x?xi32, #Slice>
  call @show(%corner) : (tensor<?x?xi32, #Slice>) -> ()

  %blocks = sparse_tensor.convert %a : tensor<3x7xi32, #CSR> to tensor<3x7xf16, #Blocks>
  %levels = sparse_tensor.reinterpret_map %blocks : tensor<3x7xf16, #Blocks> to tensor<2x4x2x2xf16, #Levels>
  sparse_tensor.print %levels : tensor<2x4x2x2xf16, #Levels>
  %padded = sparse_tensor.convert %blocks : tensor<3x7xf16, #Blocks> to tensor<3x7xcomplex<f32>, #TwoOfFour>
  sparse_tensor.print %padded : tensor<3x7xcomplex<f32>, #TwoOfFour>

  %listed = arith.constant sparse<[[99999999, 5], [3, 7000000000], [4, 5]], [1, 2, 200]> : tensor<100000000x8000000000xui8>
  %huge = sparse_tensor.convert %listed : tensor<100000000x8000000000xui8> to tensor<?x?xui8, #DCSC>
  sparse_tensor.print %huge : tensor<?x?xui8, #DCSC>
  return
}
