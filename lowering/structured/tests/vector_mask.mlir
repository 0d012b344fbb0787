// RUN: --lower-vector-mask

func.func @accesses(%m: memref<?xf32>, %t: tensor<?xf32>, %i: index, %pad: f32, %mask: vector<4xi1>, %own: vector<4xi1>,
                    %offsets: vector<4xi32>) -> (tensor<?xf32>, vector<4xf32>) {
  %0 = vector.mask %mask { vector.transfer_read %m[%i], %pad : memref<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  %1 = vector.mask %mask {
    vector.gather %m[%i][%offsets], %own, %0 : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  } : vector<4xi1> -> vector<4xf32>
  %2 = vector.mask %mask { vector.transfer_write %1, %t[%i] : vector<4xf32>, tensor<?xf32> } : vector<4xi1> -> tensor<?xf32>
  // A transfer cannot pass a vector through, so this stays.
  %3 = vector.mask %mask, %1 { vector.transfer_read %m[%i], %pad : memref<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return %2, %3 : tensor<?xf32>, vector<4xf32>
}
