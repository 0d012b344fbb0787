// Each function reads the matrix in TENSOR0, and gives the seconds that its work took and the sum of the result.
#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 32 }>
!Matrix = tensor<?x?xf64, #CSR>
!Panel = tensor<?x32xf64>

func.func private @getTensorFilename(index) -> !llvm.ptr
func.func private @rtclock() -> f64

func.func private @matrix() -> (!Matrix, index) {
  %c0 = arith.constant 0 : index
  %file = call @getTensorFilename(%c0) : (index) -> !llvm.ptr
  %a = sparse_tensor.new %file : !llvm.ptr to !Matrix
  %size = tensor.dim %a, %c0 : !Matrix
  return %a, %size : !Matrix, index
}

func.func private @since(%start: f64) -> f64 {
  %now = call @rtclock() : () -> f64
  %seconds = arith.subf %now, %start : f64
  return %seconds : f64
}

func.func private @sum(%values: tensor<?xf64>) -> f64 {
  %zero = arith.constant dense<0.0> : tensor<f64>
  %total = linalg.reduce { arith.addf } ins(%values : tensor<?xf64>) outs(%zero : tensor<f64>) dimensions = [0]
  %sum = tensor.extract %total[] : tensor<f64>
  return %sum : f64
}

func.func private @sparse_sum(%a: !Matrix) -> f64 {
  %buffer = sparse_tensor.values %a : !Matrix to memref<?xf64>
  %values = bufferization.to_tensor %buffer : memref<?xf64> to tensor<?xf64>
  %sum = call @sum(%values) : (tensor<?xf64>) -> f64
  return %sum : f64
}

func.func @read() -> (f64, f64) {
  %start = call @rtclock() : () -> f64
  %a, %size = call @matrix() : () -> (!Matrix, index)
  %seconds = call @since(%start) : (f64) -> f64
  %sum = call @sparse_sum(%a) : (!Matrix) -> f64
  return %seconds, %sum : f64, f64
}

func.func @spmv() -> (f64, f64) {
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %a, %size = call @matrix() : () -> (!Matrix, index)
  %x = tensor.splat %one[%size] : tensor<?xf64>
  %start = call @rtclock() : () -> f64
  %zeros = tensor.splat %zero[%size] : tensor<?xf64>
  %y = linalg.matvec ins(%a, %x : !Matrix, tensor<?xf64>) outs(%zeros : tensor<?xf64>) -> tensor<?xf64>
  %seconds = call @since(%start) : (f64) -> f64
  %sum = call @sum(%y) : (tensor<?xf64>) -> f64
  return %seconds, %sum : f64, f64
}

func.func @spmm() -> (f64, f64) {
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %a, %size = call @matrix() : () -> (!Matrix, index)
  %x = tensor.splat %one[%size] : !Panel
  %start = call @rtclock() : () -> f64
  %zeros = tensor.splat %zero[%size] : !Panel
  %y = linalg.matmul ins(%a, %x : !Matrix, !Panel) outs(%zeros : !Panel) -> !Panel
  %seconds = call @since(%start) : (f64) -> f64
  %values = tensor.collapse_shape %y [[0, 1]] : !Panel into tensor<?xf64>
  %sum = call @sum(%values) : (tensor<?xf64>) -> f64
  return %seconds, %sum : f64, f64
}

func.func @add() -> (f64, f64) {
  %a, %size = call @matrix() : () -> (!Matrix, index)
  %b, %same = call @matrix() : () -> (!Matrix, index)
  %start = call @rtclock() : () -> f64
  %empty = tensor.empty(%size, %size) : !Matrix
  %c = linalg.add ins(%a, %b : !Matrix, !Matrix) outs(%empty : !Matrix) -> !Matrix
  %seconds = call @since(%start) : (f64) -> f64
  %sum = call @sparse_sum(%c) : (!Matrix) -> f64
  return %seconds, %sum : f64, f64
}

func.func @spgemm() -> (f64, f64) {
  %a, %size = call @matrix() : () -> (!Matrix, index)
  %b, %same = call @matrix() : () -> (!Matrix, index)
  %start = call @rtclock() : () -> f64
  %empty = tensor.empty(%size, %size) : !Matrix
  %c = linalg.matmul ins(%a, %b : !Matrix, !Matrix) outs(%empty : !Matrix) -> !Matrix
  %seconds = call @since(%start) : (f64) -> f64
  %sum = call @sparse_sum(%c) : (!Matrix) -> f64
  return %seconds, %sum : f64, f64
}
