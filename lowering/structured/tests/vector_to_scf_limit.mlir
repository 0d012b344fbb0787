// RUN: --convert-vector-to-scf --verify-diagnostics

func.func @too_many_rows(%m: memref<?x?xf32>, %i: index, %v: vector<100000x4xf32>) {
  // expected-error @below {{moves more than 65536 rows}}
  vector.transfer_write %v, %m[%i, %i] : vector<100000x4xf32>, memref<?x?xf32>
  return
}
