//! Where buffers come from, and who frees them.

use super::{backends, printed};
use crate::command::text;

#[test]
fn frees_tensors_beside_the_programs_own_memrefs() {
    let program =
        "func.func private @both(%m: memref<2xi32>, %t: tensor<2xi32>) -> (memref<2xi32>, tensor<2xi32>) {
      %sum = arith.addi %t, %t : tensor<2xi32>
      return %m, %sum : memref<2xi32>, tensor<2xi32>
    }
    func.func @main(%x: i32) -> (i32, i32) {
      %0 = arith.constant 0 : index
      %2 = arith.constant 2 : index
      %any = memref.alloc(%2) : memref<?xi32>
      %own = memref.cast %any : memref<?xi32> to memref<2xi32>
      %t = tensor.splat %x : tensor<2xi32>
      %same, %sum = call @both(%own, %t) : (memref<2xi32>, tensor<2xi32>) -> (memref<2xi32>, tensor<2xi32>)
      memref.store %x, %same[%0] : memref<2xi32>
      %buffer = bufferization.to_buffer %sum : tensor<2xi32> to memref<2xi32>
      %b = memref.load %buffer[%0] : memref<2xi32>
      %larger = memref.realloc %own : memref<2xi32> to memref<9xi32>
      %a = memref.load %larger[%0] : memref<9xi32>
      memref.dealloc %larger : memref<9xi32>
      memref.dealloc %buffer : memref<2xi32>
      return %a, %b : i32, i32
    }";
    assert_eq!(printed("--checked --input=4", program), "4\n8\n");
    let lowered = terrace::opt().capture(["--lower-to-llvm"], program).output;
    let count = |call| text(&lowered).matches(call).count();
    // The checked run would have noticed a buffer that is freed twice.
    assert!(count("llvm.call @free") >= count("llvm.call @malloc"));
}

#[test]
fn allocates_with_any_strides() {
    let program = "!gaps = memref<?x2xindex, strided<[?, 3], offset: ?>>
    func.func @main(%rows: index, %stride: index) -> !gaps {
      %m = memref.alloc(%rows)[%rows, %stride] : !gaps
      %n = memref.alloca() : memref<2xindex, strided<[-1], offset: 1>>
      affine.for %i = 0 to %rows {
        affine.for %j = 0 to 2 {
          %sum = arith.addi %i, %j : index
          affine.store %sum, %n[%j] : memref<2xindex, strided<[-1], offset: 1>>
          %same = affine.load %n[%j] : memref<2xindex, strided<[-1], offset: 1>>
          affine.store %same, %m[%i, %j] : !gaps
        }
      }
      return %m : !gaps
    }";
    for backend in backends() {
        assert_eq!(printed(&format!("{backend} --input=3 --input=100000"), program), "0 1\n1 2\n2 3\n");
    }
}

#[test]
fn a_scope_with_loops_gives_its_stack_back() {
    let program = "func.func @main(%n: index) -> index {
      %0 = arith.constant 0 : index
      %1 = arith.constant 1 : index
      %total = scf.for %i = %0 to %n step %1 iter_args(%sum = %0) -> index {
        %next = memref.alloca_scope -> index {
          %m = memref.alloca(%n) : memref<?xindex>
          scf.for %j = %i to %n step %n {
            memref.store %i, %m[%j] : memref<?xindex>
          }
          %same = memref.load %m[%i] : memref<?xindex>
          %more = arith.addi %sum, %same : index
          memref.alloca_scope.return %more : index
        }
        scf.yield %next : index
      }
      return %total : index
    }";
    for backend in backends() {
        assert_eq!(printed(&format!("{backend} --input=20000"), program), "199990000\n");
    }
}

#[test]
fn applies_layouts_that_are_not_strided() {
    // All the even elements are one, so 32 steps add to it.
    let program = "!wrapped = memref<64xi32, affine_map<(i) -> (i mod 2)>>
    func.func @main(%x: i32) -> i32 {
      %m = memref.alloc() : !wrapped
      linalg.fill ins(%x : i32) outs(%m : !wrapped)
      affine.for %i = 0 to 64 {
        %old = affine.load %m[%i] : !wrapped
        %new = arith.addi %old, %x : i32
        affine.store %new, %m[%i] : !wrapped
      }
      %sum = affine.load %m[62] : !wrapped
      memref.dealloc %m : !wrapped
      return %sum : i32
    }";
    assert_eq!(printed("--input=2", program), "66\n");
    assert_eq!(printed("--checked --input=2", program), "66\n");
}
