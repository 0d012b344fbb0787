#distinct = distinct[0]<4 : i64>
module attributes {demo.constants = [unit, -3 : i7, 300 : ui16, -1 : i200, 1.500000e+00 : f80, 5.000000e-01 : f8E5M2, "text" : i32, @a::@b, array<i1: true, false>, array<i16: -2, 7>, array<f64: 2.500000e-01>, dense<[true, false, true]> : vector<3xi1>, dense<true> : tensor<20xi1>, dense<["a", "b"]> : tensor<2x!demo.string>, sparse<1, 2.000000e+00> : tensor<4xf32>, dense_resource<weights> : tensor<2xi32>, #llvm.di_expression<[DW_OP_LLVM_fragment(7, 9), DW_OP_deref]>, #distinct, #distinct], demo.types = [tuple<none, complex<f16>>, vector<2x[4]xsi8>, tensor<*xbf16>, tensor<?x2xindex, "tag">, memref<*xf32, 2>, memref<4x?xf128, strided<[?, 1]>, 1>]} {
  func.func @walk(%arg0: memref<8x8xf32>, %arg1: index) -> index {
    %subview = memref.subview %arg0[%arg1, 0] [2, 2] [1, 1] : memref<8x8xf32> to memref<2x2xf32, strided<[8, 1], offset: ?>>
    cf.br ^bb2
  ^bb1:  // pred: ^bb2
    %0 = arith.addi %1, %1 overflow<nsw> : index
    return %0 : index
  ^bb2:  // pred: ^bb0
    %1 = scf.for %arg2 = %arg1 to %arg1 step %arg1 iter_args(%arg3 = %arg1) -> (index) {
      "demo.region"(%arg1) ({
        "demo.use"(%arg1, %arg2) : (index, index) -> ()
      }) : (index) -> ()
      scf.yield %arg3 : index
    }
    cf.br ^bb1
  }
}

{-#
  dialect_resources: {
    builtin: {
      weights: "0x100000000100000002000000"
    }
  },
  external_resources: {
    tool: {
      flag: true,
      name: "text",
      data: "0x04000000FF"
    }
  }
#-}

