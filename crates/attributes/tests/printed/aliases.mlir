module {
  "t.op"() {a = [affine_set<(i) : (i >= 0)>, affine_map<(i) -> (i + 1)>, memref<2xf32, affine_map<(i) -> (i * 2)>>]} : () -> ()
  "t.op"() {a = [tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1>, tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, memref<2xf32, affine_map<(i) -> (i * 3)>>>, tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i2>]} : () -> ()
  "t.op"() {a = [distinct[0]<>, distinct[1]<[distinct[2]<"inner">, distinct[3]<>]>, distinct[4]<affine_map<(i) -> (i + 1)>>]} : () -> ()
  "t.op"() {a = [loc("n"("f":1:1)), dense<1> : tensor<2xi8, affine_map<(i) -> (i + 2)>>, "s" : tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i2>]} : () -> ()
  "t.op"() {a = [dense_resource<second> : tensor<2xi8>, distinct[5]<dense_resource<first> : tensor<2xi8>>]} : () -> ()
}
