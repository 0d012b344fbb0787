// RUN: --affine-simplify-structures --mlir-print-local-scope

func.func @conditions(%n: index, %m: index) {
  affine.if affine_set<()[a, b] : (a mod 4 - 1 == 0, a - b * 2 == 0)>()[%n, %m] {
    vector.print %n : index
  }
  affine.if affine_set<()[a, b] : (a * 2 - 3 >= 0, a + 5 >= 0, b * 3 - 6 == 0, 1 >= 0)>()[%n, %m] {
    %x = affine.apply affine_map<(d) -> ((d * 4 + 1) floordiv 4 - d + 2)>(%m)
    vector.print %x : index
  }
  return
}
