module {
  "t.op"() {a = [dense<1> : tensor<i32>, dense<[3, 3]> : tensor<2xi8>, dense<> : tensor<2x0xf32>, dense<true> : vector<[4]xi1>]} : () -> ()
  "t.op"() {a = dense<[[[1, 2, 3]], [[4, 5, -6]]]> : tensor<2x1x3xi16>} : () -> ()
  "t.op"() {a = dense<[true, false, false, true, true, false, false, false, false, true]> : vector<10xi1>} : () -> ()
  "t.op"() {a = [dense<[1, 0, 1]> : tensor<3xui1>, dense<[-1, 2, 7]> : tensor<3xi4>, dense<[255, 2, 7]> : tensor<3xui8>, dense<0> : tensor<3xi0>]} : () -> ()
  "t.op"() {a = [dense<[-1, 2, 3]> : tensor<3xi68>, dense<[-1, 2, 3]> : memref<3xindex>, dense<[1, 2]> : tensor<2xi64>]} : () -> ()
  "t.op"() {a = [dense<[1.0, -2.0, 0.1]> : tensor<3xf32>, dense<[1.0, 2.0, 3.0]> : tensor<3xtf32>, dense<[1.0, 0x7C00, 3.0]> : tensor<3xf16>]} : () -> ()
  "t.op"() {a = [dense<[1.0, -2.0, 0.5]> : tensor<3xf80>, dense<[1.0, -2.0, 0.5]> : tensor<3xf4E2M1FN>]} : () -> ()
  "t.op"() {a = [dense<(1.0, 2.0)> : tensor<4xcomplex<f32>>, dense<[(1, 0), (0, 1), (1, 1)]> : tensor<3xcomplex<i1>>]} : () -> ()
  "t.op"() {a = [dense<"same"> : tensor<3x!d.s>, dense<[["a"], ["b\n"], ["c"]]> : tensor<3x1x!d.s>]} : () -> ()
  "t.op"() {a = [sparse<> : tensor<4xi8>, sparse<[[1, 1]], [5]> : tensor<2x2xi8>, sparse<[[0], [2], [3]], [1, 2, 3]> : tensor<4xi8>]} : () -> ()
  "t.op"() {a = sparse<[[0, 1], [1, 0]], ["a", "b"]> : tensor<2x2x!d.s>} : () -> ()
}
