module {
  "t.op"() {a = tuple<i0, i1, si7, ui128, i16777215, index, none>} : () -> ()
  "t.op"() {a = tuple<f16, bf16, tf32, f32, f64, f80, f128, f4E2M1FN, f6E2M3FN, f6E3M2FN>} : () -> ()
  "t.op"() {a = tuple<f8E5M2, f8E4M3, f8E4M3FN, f8E5M2FNUZ, f8E4M3FNUZ, f8E4M3B11FNUZ, f8E3M4, f8E8M0FNU>} : () -> ()
  "t.op"() {a = [complex<f32>, complex<ui8>, tuple<>, tuple<tuple<i1>>]} : () -> ()
  "t.op"() {a = [() -> (), (i1) -> (i2), (i1, i2) -> (i3, i4), () -> (() -> i1), (() -> ()) -> i1]} : () -> ()
  "t.op"() {a = [vector<f32>, vector<2x[4]x[8]xindex>, vector<[1]xi1>]} : () -> ()
  "t.op"() {a = [tensor<f32>, tensor<0x?x3xvector<2xf16>>, tensor<*xcomplex<f64>>, tensor<2xf32, 3>, tensor<2xf32, "csr">]} : () -> ()
  "t.op"() {a = [memref<f32>, memref<?x4xi8, 0>, memref<4xi8, 3>, memref<4xi8, 3 : i32>, memref<4xi8, "shared">, memref<4xi8, {bank = 1}>]} : () -> ()
  "t.op"() {a = [memref<*xf32>, memref<*xf32, 0>, memref<*xf32, 2>, memref<2xmemref<*xi1>>]} : () -> ()
  "t.op"() {a = [memref<2x3xf32, affine_map<(i, j) -> (i, j)>>, memref<2x3xf32, affine_map<(i, j) -> (j, i)>, 1>]} : () -> ()
  "t.op"() {a = [memref<2x3xf32, strided<[3, 1], offset: 0>>, memref<2x?xf32, strided<[?, -1], offset: ?>, 5>, memref<f32, strided<[], offset: 4>>]} : () -> ()
  "t.op"() {a = [!d.plain, !d.a.b_c<x, [1]>, !d<name>, !d<"text">, !d<name x>, !d<_x>, !d<1>, !d<a<b>c>, !d<a-b>, !d<>]} : () -> ()
}
