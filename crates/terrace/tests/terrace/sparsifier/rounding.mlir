!Sparse = tensor<400x400xf32, #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>>
#all = affine_map<(i, j) -> (i, j)>

func.func @print_bits(%sums: tensor<400xf32>) {
  %none = arith.constant dense<0> : tensor<i32>
  %total = linalg.reduce ins(%sums : tensor<400xf32>) outs(%none : tensor<i32>) dimensions = [0]
    (%sum: f32, %before: i32) {
      %bits = arith.bitcast %sum : f32 to i32
      %after = arith.addi %before, %bits : i32
      linalg.yield %after : i32
    }
  %bits = tensor.extract %total[] : tensor<i32>
  vector.print %bits : i32
  return
}

func.func @main() {
  %blank = tensor.empty() : !Sparse
  %matrix = linalg.generic {indexing_maps = [#all], iterator_types = ["parallel", "parallel"]} outs(%blank : !Sparse) {
  ^bb0(%out: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %product = arith.muli %i, %j : index
    %integer = arith.index_cast %product : index to i32
    %angle = arith.sitofp %integer : i32 to f32
    %sine = math.sin %angle : f32
    linalg.yield %sine : f32
  } -> !Sparse
  %zeros = arith.constant dense<0.0> : tensor<400xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %rows = linalg.reduce { arith.addf } ins(%matrix : !Sparse) outs(%zeros : tensor<400xf32>) dimensions = [1]
  %columns = linalg.reduce { arith.addf } ins(%matrix : !Sparse) outs(%zeros : tensor<400xf32>) dimensions = [0]
  %total = linalg.reduce { arith.addf } ins(%matrix : !Sparse) outs(%zero : tensor<f32>) dimensions = [0, 1]
  call @print_bits(%rows) : (tensor<400xf32>) -> ()
  call @print_bits(%columns) : (tensor<400xf32>) -> ()
  %sum = tensor.extract %total[] : tensor<f32>
  %bits = arith.bitcast %sum : f32 to i32
  vector.print %bits : i32
  return
}
