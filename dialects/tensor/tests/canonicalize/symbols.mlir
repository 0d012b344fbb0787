// RUN: --allow-unregistered-dialect --canonicalize

// The size that bounds a loop stays a tensor.dim, since an element of the shape would be no symbol.
func.func @size_of_reshape(%t: tensor<?xf32>, %shape: tensor<2xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %matrix = tensor.reshape %t(%shape) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  affine.for %i = 0 to 4 {
    %rows = tensor.dim %matrix, %c0 : tensor<?x?xf32>
    %columns = tensor.dim %matrix, %c1 : tensor<?x?xf32>
    %bound = arith.addi %rows, %c1 : index
    affine.for %j = 0 to %bound {
      "test.use"(%columns) : (index) -> ()
    }
  }
  return
}
