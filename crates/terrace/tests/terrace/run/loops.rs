//! Loops that the passes and the optimiser must leave able to run.

use super::{backends, printed};
use crate::command::text;

#[test]
fn loops_use_vectors_from_outside() {
    let program = "func.func @main(%n: index) -> i32 {
      %zero = arith.constant 0 : i32
      %lanes = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
      %sum = affine.for %i = 0 to %n iter_args(%old = %zero) -> i32 {
        %all = vector.reduction <add>, %lanes : vector<4xi32> into i32
        %new = arith.addi %old, %all : i32
        affine.yield %new : i32
      }
      %a = memref.alloc(%n) : memref<?xi32>
      affine.for %i = 0 to %n {
        %lane = affine.apply affine_map<(i) -> (i mod 4)>(%i)
        %x = vector.extract %lanes[%lane] : i32 from vector<4xi32>
        affine.store %x, %a[%i] : memref<?xi32>
      }
      %last = affine.load %a[symbol(%n) - 1] : memref<?xi32>
      %both = arith.addi %sum, %last : i32
      return %both : i32
    }";
    assert_eq!(printed("--input 99", program), "993\n");
}

#[test]
fn coalesced_loops_run_when_an_inner_size_folds_to_nothing() {
    let program = "func.func private @visit(%rows: index, %columns: index) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      affine.for %i = 0 to %rows { affine.for %j = 0 to %columns {
        vector.print %i : index
        vector.print %j : index
      } }
      scf.for %i = %c0 to %rows step %c1 { scf.for %j = %c0 to %columns step %c1 {
        vector.print %i : index
        vector.print %j : index
      } }
      return
    }
    func.func @main(%rows: index) -> index {
      %zero = arith.constant 0 : index
      %negative = arith.constant -2 : index
      call @visit(%rows, %zero) : (index, index) -> ()
      call @visit(%rows, %negative) : (index, index) -> ()
      call @visit(%negative, %negative) : (index, index) -> ()
      return %rows : index
    }";
    let folded = terrace::opt().capture(["--affine-loop-coalescing", "--inline", "--canonicalize"], program);
    assert!(folded.succeeded, "{}", folded.messages);
    for backend in backends() {
        assert_eq!(printed(&format!("{backend} --input 3"), text(&folded.output)), "3\n");
    }
}

#[test]
fn bounds_may_lie_at_the_ends_of_the_range_of_index() {
    let program = "func.func @main(%from: index, %to: index) -> index {
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      %count = scf.for %i = %from to %to step %one iter_args(%old = %zero) -> index {
        %new = arith.addi %old, %one : index
        scf.yield %new : index
      }
      return %count : index
    }";
    assert_eq!(printed(&format!("--input={} --input={}", i64::MAX - 17, i64::MAX), program), "17\n");

    let program = "func.func @main(%to: index, %size: index) -> index {
      %array = memref.alloc(%size) : memref<?xindex>
      affine.store %size, %array[2] : memref<?xindex>
      affine.for %i = 2 to %to { affine.store %i, %array[%i] : memref<?xindex> }
      %kept = affine.load %array[2] : memref<?xindex>
      return %kept : index
    }";
    assert_eq!(printed(&format!("--input={} --input=4", i64::MIN), program), "4\n");
}
