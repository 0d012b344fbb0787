// RUN: --control-flow-sink
// RUN: --canonicalize=region-simplify=aggressive

// `%size` and `%view` make symbols only at the top level. `%twice` is one anywhere, and `%plain` need not be.
func.func @sunk(%c: i1, %n: i32, %buffer: memref<8xindex>) {
  %size = arith.index_cast %n : i32 to index
  %twice = arith.addi %size, %size : index
  %view = memref.reinterpret_cast %buffer to offset: [0], sizes: [%size], strides: [1] : memref<8xindex> to memref<?xindex>
  %plain = arith.index_castui %n : i32 to index
  scf.if %c {
    %zero = arith.constant 0 : index
    %length = memref.dim %view, %zero : memref<?xindex>
    affine.for %i = %length to %twice {
      memref.store %i, %buffer[%i] : memref<8xindex>
    }
    memref.store %plain, %buffer[%plain] : memref<8xindex>
  }
  return
}

// Joined, the two would use the loaded value itself as a symbol.
func.func @joined(%c: i1, %n: index, %buffer: memref<8xindex>) {
  %chosen = scf.if %c -> index {
    %loaded = memref.load %buffer[%n] : memref<8xindex>
    scf.yield %loaded : index
  } else {
    scf.yield %n : index
  }
  scf.if %c {
    affine.store %n, %buffer[symbol(%chosen)] : memref<8xindex>
  }
  return
}

// Merged, the two blocks would use an argument as a symbol.
func.func @merged(%c: i1, %m: index, %n: index, %buffer: memref<8xindex>) {
  scf.execute_region no_inline {
    cf.cond_br %c, ^first, ^second
  ^first:
    affine.store %n, %buffer[symbol(%m)] : memref<8xindex>
    scf.yield
  ^second:
    affine.store %n, %buffer[symbol(%n)] : memref<8xindex>
    scf.yield
  }
  return
}
