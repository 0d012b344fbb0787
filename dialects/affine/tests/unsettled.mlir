// RUN: --allow-unregistered-dialect

// Each of these simplifies further when its printed form is read, and the round trip allows for that.
func.func @f(%m: memref<?xf32>, %i: index, %j: index) {
  %0 = affine.load %m[%i + (%j + 2) + 3] : memref<?xf32>
  %1 = affine.apply affine_map<(a, b) -> (a + (b + 2) + 3)>(%i, %j)
  %2 = affine.apply affine_map<(a, b) -> (a + b + 5)>(%i, %j)
  "test.use"() {set = affine_set<(a, b) : (a + (a + b) >= 0)>, text = "affine_map<"} : () -> ()
  return
}
