// RUN: --one-shot-bufferize='bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map'

// Nothing here needs a copy.

func.func @elementwise(%a: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %0 = linalg.fill ins(%x : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %1 = linalg.add ins(%0, %a : tensor<4xf32>, tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

func.func @read_in_other_branch(%t: tensor<4xf32>, %c: i1, %i: index, %x: f32) -> tensor<4xf32> {
  %0 = scf.if %c -> tensor<4xf32> {
    %1 = tensor.insert %x into %t[%i] : tensor<4xf32>
    scf.yield %1 : tensor<4xf32>
  } else {
    scf.yield %t : tensor<4xf32>
  }
  return %0 : tensor<4xf32>
}

func.func @nested_tiles(%t: tensor<8x8xf32>, %x: f32, %c0: index, %c4: index, %c8: index) -> tensor<8x8xf32> {
  %0 = scf.forall (%i) = (0) to (8) step (4) shared_outs(%all = %t) -> tensor<8x8xf32> {
    %rows = tensor.extract_slice %all[%i, 0] [4, 8] [1, 1] : tensor<8x8xf32> to tensor<4x8xf32>
    %1 = scf.for %j = %c0 to %c8 step %c4 iter_args(%band = %rows) -> tensor<4x8xf32> {
      %tile = tensor.extract_slice %band[0, %j] [4, 4] [1, 1] : tensor<4x8xf32> to tensor<4x4xf32>
      %2 = linalg.fill ins(%x : f32) outs(%tile : tensor<4x4xf32>) -> tensor<4x4xf32>
      %3 = tensor.insert_slice %2 into %band[0, %j] [4, 4] [1, 1] : tensor<4x4xf32> into tensor<4x8xf32>
      scf.yield %3 : tensor<4x8xf32>
    }
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %1 into %all[%i, 0] [4, 8] [1, 1] : tensor<4x8xf32> into tensor<8x8xf32>
    }
  }
  return %0 : tensor<8x8xf32>
}

func.func @branches_and_while(%t: tensor<4xi1>, %i: index, %c: i1) -> tensor<4xi1> {
  cf.br ^loop(%t : tensor<4xi1>)
^loop(%carried: tensor<4xi1>):
  %0 = scf.while (%before = %carried) : (tensor<4xi1>) -> tensor<4xi1> {
    %again = tensor.extract %before[%i] : tensor<4xi1>
    scf.condition(%again) %before : tensor<4xi1>
  } do {
  ^bb0(%after: tensor<4xi1>):
    %1 = tensor.insert %c into %after[%i] : tensor<4xi1>
    scf.yield %1 : tensor<4xi1>
  }
  cf.cond_br %c, ^loop(%0 : tensor<4xi1>), ^exit
^exit:
  return %0 : tensor<4xi1>
}

func.func @masked_write(%t: tensor<?xf32>, %v: vector<4xf32>, %m: vector<4xi1>, %i: index) -> tensor<?xf32> {
  %0 = vector.mask %m { vector.transfer_write %v, %t[%i] : vector<4xf32>, tensor<?xf32> } : vector<4xi1> -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// The fill makes way, since a new buffer costs it no copy.
func.func @overwrite_makes_way(%t: tensor<4xf32>, %c: i1, %i: index, %x: f32) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = tensor.insert %x into %t[%i] : tensor<4xf32>
  %1 = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %0, %1 : tensor<4xf32>, tensor<4xf32>
}
